// Makes the launches on which a kernel is checked, by trying them on its reference version.
//
// The first has tame inputs, and is searched for among the usual sizes until all its work-items are defined.
// That such a launch exists shows that a fault on the wilder inputs of the later ones is due to those inputs,
// so their faulty work-items are left out. Whatever the user has set is kept.
#pragma once

#include "core/worker/validation/Signature.h"

namespace irscope::worker::validation {

/// A launch in which all is set, and what the reference does on it.
struct Case {
    protocol::Launch launch;
    Dispatch dispatch;
    Outcome expected;
    std::uint64_t written = 0; ///< elements of the results
    std::uint64_t undefined = 0;

    bool isUsable() const { return !expected.fault && written > undefined; }
};

class Launches {
public:
    /// `given` is arranged.
    Launches(const Program& reference, const Signature& signature, protocol::Launch given,
             std::uint64_t instructionLimit);

    /// If it is not usable, it is the one that best shows why none is.
    Case first();
    /// After a usable first one. Nothing if no usable one was found for that number, which counts from 1.
    std::optional<Case> further(std::uint32_t number);
    /// Whether the user has left anything to the seed.
    bool dependsOnSeed() const;

    /// The instructions that were run so far.
    std::uint64_t effort() const { return effort_; }

private:
    struct Geometry {
        Size3 groups;
        Size3 groupSize;
    };
    /// How the first launch's open numbers and buffers are filled.
    struct Guess {
        std::optional<Bits> integers; ///< without it, they are the launch's width
        bool isMixed = false;         ///< each integer is drawn by itself
        protocol::Fill fill = protocol::Fill::Positive;
        std::uint32_t imageScale = 2;
    };

    std::vector<Geometry> geometries() const;
    void learnDimensions();
    bool dropIdleDimensions(const Case& usable);
    Case withLongerRows(Case probed);
    static Guess guessOf(std::uint32_t round);
    protocol::Launch launchOf(const Geometry& geometry, std::uint32_t round) const;
    std::vector<std::string> numbersOf(std::size_t input, const Draw& draw) const;
    protocol::Launch varied(std::uint32_t number, std::uint32_t attempt) const;

    /// Runs the reference, until the types of the buffers agree with its accesses.
    Case probe(protocol::Launch launch, std::uint64_t instructionLimit, std::uint64_t mostBytes,
               bool findsRaces = true);
    /// Gives each buffer the size that was used, and runs the reference on that.
    Case settle(const Case& probed);
    Case remember(Case first);
    Case run(protocol::Launch launch, std::uint64_t instructionLimit, std::uint64_t mostBytes,
             bool findsRaces = true);
    bool leaveOutFaultyWorkItems(Case& probed, std::uint64_t instructionLimit, std::uint64_t mostBytes);

    const Program& reference_;
    const Signature& signature_;
    protocol::Launch given_;
    std::uint64_t instructionLimit_;
    std::vector<protocol::ElementType> types_; ///< of each input's elements
    unsigned localIds_ = 0;                    ///< a bit for each dimension that the kernel has asked for
    unsigned groupIds_ = 0;
    unsigned dimensions_ = 3; ///< it goes by no more than these
    protocol::Launch first_;
    std::uint64_t firstInstructions_ = 0;
    std::uint64_t firstBytes_ = 0;
    std::uint64_t effort_ = 0;
};

} // namespace irscope::worker::validation

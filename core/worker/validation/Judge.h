// Decides whether a version of a kernel does on a launch what the reference does.
//
// Where a result may differ, because an operation is inexact or the order of work-items is open, the
// reference itself says by how much: it is run again with noise in all that is open, and each element is
// allowed a multiple of the spread that this gives it. Those runs are made only once a difference needs them.
#pragma once

#include "core/worker/validation/Launches.h"

#include <set>

namespace irscope::worker::validation {

struct Finding {
    protocol::Verdict verdict = protocol::Verdict::Same;
    std::optional<Fault> fault;
    std::optional<protocol::Difference> difference;

    bool isAlarm() const {
        return verdict == protocol::Verdict::WrongValue || verdict == protocol::Verdict::UndefinedBehaviour;
    }
};

class Judge {
public:
    Judge(const Program& reference, const Signature& signature, const Case& usable,
          const protocol::Strictness& strictness);

    Finding judge(const Program& version);
    std::vector<protocol::Watched> watch(const Program& version, std::uint32_t workItem) const;
    /// For a version whose first difference is an element that the reference does not write.
    std::uint32_t writerOfStrayElement(const Program& version) const;

    /// The instructions that were run so far.
    std::uint64_t effort() const { return effort_; }

private:
    using Place = std::pair<Bits, std::uint64_t>; ///< an object's address, and an offset in it

    RunOptions optionsForVersions() const;
    Outcome run(const Program& program, const RunOptions& options);
    /// One that the reference does not have.
    std::optional<Fault> newRaceIn(const Program& version);
    Finding judgeFault(Fault fault);
    Finding compare(const Outcome& actual) const;
    bool isWithinTolerance(Place place, Value expected, Value actual, Scalar type) const;
    protocol::Difference describe(Place place, Scalar type, const Object& actual) const;
    /// False once there have been all the noisy runs that there will be.
    bool calibrateFurther();

    const Program& reference_;
    const Signature& signature_;
    const Case& case_;
    std::optional<double> tolerance_; ///< the user's, which takes the place of noise in the arithmetic
    bool isExact_;
    std::map<Place, double> spreads_;
    std::set<std::uint32_t> unstableWorkItems_; ///< they have met a fault in a noisy run
    std::uint32_t noisyRuns_ = 0;
    std::uint64_t effort_ = 0;
};

} // namespace irscope::worker::validation

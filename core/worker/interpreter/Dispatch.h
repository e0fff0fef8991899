// Runs a kernel once: what goes in, and what comes out.
#pragma once

#include "core/protocol/Validation.h"
#include "core/worker/interpreter/Object.h"

namespace irscope::worker::interpreter {

using protocol::Fault;

/// What is the same for all runs of a kernel's versions.
struct Platform {
    std::uint32_t waveSize = 32;
    bool isIgc = false;
    protocol::IgcRecords igc;
    /// libclc reads the global offset where AMD's hidden arguments have the numbers of groups.
    bool hasLibclcArguments = false;
};

struct Dispatch {
    /// A parameter's value, field by field.
    struct Argument {
        std::vector<Field> fields;
        std::vector<Bits> values;
    };

    Size3 groups{1, 1, 1};
    Size3 groupSize{1, 1, 1};
    std::vector<Argument> arguments;
    std::map<Bits, Object> objects; ///< that the arguments point at, by their addresses
    std::vector<bool> leftOut;      ///< for each work-item, or empty

    std::uint32_t groupCount() const { return groups[0] * groups[1] * groups[2]; }
    std::uint32_t itemsOfGroup() const { return groupSize[0] * groupSize[1] * groupSize[2]; }
    std::uint32_t workItems() const { return groupCount() * itemsOfGroup(); }
    Size3 globalSize() const {
        return {groups[0] * groupSize[0], groups[1] * groupSize[1], groups[2] * groupSize[2]};
    }
    unsigned dimensions() const { return globalSize()[2] > 1 ? 3 : globalSize()[1] > 1 ? 2 : 1; }
};

/// The X, Y and Z of a group or a work-item, from its number.
constexpr Size3 coordinatesOf(std::uint32_t number, const Size3& size) {
    return {number % size[0], number / size[0] % size[1], number / size[0] / size[1]};
}

struct RunOptions {
    std::uint64_t instructionLimit = protocol::kUsualInstructionLimit;
    /// Otherwise the first fault ends the run, and not only its work-item.
    bool survivesFaults = false;
    bool findsRaces = false;
    /// Whether a plain access races with an atomic one too. Kernels often do that on purpose, as before a
    /// loop of compare-and-swap.
    bool racesWithAtomics = false;
    /// The kernel is as the user wrote it. It is then a fault to store to a result what is wholly
    /// uninitialised, and to load past an object's end even within the load's alignment.
    bool isReference = false;
    /// Whether a branch or an address that depends on undef or on poison goes by its bits, and is only noted.
    bool toleratesUndef = false;
    bool toleratesPoison = false;
    /// Unless 0, each inexact operation is off by a random part of `noiseGain` times its accuracy, each open
    /// choice is made at random, and lanes, waves and groups take their turns in another order.
    std::uint64_t noiseSeed = 0;
    double noiseGain = 1;
    std::optional<std::uint32_t> watchedWorkItem;
    /// The ids in dimensions from this one on are given as 0, to see whether the kernel goes by them.
    unsigned dimensions = 3;
};

struct Outcome {
    std::map<Bits, Object> objects; ///< in global memory, by their addresses
    std::optional<Fault> fault;     ///< the first, unless a later one explains more
    std::optional<Fault> tolerated; ///< the first
    std::vector<std::uint32_t> faultyWorkItems;
    std::uint64_t instructions = 0;
    std::uint64_t barriers = 0;
    bool communicates = false; ///< work-items met at a barrier, or read from other lanes
    bool isInexact = false;    ///< an operation ran that need not be exact
    unsigned localIdsRead = 0; ///< these two have a bit for each dimension
    unsigned groupIdsRead = 0;
    std::vector<protocol::Watched> watched;
};

Outcome execute(const Program& program, const Platform& platform, const Dispatch& dispatch,
                const RunOptions& options);

} // namespace irscope::worker::interpreter

// The messages with which a worker runs the versions of a kernel and compares what they compute. Traces store
// `KernelChecked`, so the numbers of the enumerators and the order of its fields are part of the trace
// format.
#pragma once

#include "core/protocol/Launch.h"

namespace irscope::protocol {

/// A module that defines what has changed of a kernel and its callees since their previous version.
struct KernelVersion {
    std::string text;
    std::vector<std::string> unchanged; ///< functions whose bodies in the text are only placeholders

    static auto fields(auto& self) { return std::tie(self.text, self.unchanged); }
};

/// What IGC keeps in its metadata about a kernel, and what its IR cannot be run without.
struct IgcRecords {
    /// The address space that stands for an argument, or for a sampler that the source spells out.
    struct Binding {
        std::uint32_t addressSpace = 0;
        std::optional<std::uint32_t> argument;
        std::uint32_t sampler = 0;

        static auto fields(auto& self) { return std::tie(self.addressSpace, self.argument, self.sampler); }
    };
    /// The argument of the user's that an implicit one tells of, and if that is a structure, the place in it.
    struct Implicit {
        std::uint32_t argument = 0;
        std::uint32_t offset = 0;

        static auto fields(auto& self) { return std::tie(self.argument, self.offset); }
    };

    /// Where a constant lies in the one buffer that IGC puts them all in.
    struct Constant {
        std::string name;
        std::uint32_t offset = 0;

        static auto fields(auto& self) { return std::tie(self.name, self.offset); }
    };

    std::optional<std::uint32_t> explicitArguments; ///< their number; the implicit ones follow them
    std::vector<Implicit> implicitArguments;
    std::vector<Binding> bindings;
    std::vector<Constant> constants;

    static auto fields(auto& self) {
        return std::tie(self.explicitArguments, self.implicitArguments, self.bindings, self.constants);
    }
};

inline constexpr std::uint64_t kUsualInstructionLimit = 20'000'000;

/// When two floating-point results count as the same.
struct Strictness {
    bool isExact = false;  ///< only if their bits are, whatever the compiler was allowed
    std::string tolerance; ///< unless empty, the largest relative difference, as a decimal number

    static auto fields(auto& self) { return std::tie(self.isExact, self.tolerance); }
};

struct KernelRequest {
    std::vector<KernelVersion> versions; ///< the first that can be run is the reference
    Launch launch;
    Strictness strictness;
    std::uint64_t instructionLimit = kUsualInstructionLimit; ///< of one run; each counts once for a wave
    std::uint32_t waveSize = 0;                              ///< the device's, where the IR need not tell it
    std::uint32_t largestGroup = 0;                          ///< a launch bound that is not in `versions`
    bool isOpenCl = false;
    bool isIgc = false;
    IgcRecords igc;

    static auto fields(auto& self) {
        return std::tie(self.versions, self.launch, self.strictness, self.instructionLimit, self.waveSize,
                        self.largestGroup, self.isOpenCl, self.isIgc, self.igc);
    }
};

enum class Verdict : std::uint8_t {
    Same,
    WrongValue,
    UndefinedBehaviour, ///< a step brought it in
    MorePoison,
    UndefinedInput, ///< the reference has undefined behaviour already
    NothingWritten,
    Unsupported,
};

enum class Mark : std::uint8_t { NotChecked, Same, MorePoison, Different };

struct InstructionPlace {
    std::string function;
    std::uint32_t ordinal = 0; ///< among its instructions, from 0, without those of debug info

    auto operator<=>(const InstructionPlace&) const = default;
    static auto fields(auto& self) { return std::tie(self.function, self.ordinal); }
};

/// What ended a run early.
struct Fault {
    enum class Kind : std::uint8_t {
        OutOfBuffer,
        OutOfVariable,
        OutOfPrivate,
        Misaligned,
        Uninitialized,
        Poison,
        Division,
        Unreachable,
        Race,
        DivergentBarrier,
        Endless, ///< the run has reached its limit of instructions
        Limit,   ///< of the interpreter's memory or depth of calls
        Unsupported,
    };

    Kind kind = Kind::Unsupported;
    /// It goes on from "the work-item", as "divides by zero" does. For `Unsupported` it is the name of what
    /// is.
    std::string message;
    InstructionPlace place;
    std::vector<InstructionPlace> callers; ///< the calls that led there, the innermost first
    std::uint32_t workItem = 0;

    bool isUndefinedBehaviour() const { return kind < Kind::Endless; }
    static auto fields(auto& self) {
        return std::tie(self.kind, self.message, self.place, self.callers, self.workItem);
    }
};

/// The first element that differs.
struct Difference {
    std::string buffer;
    std::string element; ///< its index, or for an image "x, y, channel"
    std::string expected;
    std::string actual;
    std::uint32_t workItem = 0; ///< that wrote it
    std::uint64_t count = 0;    ///< of all that differ

    static auto fields(auto& self) {
        return std::tie(self.buffer, self.element, self.expected, self.actual, self.workItem, self.count);
    }
};

/// What one instruction gave one work-item, or what it stored.
struct Watched {
    InstructionPlace place;
    std::vector<std::string> values;  ///< one for each time that it ran, up to a limit
    std::vector<std::uint32_t> times; ///< when each of them was, by the work-item's count of instructions

    static auto fields(auto& self) { return std::tie(self.place, self.values, self.times); }
};

struct KernelChecked {
    Verdict verdict = Verdict::Same;
    std::uint32_t reference = 0; ///< these three are indices of versions
    std::uint32_t culprit = 0;   ///< that the fault or the difference is of
    std::uint32_t lastGood = 0;  ///< the last before `culprit` that was run, or else the last of all that was
    std::vector<Mark> marks;     ///< of each version
    Launch launch;               ///< all set: the one that shows the finding, or else the first
    std::uint32_t launches = 0;
    std::uint64_t workItems = 0; ///< these four are sums over the launches
    std::uint64_t leftOut = 0;
    std::uint64_t elements = 0;          ///< that the reference wrote
    std::uint64_t undefinedElements = 0; ///< of those; they are not compared
    std::optional<Fault> fault;
    std::optional<Difference> difference;
    std::vector<std::string> unsupported; ///< what kept versions from being run
    std::vector<Watched> before;          ///< the values of the finding's work-item in `lastGood`
    std::vector<Watched> after;           ///< and in `culprit`

    static auto fields(auto& self) {
        return std::tie(self.verdict, self.reference, self.culprit, self.lastGood, self.marks, self.launch,
                        self.launches, self.workItems, self.leftOut, self.elements, self.undefinedElements,
                        self.fault, self.difference, self.unsupported, self.before, self.after);
    }
};

/// A buffer or an image of the launch, or a variable that the host can read.
struct BufferContents {
    /// Elements that follow one another and were all written.
    struct Range {
        std::uint64_t first = 0;
        std::vector<std::string> values;

        static auto fields(auto& self) { return std::tie(self.first, self.values); }
    };

    std::string name;
    ElementType type = ElementType::I32;
    std::string before; ///< its bytes
    std::string after;
    std::vector<Range> written;

    static auto fields(auto& self) {
        return std::tie(self.name, self.type, self.before, self.after, self.written);
    }
};

/// One run of the last version.
struct KernelExecuted {
    Launch launch; ///< all set
    std::vector<BufferContents> buffers;
    std::optional<Fault> fault;
    std::uint64_t instructions = 0;

    static auto fields(auto& self) {
        return std::tie(self.launch, self.buffers, self.fault, self.instructions);
    }
};

struct Progressed {
    std::uint32_t percent = 0;

    static auto fields(auto& self) { return std::tie(self.percent); }
};

} // namespace irscope::protocol

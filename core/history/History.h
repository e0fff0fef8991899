// The life of one instruction: where it came from, what each step did to it, and where it went.
#pragma once

#include "core/trace/Trace.h"

#include <stop_token>

namespace irscope::history {

/// A line of a function's recorded text, as that is after a step.
struct Spot {
    QString function;
    int step = 0;
    int line = 0;
    const Dialect* dialect = &llvmIr();

    bool operator==(const Spot&) const = default;
};

struct Event {
    enum class Kind : std::uint8_t {
        Input,
        Created,
        Replaced,
        Inlined,
        Copied,
        Changed,
        Moved,
        Selected, ///< from one dialect into the next, as from IR into machine code
        Removed,
        Emitted,
    };

    Kind kind = Kind::Created;
    int step = 0;
    Spot spot;    ///< where the line is afterwards; for a removal, where it was
    QString text; ///< the line
    QString detail;
    bool inferred = false; ///< the link to the event before it
};

/// "created"
QString toString(Event::Kind kind);

struct History {
    std::vector<Event> events;
    std::vector<Spot> trail; ///< the line in each version that has it, in order
    QString note;            ///< what is missing, and why
    bool lacksLinks = false; ///< `AssemblyLinks` would make it longer

    /// Nothing if the instruction does not exist after that step.
    std::optional<Spot> spotAt(const Timeline& timeline, int step) const;
};

/// These start no replay. They lead to and from the assembly as far as the trace has `AssemblyLinks`.
Result<History> historyOf(const Trace& trace, const Spot& spot, const std::stop_token& stop = {});
Result<History> historyOfAssembly(const Trace& trace, const QString& kernel, int line,
                                  const std::stop_token& stop = {});

/// For each line of the function after a step, the last step that changed it; -1 if it is no instruction.
Result<std::vector<int>> blame(const Trace& trace, const QString& function, int step,
                               const std::stop_token& stop = {});

} // namespace irscope::history

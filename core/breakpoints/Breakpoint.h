// What to stop at, and the marks that a trace keeps for its next reader.
#pragma once

#include "core/trace/Trace.h"

#include <QJsonObject>

#include <map>

namespace irscope {

struct Breakpoint {
    enum class Kind : std::uint8_t {
        Text,
        Pattern,
        Pass,
        Created,
        Changed,
        Deleted,
        Metadata,
        Jump,
        LocationLost,
        Diagnostic,
        Pressure,
    };

    Kind kind = Kind::Text;
    QString argument;
    QString function; ///< empty for any
    bool enabled = true;

    /// "'fmul' appears or disappears in blur"
    QString describe() const;

    bool operator==(const Breakpoint&) const = default;
};

struct BreakpointKind {
    const char* name; ///< on the command line, and in a trace
    const char* title;
    const char* argument; ///< what it takes; empty if nothing
};

/// In the order of the enumerators.
std::span<const BreakpointKind> breakpointKinds();

/// Checks it against the run. The argument of a kind that is about a function becomes its `function`.
Result<Breakpoint> makeBreakpoint(const Timeline& timeline, const QString& kind, const QString& argument,
                                  const QString& function);

struct Marks {
    std::vector<Breakpoint> breakpoints;
    std::map<int, QString> bookmarks; ///< by step, each with its note, which may be empty

    static Marks of(const Trace& trace);
    QJsonObject toJson() const;

    /// False if the file cannot be written. They then last until the trace is closed, or saved elsewhere.
    bool storeIn(const Trace& trace) const;

    /// Adds it, or removes it if it is there.
    void toggle(const Breakpoint& breakpoint);
};

} // namespace irscope

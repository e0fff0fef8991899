// Where in the source an instruction comes from.
#pragma once

#include "core/analysis/metadata/Nodes.h"
#include "core/diff/Comparison.h"

namespace irscope {

struct SourceLocation {
    QString directory;
    QString file;
    int line = 0;
    int column = 0;

    QString toString() const;
    bool isOnLineOf(const SourceLocation& other) const { return line == other.line && file == other.file; }
};

/// Of a line of IR or machine code. Nothing without a location, or with line 0.
std::optional<SourceLocation> locationOf(std::string_view line, const metadata::Nodes& nodes);

/// The same, and after it the location of each call that the instruction was inlined through.
std::vector<SourceLocation> inlinedLocationsOf(std::string_view line, const metadata::Nodes& nodes);

/// The line of `code` that has the attachments of the instruction which starts on `line`.
std::string_view lineWithAttachments(const Excerpt& code, int line);

/// Compilers have their own names for the input and its headers. This gives the one name that irscope uses.
QString sourceNameOf(const Job& job, const QString& file);

/// From the trace if it has the file, else from the disk.
Result<std::string> sourceOf(const Job& job, const SourceLocation& location);

/// A line of a function's recorded text, on one side of a step.
struct LinePointer {
    QString function;
    Side side = After;
    int line = 0;
};

} // namespace irscope

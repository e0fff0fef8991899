// From an instruction to its source line, and from a source line to its instructions.
#pragma once

#include "core/analysis/Functions.h"
#include "core/analysis/Outline.h"
#include "core/assembly/Links.h"
#include "core/history/History.h"
#include "core/source/SourceMap.h"

namespace irscope {

struct SourceLine {
    /// The line itself, and then the calls that its code was inlined through. It is never empty.
    std::vector<SourceLocation> locations;
    std::string file; ///< the whole text of the file that the line is in
    bool inferred = false;

    /// "blur.cl:11, inlined at line 26"
    QString describe() const;
    QString text() const;
};

/// Of the first of these instructions that has a location. If the file of a location cannot be found, the
/// call that the instruction was inlined through takes its place. The error says why there is no line.
Result<SourceLine> sourceLineOf(const SourceMap& map, std::span<const history::Spot> instructions);

/// "line 11: sum += weight * pixel;". A file is named only if it is not the input.
QString quoteSource(const Job& job, const SourceLocation& location, const QString& text);
/// The same for one instruction; empty without a map or a line.
QString quoteSourceOf(const SourceMap* map, const history::Spot& instruction);

/// The first line of a function's definition, by the run's own debug info.
Result<SourceLine> definitionOf(const Trace& trace, const QString& function);

/// The instructions of one function that come from a source line.
struct CodeLines {
    QString function; ///< empty if none has any
    std::vector<LinePointer> lines;
    bool isInDiff = true; ///< if not, the selection's diff does not show that function
    bool inferred = false;
};

struct CodeQuery {
    std::vector<SourceLocation> locations; ///< the first that has any code counts
    Selection selection;
    QString function; ///< it is searched first, and then the others in the selection's diff
    bool searchesAllFunctions = false;
};

Result<CodeLines> codeLinesOf(const SourceMap& map, const Functions& functions, const CodeQuery& query,
                              const std::stop_token& stop = {});

struct AssemblyLines {
    std::array<std::vector<int>, Links::LevelCount> lines; ///< ascending
    bool inferred = false;
};

/// The lines of a kernel's assembly, vISA and final IR that come from a source line.
Result<AssemblyLines> assemblyLinesOf(const SourceMap& map, const Links& links, const QString& kernel,
                                      const SourceLocation& location);

/// For a line of MLIR, which spells its location out. It is nothing if the line has none.
std::optional<Result<SourceLine>> sourceLineSpelledIn(std::string_view line, const Job& job);

} // namespace irscope

// Which source line each recorded instruction comes from, at any step.
//
// A run without debug info is compiled a second time, with line tables. That copy is never shown: it only
// lends its locations to the recorded instructions, after its own have been compared with them.
#pragma once

#include "core/analysis/SourceLocation.h"
#include "core/replay/Consent.h"
#include "core/support/Memo.h"
#include "core/support/ScratchFolder.h"

namespace irscope {

/// The source of one version of a function.
struct FunctionSources {
    /// For each line of the recorded text, its location and then those of the calls that it was inlined
    /// through. It is empty for a line without a location.
    std::vector<std::vector<SourceLocation>> lines;
    /// The copy with line tables has other instructions here, so lines were paired by their likeness.
    bool inferred = false;

    std::span<const SourceLocation> at(int line) const;

    /// The lines that come from this line of the source, or were inlined through a call on it.
    std::vector<int> linesFrom(const SourceLocation& location) const;
};

/// Threads may share it.
class SourceMap {
public:
    enum class Basis : std::uint8_t {
        DebugInfo,  ///< the run's own
        LineTables, ///< `of` has to run the compiler
        None,
    };

    static Basis basisOf(const Trace& trace);

    static Result<std::shared_ptr<const SourceMap>> of(const Trace& trace, const ReplayOptions& options = {});

    explicit SourceMap(Trace trace) : trace_(std::move(trace)) {}

    const Trace& trace() const { return trace_; }

    /// Of a version of a function or of its machine code.
    Result<std::shared_ptr<const FunctionSources>> sourcesOf(const Change& version) const;

private:
    Result<> recordWithLineTables(const std::stop_token& stop);
    Result<FunctionSources> borrowSources(const Change& version) const;

    Trace trace_;
    std::unique_ptr<ScratchFolder> folder_;
    std::optional<Trace> copy_;
    std::vector<int> stepInCopy_; ///< for each recorded step
    mutable Memo<std::pair<int, int>, std::shared_ptr<const FunctionSources>> memo_{200};
};

} // namespace irscope

// What the compiler's analyses say of a function's IR, at each step that changed it: which values are
// divergent, how large they are, and what is known of its loops.
#pragma once

#include "core/replay/Fact.h"

namespace irscope {

class Uniformity final : public Fact {
public:
    explicit Uniformity(QString function) : function_(std::move(function)) {}

    QString key() const override { return "uniformity " + function_; }
    QString offer() const override;
    QString activity() const override;

private:
    bool isMissingFrom(const Trace& trace) const override;
    Result<> replay(const Trace& trace, const ReplayOptions& options,
                    std::vector<Artifact>& fetched) const override;

    QString function_;
};

/// Whether this version of a function's IR still has a call that will be inlined, or its variables in memory.
/// What a call or such a variable gives counts as divergent, so until then the analyses mislead, and are not
/// asked.
Result<bool> isTooEarlyToAnalyze(const Trace& trace, const Change& version);

/// Nothing if it has not been fetched, or if the compiler gave none for that version.
Result<std::optional<protocol::FunctionFacts>> factsOf(const Trace& trace, const Change& version);

} // namespace irscope

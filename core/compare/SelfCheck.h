// irscope checks itself: it has clang compile a build's source plainly, and compares the instructions.
#pragma once

#include "core/replay/Fact.h"

namespace irscope {

/// clang's own assembly. A run that was meant to differ, as by leaving out passes, has no need of it.
class PlainAssembly final : public Fact {
public:
    QString key() const override { return "plain"; }
    QString offer() const override {
        return "This trace was not compared with its command. Running that does it.";
    }
    QString activity() const override { return "Comparing with your command…"; }

private:
    bool needsEngine() const override { return false; }
    bool isMissingFrom(const Trace& trace) const override;
    Result<> replay(const Trace& trace, const ReplayOptions& options,
                    std::vector<Artifact>& fetched) const override;
};

struct SelfCheck {
    QString verdict; ///< "same instructions as your command"
    std::string
        difference; ///< a unified diff from the command's instructions to the recorded ones; empty if none
};

/// Nothing if the trace lacks the fact `PlainAssembly`.
Result<std::optional<SelfCheck>> selfCheckOf(const Trace& trace);

} // namespace irscope

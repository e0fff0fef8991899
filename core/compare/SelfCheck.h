// irscope checks itself: it has clang compile a build's source plainly, and compares the instructions. A
// JIT's own assembly serves in the same way.
#pragma once

#include "core/diff/Diff.h"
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
    QString whose;   ///< "your command" or "Triton"
    Diff diff;       ///< from their instructions to the recorded ones
    std::string
        difference; ///< a unified diff from the command's instructions to the recorded ones; empty if none
};

/// What the JIT or the plain command made of the same input, for the same device, if the trace has that.
Result<std::optional<std::string>> originalAssemblyOf(const Trace& trace);

/// Nothing if the trace has no such assembly.
Result<std::optional<SelfCheck>> selfCheckOf(const Trace& trace);

} // namespace irscope

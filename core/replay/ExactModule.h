// The whole, parsable module after a step: IR, or MIR after a machine pass.
#pragma once

#include "core/replay/Fact.h"

namespace irscope {

class ExactModule final : public Fact {
public:
    explicit ExactModule(int step) : step_(step) {}

    QString key() const override { return "module " + QString::number(step_); }
    QString offer() const override;
    QString activity() const override;

private:
    bool isMissingFrom(const Trace& trace) const override;
    Result<> replay(const Trace& trace, const ReplayOptions& options,
                    std::vector<Artifact>& fetched) const override;

    int step_;
};

/// Fetches it if need be. After a failed step, or one that works on no module, it is the module of the step
/// before.
Result<Artifact> moduleAt(const Trace& trace, int step, const ReplayOptions& options = {});

/// The step whose module stands for this one's: itself, unless it failed or worked on no module.
int stepWithModule(const Timeline& timeline, int step);

} // namespace irscope

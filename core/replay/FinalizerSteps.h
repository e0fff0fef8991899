// The passes of the compiler's finalizer on some kernels, as late steps, and the tries that it made at each.
#pragma once

#include "core/replay/Fact.h"

namespace irscope {

/// After it has been fetched, `Trace::refreshed` has the steps.
class FinalizerSteps final : public Fact {
public:
    /// With no kernels, it is about all of them.
    explicit FinalizerSteps(QStringList kernels = {}) : kernels_(std::move(kernels)) {}

    QString key() const override { return "finalizer " + kernels_.join(u' '); }
    QString offer() const override;
    QString activity() const override;

private:
    bool needsEngine() const override { return false; }
    bool isMissingFrom(const Trace& trace) const override { return !missingKernels(trace).empty(); }
    Result<> replay(const Trace& trace, const ReplayOptions& options,
                    std::vector<Artifact>& fetched) const override;

    QStringList missingKernels(const Trace& trace) const;

    QStringList kernels_;
};

/// Fetches them if need be. The error says why a run has none.
Result<Trace> withFinalizerSteps(const Trace& trace, const QString& kernel, const ReplayOptions& options);

std::optional<int> firstLateStepOf(const Timeline& timeline, const QString& kernel);

} // namespace irscope

// The metadata that a compiler keeps in memory, as IGC does, and writes to the module only now and then.
#pragma once

#include "core/replay/Fact.h"

namespace irscope {

/// It is kept as a `kMetadataArtifact` for each step.
class TrueMetadata final : public Fact {
public:
    /// A replay for `steps` takes `alongTheWay` too, which costs little more.
    explicit TrueMetadata(std::vector<int> steps, std::vector<int> alongTheWay = {})
        : steps_(std::move(steps)), alongTheWay_(std::move(alongTheWay)) {}

    QString key() const override;
    QString offer() const override;
    QString activity() const override;
    bool isWorthFinishing() const override { return true; }

private:
    bool isMissingFrom(const Trace& trace) const override;
    Result<> replay(const Trace& trace, const ReplayOptions& options,
                    std::vector<Artifact>& fetched) const override;

    std::vector<int> steps_;
    std::vector<int> alongTheWay_;
};

/// Whether IGC's own metadata in the module's text may lag behind the truth after this step.
bool hasStaleMetadata(const Trace& trace, int step);

/// Each module pass, and the step before it, without which one could not tell what it changed.
std::vector<int> stepsAroundModulePasses(const Timeline& timeline);

/// Those of the steps whose true metadata the trace lacks.
Result<std::vector<int>> stepsLackingMetadata(const Trace& trace, const std::vector<int>& steps);

} // namespace irscope

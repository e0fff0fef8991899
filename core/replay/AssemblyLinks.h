// What leads from the assembly back to the IR: vISA where the target has that, and else a listing with line
// numbers.
#pragma once

#include "core/replay/Fact.h"

namespace irscope {

class AssemblyLinks final : public Fact {
public:
    QString key() const override { return "links"; }
    QString offer() const override;
    QString activity() const override;

private:
    bool isMissingFrom(const Trace& trace) const override;
    Result<> replay(const Trace& trace, const ReplayOptions& options,
                    std::vector<Artifact>& fetched) const override;
};

/// Whether the job's code goes through vISA.
bool hasVisa(const Job& job);

} // namespace irscope

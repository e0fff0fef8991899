// NVIDIA's machine code for a trace's PTX, from `ptxas` and `nvdisasm`.
//
// Each instruction ends in a comment with its address, then "spill" or "fill" if it is one, and then `// $N`,
// where N is the line of the whole PTX that it was made from.
#pragma once

#include "core/replay/Fact.h"

namespace irscope {

class Sass final : public Fact {
public:
    QString key() const override { return "sass"; }
    QString offer() const override {
        return "This trace has no SASS. NVIDIA's assembler makes it of the PTX.";
    }
    QString activity() const override { return "Running NVIDIA's assembler…"; }

private:
    bool needsEngine() const override { return false; }
    bool isMissingFrom(const Trace& trace) const override;
    Result<> replay(const Trace& trace, const ReplayOptions& options,
                    std::vector<Artifact>& fetched) const override;
};

} // namespace irscope

// What a step, or the runs of a pass, came to: in lines, in opcodes, and in what the compiler said.
#pragma once

#include "core/analysis/Outline.h"

namespace irscope {

struct StepSummary {
    struct OpcodeChange {
        QString opcode;
        int delta = 0;
    };

    LineCounts lines;
    std::vector<OpcodeChange> opcodes; ///< those whose counts changed, the largest change first
    QStringList warnings;
    std::vector<protocol::Remark> remarks; ///< what was done comes before what was missed
    bool hasAllRemarks = true;             ///< of a pass with very many runs, only the first are read
};

/// `sections` are the diffs of the selection.
Result<StepSummary> summarize(const Trace& trace, const Selection& selection,
                              const std::vector<Section>& sections);

} // namespace irscope

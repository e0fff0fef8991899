// The debug info that a step lost.
#pragma once

#include "core/analysis/SourceLocation.h"

namespace irscope {

struct DebugLoss {
    enum class Kind : std::uint8_t {
        LocationDropped, ///< from an instruction that is still there
        LocationMissing, ///< on a new instruction
        VariableDropped,
        LineGone, ///< no instruction of the function has it any more
    };

    Kind kind;
    int step;
    QString what;
    QString instruction;
    LinePointer pointer;
};

QString toString(DebugLoss::Kind kind);

bool hasDebugInfo(const Timeline& timeline, int step);

Result<std::vector<DebugLoss>> debugLosses(const Trace& trace, const std::vector<Subject>& subjects,
                                           const std::stop_token& stop = {});

} // namespace irscope

// All that there is to read about a selection: its diffs in reading order, their summary, and why there are
// none.
#pragma once

#include "core/analysis/Functions.h"
#include "core/analysis/StepSummary.h"
#include "core/analysis/VerifierError.h"

namespace irscope {

struct StepDiff {
    std::vector<Section> sections; ///< where nothing changed, the text as it is
    std::size_t partsLeft = 0;     ///< that were beyond the limit
    QStringList onlyRenumbered;    ///< the functions that were compared, and left out as equal
    StepSummary summary;
    QString notice;
    std::optional<VerifierError> verifierError;
};

/// Compares part after part until they have more than `instructions` together; the first is always compared.
Result<StepDiff> diffOf(const Trace& trace, const Functions& functions, const Selection& selection,
                        const DiffOptions& options, int instructions, const std::stop_token& stop = {});

} // namespace irscope

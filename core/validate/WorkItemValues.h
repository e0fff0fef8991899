// The values that the work-item of a finding has beside each line, before and after the step that is blamed.
#pragma once

#include "core/validate/Validation.h"

namespace irscope::validate {

struct LineValue {
    QString value; ///< of a line that ran several times, the one that it had when the two sides parted
    QStringList all;
    bool isFirstDifference = false;
};

/// Of one version of one function.
struct FunctionValues {
    QString function;
    ContentId text = 0;
    std::map<int, LineValue> lines;
};

struct WorkItemValues {
    std::vector<FunctionValues> before;
    std::vector<FunctionValues> after;

    /// The two sides are paired by the ids of their instructions. Where one that lasts differs first, and
    /// takes an operand from one that the step made, that operand is the first difference.
    static Result<WorkItemValues> of(const Trace& trace, const Validation& validation);

    /// The line after the step that is marked, if any is.
    std::optional<std::pair<QString, int>> firstDifference() const;
};

/// The lines that the work-item has run on either side, each after its value. Empty without a finding.
Result<QString> listValues(const Trace& trace, const Validation& validation);

} // namespace irscope::validate

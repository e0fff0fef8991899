// Puts a validation into sentences. The window, the command line and a reproducer's report all use these.
#pragma once

#include "core/validate/Validation.h"

namespace irscope::validate {

/// The words of `validate --json`.
QString toString(Verdict verdict);

struct Explanation {
    QString headline; ///< the answer
    QString finding;  ///< the element or the fault, with its work-item; empty if there is none
    QString extent;   ///< how far the check went, and what that does not prove

    QString toString() const;
};

Explanation explain(const Trace& trace, const Validation& validation);

/// A sentence on what ended a run at that step early; empty if nothing did.
QString describeFault(const Trace& trace, int step, const protocol::KernelExecuted& executed,
                      const ReplayOptions& options);

/// Lines such as "out[8]: 1 2 3".
QString listWritten(const protocol::KernelExecuted& executed);

} // namespace irscope::validate

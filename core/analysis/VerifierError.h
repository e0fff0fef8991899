// The line that the verifier complains about.
#pragma once

#include "core/analysis/SourceLocation.h"

namespace irscope {

struct VerifierError {
    LinePointer place;
    QString message;
};

/// Nothing unless the step left invalid code, and the verifier quotes an instruction.
Result<std::optional<VerifierError>> verifierErrorAt(const Trace& trace, int step);

} // namespace irscope

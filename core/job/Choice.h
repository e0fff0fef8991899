// Picks one of the programs that an input holds.
#pragma once

#include "core/job/Input.h"

namespace irscope {

struct Candidate {
    QString name; ///< such as "hip-amdgcn-amd-amdhsa--gfx90a" or "FB8B5F/add"
    QString description;
};

/// Its index. A program is named in full, or by a piece between dashes or slashes that only it has. Where
/// that leaves a choice, the error lists them all.
Result<std::size_t> chooseProgram(std::vector<Candidate> candidates, const LoadOptions& options,
                                  const QString& path);

} // namespace irscope

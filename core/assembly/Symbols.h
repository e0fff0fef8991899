// LLVM writes the figures of an AMD function that makes calls as expressions, such as `kernel.num_vgpr`.
#pragma once

#include "core/job/Job.h"

#include <QHash>

#include <stop_token>

namespace irscope {

/// The value of each expression in the comments of a module's listing, as LLVM's assembler works it out. It
/// is empty if there is no such expression, or no assembler.
QHash<QString, qlonglong> resolveSymbolicFigures(std::string_view listing, const Job& job,
                                                 const std::stop_token& stop);

} // namespace irscope

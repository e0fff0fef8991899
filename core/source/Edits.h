// What follows from editing a source: where its lines have gone.
#pragma once

#include "core/job/Job.h"

namespace irscope {

/// The line of `to` that is this line of `from`, both counted from 0. Nothing if it was changed or removed.
std::optional<int> sameLineIn(std::string_view to, std::string_view from, int line);

/// Where a source seems to define a function, from 0: the first line that is not indented and has its name
/// before a parenthesis. This only says where to scroll to, so it needs no compiler.
std::optional<int> lineThatDefines(const QString& symbol, std::string_view source);

/// Whether `later` compiles another text of the same input, in the same way.
bool isEditOf(const Job& later, const Job& earlier);

} // namespace irscope

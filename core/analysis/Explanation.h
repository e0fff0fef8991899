// Says what the thing under the mouse is: `!N`, `#N`, a mangled name, an address space, an image or matrix
// type.
#pragma once

#include "core/trace/Trace.h"

namespace irscope {

/// Plain text; empty where there is nothing to explain.
QString explain(std::string_view line, std::size_t column, const DefinitionLookup& definitions,
                const Job& job);

} // namespace irscope

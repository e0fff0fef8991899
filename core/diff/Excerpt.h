// One side of a diff: a function, a module or any other text.
#pragma once

#include "core/ir/Dialects.h"

#include <string>

namespace irscope {

struct Excerpt {
    struct Line {
        std::string text;
        std::uint32_t id = 0; ///< of its instruction or block, if that is known; see `protocol::Layout`
        int origin = -1;      ///< its place in the part's recorded text; -1 for a line added for context
    };

    std::vector<Line> lines;
    const Dialect* dialect = &llvmIr();

    static Excerpt of(std::string_view text, const Dialect& dialect = llvmIr(),
                      const std::vector<std::uint32_t>& ids = {});
    std::string text() const;
};

/// Removes locations, debug records and calls of the debug intrinsics.
void hideDebugInfo(Excerpt& excerpt);

/// Removes the metadata attachments of instructions and globals, apart from `!dbg`.
void hideAttachments(Excerpt& excerpt);

} // namespace irscope

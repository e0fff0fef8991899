// What a compiler printed of a module, cut into parts. It need not be whole, and other output may be mixed
// in.
#pragma once

#include "core/protocol/Facts.h"

#include <string_view>

namespace irscope::importing {

using protocol::PartKind;

struct Printout {
    struct Piece {
        PartKind kind = PartKind::Function;
        std::string name;
        std::string text;
    };

    std::vector<Piece> pieces;
    std::string definitions;                   ///< the lines that define `!N` and `#N`
    std::vector<std::string> loops;            ///< only some blocks of a function
    std::vector<std::string> removedFunctions; ///< only a diff can show these
    bool isWhole = false;                      ///< what it lacks is not in the module

    static Printout of(std::string_view text);

    bool isEmpty() const { return pieces.empty() && loops.empty() && removedFunctions.empty(); }

    /// The names of those with a body.
    std::vector<std::string> functions() const;
};

} // namespace irscope::importing

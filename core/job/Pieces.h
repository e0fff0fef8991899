// Cuts a text that holds several programs apart.
#pragma once

#include "core/job/Choice.h"

namespace irscope {

struct TextPiece {
    Candidate candidate;
    std::string_view text;
};

/// The modules of LLVM IR, or the compilations of a log. Of those, the host's are left out if there are any
/// for a GPU. A text that is all of a piece gives one.
std::vector<TextPiece> piecesOf(std::string_view text, Format format);

} // namespace irscope

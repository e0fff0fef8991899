// Matches two sequences of keys in order, with libgit2's patience diff.
#pragma once

#include "core/diff/Document.h"

namespace irscope {

struct Match {
    int before;
    int after;
};

/// Ascending on both sides.
std::vector<Match> matchInOrder(std::span<const Hash> before, std::span<const Hash> after);

} // namespace irscope

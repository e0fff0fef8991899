// Matches two sequences of keys in order, with libgit2's patience diff.
#pragma once

#include "core/diff/Document.h"

namespace irscope {

enum Side : std::uint8_t { Before, After };

struct Match {
    int before;
    int after;
};

/// Ascending on both sides.
std::vector<Match> matchInOrder(std::span<const Hash> before, std::span<const Hash> after);

/// The lines whose key occurs once on each side, wherever they stand. A key of 0 matches nothing.
std::vector<Match> matchUnique(const std::vector<Hash>& before, const std::vector<Hash>& after);

} // namespace irscope

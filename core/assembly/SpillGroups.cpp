#include "core/assembly/SpillGroups.h"

#include "core/assembly/Statistics.h"
#include "core/support/Text.h"

namespace irscope {
namespace {

/// Schedulers put the instructions that use a reloaded value, and waits, between the reloads.
constexpr int kMaxInstructionsBetween = 8;

bool isLabel(std::string_view line) {
    const std::vector<std::string_view> code = withoutComments(line);
    return !code.empty() && code.front().ends_with(':');
}

} // namespace

std::vector<std::vector<int>> spillGroupsOf(std::string_view listing) {
    const std::vector<std::string_view> lines = splitLines(listing);
    const std::vector<bool> spills = spillLinesOf(listing);
    std::vector<std::vector<int>> groups;
    int leftInGroup = -1;
    for (int line = 0; line < std::ssize(spills); ++line) {
        if (spills[line]) {
            (leftInGroup < 0 ? groups.emplace_back() : groups.back()).push_back(line);
            leftInGroup = kMaxInstructionsBetween;
        } else if (leftInGroup >= 0 && isLabel(lines[line])) {
            leftInGroup = -1;
        } else if (leftInGroup >= 0 && !instructionIn(lines[line]).empty()) {
            --leftInGroup;
        }
    }
    return groups;
}

} // namespace irscope

#include "core/trace/Patch.h"
#include "core/protocol/Wire.h"
#include "core/trace/RelativeLayout.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

namespace irscope {
namespace {

/// Few different lines, so that many are alike.
std::string textOfLines(const std::vector<std::uint8_t>& lines) {
    std::string text;
    for (const std::uint8_t line : lines)
        text += std::string(std::size_t{line} % 8 * 9, static_cast<char>('a' + line % 3)) + '\n';
    return text;
}

TEST(Patch, MakesTheOneTextOfTheOther) {
    EXPECT_TRUE(rc::check([](const std::vector<std::uint8_t>& shared, const std::vector<std::uint8_t>& one,
                             const std::vector<std::uint8_t>& other, const std::string& unfinishedLine) {
        const std::string before = textOfLines(one) + textOfLines(shared) + textOfLines(other);
        const std::string after = textOfLines(other) + textOfLines(shared) + unfinishedLine;
        RC_ASSERT(patched(before, patchBetween(before, after)) == after);
        RC_ASSERT(patched(after, patchBetween(after, before)) == before);
    }));
}

TEST(Patch, AddsOnlyTheLinesThatAreNew) {
    std::string before;
    for (int line = 0; line < 1000; ++line)
        before += "  %" + std::to_string(line) + " = a line that is long enough to be worth keeping\n";
    std::string after = before;
    after.insert(after.find("  %700 "), "new\n");
    after.erase(after.find("  %100 "), after.find("  %200 ") - after.find("  %100 "));
    EXPECT_EQ(patchBetween(before, after).added, "new\n");
}

TEST(Patch, RefusesHunksThatDoNotFit) {
    EXPECT_FALSE(patched("ab\n", {.hunks = {{.kept = 4}}}));
    EXPECT_FALSE(patched("ab\n", {.hunks = {{.kept = 1, .removed = ~std::uint64_t{0}}}}));
    EXPECT_FALSE(patched("ab\n", {.hunks = {{.added = 2}}, .added = "x"}));
    EXPECT_FALSE(removedBy({{.kept = 2, .removed = 2}}, "ab\n"));
}

TEST(RelativeLayout, ComesBackAsItWas) {
    EXPECT_TRUE(rc::check([](const std::vector<std::uint16_t>& numbers) {
        protocol::Layout layout{.lineIds = {numbers.begin(), numbers.end()}};
        for (std::size_t index = 2; index < numbers.size(); index += 3)
            layout.blocks.push_back({.firstLine = numbers[index],
                                     .lineCount = numbers[index - 1],
                                     .successors = {numbers[index - 2], 0}});
        RC_ASSERT(protocol::encode(fromRelative(toRelative(layout))) == protocol::encode(layout));
    }));
}

} // namespace
} // namespace irscope

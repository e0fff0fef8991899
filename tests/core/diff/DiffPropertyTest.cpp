// The diff's promises, on random functions.
#include "core/diff/Names.h"
#include "core/diff/Unified.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <map>
#include <numeric>
#include <random>

namespace irscope {
namespace {

constexpr int kArguments = 3;
constexpr int kVariants = 4;

/// Few opcodes, so that many lines look alike, which is what makes matching hard.
struct Instruction {
    int opcode = 0;
    std::array<int, 2> operands{}; ///< values: the arguments, then the instructions
    int group = 0;
    int range = 0;
    int scope = 0;
    int target = -1; ///< if set, a block starts after this instruction, and it branches to this one
    bool deleted = false;
};

using Function = std::vector<Instruction>;

int pick(int limit) {
    return *rc::gen::resize(100, rc::gen::inRange(0, limit));
}

Function randomFunction() {
    Function function(1 + pick(40));
    for (int index = 0; index < std::ssize(function); ++index)
        function[index] = {.opcode = pick(3),
                           .operands = {pick(kArguments + index), pick(kArguments + index)},
                           .group = pick(kVariants),
                           .range = pick(kVariants),
                           .scope = pick(kVariants),
                           .target = pick(5) == 0 ? index : -1};
    std::vector<int> blocks;
    for (const Instruction& instruction : function)
        if (instruction.target >= 0)
            blocks.push_back(instruction.target);
    for (Instruction& instruction : function)
        if (instruction.target >= 0)
            instruction.target = blocks[pick(static_cast<int>(blocks.size()))];
    return function;
}

/// The seed decides every number in the text, and nothing else.
Excerpt print(const Function& function, unsigned seed, bool withIds = false) {
    const int count = static_cast<int>(function.size());
    std::vector<int> numbers(kArguments + 2 * count + 3 * kVariants);
    std::iota(numbers.begin(), numbers.end(), 0);
    std::ranges::shuffle(numbers, std::mt19937(seed));
    const auto value = [&](int index) { return '%' + std::to_string(numbers[index]); };
    const auto block = [&](int index) { return std::to_string(numbers[kArguments + count + index]); };
    const auto node = [&](int kind, int index) {
        return std::to_string(numbers[kArguments + 2 * count + kind * kVariants + index]);
    };

    Excerpt excerpt;
    const auto add = [&](const std::string& text, int id = 0) {
        excerpt.lines.push_back({.text = text, .id = withIds ? static_cast<std::uint32_t>(id) : 0});
    };
    add("define void @f(i32 " + value(0) + ", i32 " + value(1) + ", i32 " + value(2) + ") {");
    for (int index = 0; index < count; ++index) {
        const Instruction& instruction = function[index];
        if (!instruction.deleted)
            add("  " + value(kArguments + index) + " = call i32 @op" + std::to_string(instruction.opcode) +
                    "(i32 " + value(instruction.operands[0]) + ", i32 " + value(instruction.operands[1]) +
                    ") #" + node(0, instruction.group) + ", !range !" + node(1, instruction.range) +
                    ", !noalias !" + node(2, instruction.scope),
                index + 1);
        if (instruction.target >= 0) {
            add("  br label %" + block(instruction.target));
            add(block(index) + ":      ; preds = %" + std::to_string(seed), count + index + 1);
        }
    }
    // Scopes are distinct nodes that all read the same, so only their use tells them apart.
    add("  ret void, !a !" + node(2, 0) + ", !b !" + node(2, 1) + ", !c !" + node(2, 2) + ", !d !" +
        node(2, 3));
    add("}");
    for (int variant = 0; variant < kVariants; ++variant) {
        add("attributes #" + node(0, variant) + R"( = { "level"=")" + std::to_string(variant) + "\" }");
        add('!' + node(1, variant) + " = !{i32 0, i32 " + std::to_string(variant + 1) + '}');
        add('!' + node(2, variant) + " = distinct !{!" + node(2, variant) + '}');
    }
    return excerpt;
}

int other(int value, int limit) {
    return (value + 1 + pick(limit - 1)) % limit;
}

/// Applies a unified diff, as `patch` would.
std::string patched(const Excerpt& before, const std::string& unified) {
    std::string result;
    std::size_t next = 0;
    std::istringstream lines(unified);
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("@@")) {
            const std::size_t start =
                std::stoul(line.substr(4)) - (line.find(",0 +") == std::string::npos ? 1 : 0);
            while (next < start)
                result += before.lines.at(next++).text + '\n';
        } else if (!line.starts_with("--- t\t") && !line.starts_with("+++ t\t")) {
            if (line[0] != '+')
                RC_ASSERT(before.lines.at(next++).text == line.substr(1));
            if (line[0] != '-')
                result += line.substr(1) + '\n';
        }
    }
    while (next < before.lines.size())
        result += before.lines[next++].text + '\n';
    return result;
}

void checkSidesRebuild(const Excerpt& before, const Excerpt& after, bool raw) {
    const Diff diff = compare(before, after, raw);
    for (const Side side : {Before, After}) {
        std::string rebuilt;
        for (int row = 0; row < std::ssize(diff.rows); ++row) {
            if (diff.rows[row].line[side] != kNone)
                rebuilt.append(diff.textAt(row, side)).push_back('\n');
            for (const Span span : diff.rows[row].marks[side])
                RC_ASSERT(span.begin < span.end && span.end <= diff.textAt(row, side).size());
        }
        RC_ASSERT(rebuilt == (side == Before ? before : after).text());
    }
    if (raw)
        RC_ASSERT(patched(before, toUnified({{.title = "t", .diff = diff}}, pick(4))) == after.text());
}

TEST(DiffProperty, TheTwoSidesRebuildTheTwoTexts) {
    EXPECT_TRUE(rc::check([](bool raw, unsigned seed) {
        checkSidesRebuild(print(randomFunction(), 0), print(randomFunction(), seed % 2), raw);
    }));
}

/// Drops some of the instructions, and moves some, also from block to block.
Excerpt rescheduled(Excerpt excerpt) {
    std::vector<Excerpt::Line>& lines = excerpt.lines;
    const auto end = static_cast<int>(std::ranges::find(lines, "}", &Excerpt::Line::text) - lines.begin());
    for (int count = pick(10); count > 0; --count) {
        const int from = 1 + pick(end - 1);
        if (lines[from].id == 0 || !lines[from].text.starts_with(' '))
            continue;
        const Excerpt::Line moved = lines[from];
        lines.erase(lines.begin() + from);
        lines.insert(lines.begin() + 1 + pick(end - 1), pick(4) > 0 ? moved : Excerpt::Line{.text = "  nop"});
    }
    return excerpt;
}

TEST(DiffProperty, ADiffWithMovesRebuildsBothTextsAndPairsEachMovedLineWithItself) {
    int moves = 0;
    EXPECT_TRUE(rc::check([&](bool raw, unsigned seed) {
        const Function function = randomFunction();
        const Excerpt before = print(function, 0, /*withIds=*/true);
        const Excerpt after = rescheduled(print(function, seed % 2, /*withIds=*/true));
        checkSidesRebuild(before, after, raw);

        const Diff diff = compare(before, after);
        for (int index = 0; index < std::ssize(diff.rows); ++index) {
            const Diff::Row& row = diff.rows[index];
            const std::uint32_t id = row.line[Before] != kNone ? before.lines[row.line[Before]].id : 0;
            const auto now = std::ranges::find(after.lines, id, &Excerpt::Line::id);
            if (id == 0 || now == after.lines.end())
                continue;
            const Diff::Row& end = row.isMove() ? diff.rows[row.otherEnd] : row;
            RC_ASSERT(end.line[After] == now - after.lines.begin());
            RC_ASSERT(!row.isMove() ||
                      (end.otherEnd == index && row.line[After] == kNone && end.line[Before] == kNone));
            moves += row.isMove() ? 1 : 0;
        }
    }));
    EXPECT_GT(moves, 20);
}

/// Its context and removed lines are the text before, under other numbers. That could not be if two values
/// shared one.
TEST(DiffProperty, AUnifiedDiffNeverUsesOneNumberForTwoValues) {
    EXPECT_TRUE(rc::check([](unsigned first, unsigned second) {
        const Function function = randomFunction();
        Function changed = function;
        for (Instruction& instruction : changed)
            instruction.opcode = pick(6) > 0 ? instruction.opcode : pick(3);
        for (int index = static_cast<int>(changed.size()) - 1; index >= 0; --index)
            changed[index].deleted =
                pick(2) == 0 && std::ranges::none_of(changed, [&](const Instruction& user) {
                    return !user.deleted && std::ranges::count(user.operands, kArguments + index) > 0;
                });
        const Excerpt before = print(function, first, /*withIds=*/true);
        const Diff diff = compare(before, print(changed, second, /*withIds=*/true));
        RC_PRE(!diff.empty());

        std::string rebuilt;
        std::istringstream lines(toUnified({{.title = "t", .diff = diff}}, 1000));
        for (std::string line; std::getline(lines, line);)
            if (line[0] == ' ' || (line[0] == '-' && !line.starts_with("--- t")))
                rebuilt += line.substr(1) + '\n';
        const Excerpt shown = Excerpt::of(rebuilt);
        std::map<std::string, std::string> shownAs;
        std::map<std::string, std::string> standsFor;
        for (std::size_t line = 0; line < before.lines.size(); ++line) {
            const std::string& text = before.lines[line].text;
            for (std::size_t index = 0; const Token& token : llvmIr().tokensOf(text)) {
                const std::string& other = shown.lines.at(line).text;
                const std::string was = nameAt(text, llvmIr(), token.begin + 1);
                const std::string is =
                    nameAt(other, llvmIr(), llvmIr().tokensOf(other).at(index++).begin + 1);
                if (token.kind != TokenKind::Local && token.kind != TokenKind::Label)
                    continue;
                RC_ASSERT(shownAs.emplace(was, is).first->second == is);
                RC_ASSERT(standsFor.emplace(is, was).first->second == was);
            }
        }
    }));
}

TEST(DiffProperty, TheTwoSidesRebuildAnyBytes) {
    const auto text =
        rc::gen::container<std::string>(rc::gen::elementOf(std::string("\n\n\n %!#@\"=:;015ab\xff\\*")));
    EXPECT_TRUE(rc::check([&](bool raw) {
        const Dialect& dialect = *std::array{&llvmIr(), &mir(), &plainText()}[pick(3)];
        std::array sides{Excerpt::of(*text, dialect), Excerpt::of(*text, dialect)};
        hideDebugInfo(sides[0]);
        hideAttachments(sides[1]);
        checkSidesRebuild(sides[0], sides[1], raw);
    }));
}

TEST(DiffProperty, AConsistentRenumberingIsNoChange) {
    EXPECT_TRUE(rc::check([](unsigned first, unsigned second, bool withIds) {
        const Function function = randomFunction();
        RC_ASSERT(compare(print(function, first, withIds), print(function, second, withIds)).empty());
    }));
}

TEST(DiffProperty, AChangedOperandAttributeOrAttachmentAlwaysShows) {
    EXPECT_TRUE(rc::check([](unsigned first, unsigned second, bool withIds) {
        const Function function = randomFunction();
        Function changed = function;
        const int index = pick(static_cast<int>(function.size()));
        Instruction& instruction = changed[index];
        const int what = pick(5);
        int& field = what < 2    ? instruction.operands[what]
                     : what == 2 ? instruction.group
                     : what == 3 ? instruction.range
                                 : instruction.scope;
        field = other(field, what < 2 ? kArguments + index : kVariants);

        const Diff diff = compare(print(function, first, withIds), print(changed, second, withIds));
        RC_ASSERT(!diff.empty());
        if (withIds && what < 4)
            for (const Diff::Row& row : diff.rows)
                RC_ASSERT(row.changed ==
                          std::cmp_equal(diff.sides[After].lines.at(row.line[After]).id, index + 1));
    }));
}

TEST(DiffProperty, DeletingOneInstructionShowsOneLine) {
    EXPECT_TRUE(rc::check([](unsigned first, unsigned second, bool withIds) {
        const Function function = randomFunction();
        std::vector<int> unused;
        for (int index = 0; index < std::ssize(function); ++index)
            if (std::ranges::none_of(function, [&](const Instruction& user) {
                    return std::ranges::count(user.operands, kArguments + index) > 0;
                }))
                unused.push_back(index);
        Function smaller = function;
        smaller[unused[pick(static_cast<int>(unused.size()))]].deleted = true;

        const Diff diff = compare(print(function, first, withIds), print(smaller, second, withIds));
        RC_ASSERT(diff.countChanged(Before) == 1);
        RC_ASSERT(diff.countChanged(After) == 0);
    }));
}

} // namespace
} // namespace irscope

#include "core/analysis/StepDiff.h"
#include "core/diff/Unified.h"
#include "tests/support/Fixtures.h"

namespace irscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::vector<std::string_view> arrivalsIn(const Diff& diff) {
    std::vector<std::string_view> lines;
    for (int row = 0; row < std::ssize(diff.rows); ++row)
        if (diff.rows[row].isMove() && diff.rows[row].line[After] != kNone)
            lines.push_back(trimmed(diff.textAt(row, After)));
    return lines;
}

TEST(MovedLines, WhatIsHoistedHasMovedEvenIfMovingTheLabelWouldBeShorter) {
    const Diff diff =
        compare(Excerpt::of("entry:\n  br label %loop\nloop:\n  %a = add\n  %b = sub\n  %c = mul\n  ret",
                            llvmIr(), {1, 2, 3, 4, 5, 6, 7}),
                Excerpt::of("entry:\n  %a = add\n  %b = sub\n  %c = mul\n  br label %loop\nloop:\n  ret",
                            llvmIr(), {1, 4, 5, 6, 2, 3, 7}));
    EXPECT_THAT(arrivalsIn(diff), ElementsAre("%a = add", "%b = sub", "%c = mul"));
    EXPECT_EQ(diff.counts().toString(), "3 moved");
}

TEST(MovedLines, OneThatAlsoChangedIsMarkedAgainstItselfAndNotAgainstItsNeighbour) {
    const Diff diff =
        compare(Excerpt::of("  %1 = ADD killed %8, 1\n  NOP\n  WAIT\n  %2 = ADD %8, 2", mir(), {1, 2, 3, 4}),
                Excerpt::of("  %2 = ADD %8, 2\n  NOP\n  WAIT\n  %1 = ADD %8, 1", mir(), {4, 2, 3, 1}));
    EXPECT_THAT(arrivalsIn(diff), ElementsAre("%2 = ADD %8, 2", "%1 = ADD %8, 1"));
    EXPECT_THAT(diff.rows[0].marks[Before], ElementsAre(Span{11, 17}));
    EXPECT_EQ(diff.rows[0].line[After], kNone);
}

TEST(MovedLines, ANewMachineInstructionAtTheAddressOfADeletedOneHasNotMoved) {
    EXPECT_THAT(arrivalsIn(compare(Excerpt::of("  %1 = COPY %8\n  NOP\n  WAIT", mir(), {1, 2, 3}),
                                   Excerpt::of("  NOP\n  WAIT\n  %5 = COPY %9", mir(), {2, 3, 1}))),
                IsEmpty());
}

using RealMoves = WithFiles;

TEST_F(RealMoves, TheSchedulerMovesInstructionsAndAddsNone) {
    REQUIRE_ENGINES(22);
    const Trace trace = record(example("blur.cl"), {.target = "amdgpu:gfx1100"});
    const StepDiff diff =
        must(diffOf(trace, Functions(trace),
                    {.step = stepOf(trace, "machine-scheduler", "blur"), .function = "blur"}, {}, 100'000));
    EXPECT_GT(diff.summary.lines.moved, 5);
    EXPECT_THAT(diff.summary.opcodes, IsEmpty());
    const Diff& rows = diff.sections.at(0).diff;
    for (const Diff::Row& row : rows.rows) {
        if (row.changed && !row.isMove()) {
            EXPECT_EQ(rows.sides[Before].lines.at(row.line[Before]).id,
                      rows.sides[After].lines.at(row.line[After]).id);
        }
    }
}

TEST(UnifiedNumbers, ARemovedValueDoesNotShareItsNumberWithOneThatStays) {
    const Diff diff =
        compare(Excerpt::of("define i32 @f(i32 %0) {\n  %2 = mul i32 %0, 7\n  %3 = add i32 %0, 1\n"
                            "  %4 = xor i32 %2, %3\n  ret i32 %3\n}"),
                Excerpt::of("define i32 @f(i32 %0) {\n  %2 = add i32 %0, 1\n  ret i32 %2\n}"));
    EXPECT_THAT(toUnified({{.title = "@f", .diff = diff}}),
                HasSubstr("-  %old.2 = mul i32 %0, 7\n   %2 = add i32 %0, 1\n-  %4 = xor i32 %old.2, %2\n"));
}

TEST(UnifiedNumbers, ARemovedBlockDoesNotEither) {
    const Diff diff =
        compare(Excerpt::of("1:\n  br label %2\n2: ; preds = %1\n  ret ptr %old.1", llvmIr(), {1, 2, 3, 4}),
                Excerpt::of("1:\n  ret ptr %old.1", llvmIr(), {3, 4}));
    EXPECT_THAT(toUnified({{.title = "@f", .diff = diff}}), HasSubstr("-old.old.1:\n-  br label %1\n 1:\n"));
}

} // namespace
} // namespace irscope::test

#include "core/diff/Folding.h"
#include "core/diff/Names.h"
#include "tests/support/Fixtures.h"

namespace irscope::test {
namespace {

using testing::ElementsAre;

Diff diffOf(std::string_view before, std::string_view after, const Dialect& dialect = llvmIr()) {
    return compare(Excerpt::of(before, dialect), Excerpt::of(after, dialect));
}

std::vector<std::string_view> markedWords(const Diff& diff, Side side) {
    std::vector<std::string_view> words;
    for (int row = 0; row < std::ssize(diff.rows); ++row)
        for (const Span span : diff.rows[row].marks[side])
            words.push_back(diff.textAt(row, side).substr(span.begin, span.end - span.begin));
    return words;
}

TEST(Diff, MarksOnlyTheChangedWords) {
    const Diff diff =
        diffOf("define i32 @f(i32 %0) {\n  %2 = add i32 0, 0\n  %3 = mul i32 %0, 8\n  ret i32 %3\n}",
               "define i32 @f(i32 %0) {\n  %2 = shl i32 %0, 3\n  ret i32 %2\n}");
    EXPECT_THAT(markedWords(diff, Before), ElementsAre("mul", "8"));
    EXPECT_THAT(markedWords(diff, After), ElementsAre("shl", "3"));
    EXPECT_EQ(diff.countChanged(After), 1);
}

TEST(Diff, SwappedOperandsShowAtTheirInstruction) {
    const Diff diff = diffOf("define i32 @f(i32 %0, i32 %1) {\n  %3 = sub i32 %0, %1\n  ret i32 %3\n}",
                             "define i32 @f(i32 %0, i32 %1) {\n  %3 = sub i32 %1, %0\n  ret i32 %3\n}");
    EXPECT_THAT(diff.rows, ElementsAre(testing::Field(&Diff::Row::changed, false),
                                       testing::Field(&Diff::Row::changed, true), testing::_, testing::_));
}

TEST(Diff, TheSameNumberCanStandForAnotherNode) {
    EXPECT_EQ(
        diffOf("  load, !range !0\n!0 = !{i32 1}", "  load, !range !0\n!0 = !{i32 2}").countChanged(After),
        2);
}

TEST(Diff, NumbersInStringsAndOfTypesAreNotRenumbered) {
    EXPECT_FALSE(diffOf("  call void asm \"%1 !2\"()", "  call void asm \"%2 !2\"()").empty());
    EXPECT_FALSE(diffOf("  %a = alloca %0", "  %a = alloca %1").empty());
    EXPECT_TRUE(
        diffOf("  %0 = alloca %0\n  store %0 undef, %0* %0", "  %4 = alloca %0\n  store %0 undef, %0* %4")
            .empty());
}

TEST(Diff, MachineBlocksAreRenumberedAndRegistersAreNot) {
    EXPECT_TRUE(diffOf("bb.1.a:\n  S_BRANCH %bb.1", "bb.7.a:\n  S_BRANCH %bb.7", mir()).empty());
    EXPECT_FALSE(diffOf("  %1:vgpr = COPY %2", "  %1:vgpr = COPY %3", mir()).empty());
}

TEST(Diff, TheRawDiffCountsNewNumbers) {
    EXPECT_FALSE(
        compare(Excerpt::of("  %1 = alloca i8"), Excerpt::of("  %2 = alloca i8"), /*raw=*/true).empty());
}

TEST(Excerpt, HidesDebugInfoAndAttachmentsSeparately) {
    const Excerpt excerpt = Excerpt::of("define void @f() !dbg !1 !kernel !2 {\n"
                                        "    #dbg_value(i32 0, !3, !DIExpression(), !4)\n"
                                        "  call void @llvm.dbg.value(metadata i32 0), !dbg !4\n"
                                        "  store i8 0, ptr @g, !dbg !4, !tbaa !5, !x !6\n");
    Excerpt withoutDebugInfo = excerpt;
    hideDebugInfo(withoutDebugInfo);
    EXPECT_EQ(withoutDebugInfo.text(),
              "define void @f() !kernel !2 {\n  store i8 0, ptr @g, !tbaa !5, !x !6\n");
    EXPECT_EQ(withoutDebugInfo.lines[1].origin, 3);

    Excerpt withoutAttachments = excerpt;
    hideAttachments(withoutAttachments);
    EXPECT_EQ(withoutAttachments.lines[0].text, "define void @f() !dbg !1 {");
    EXPECT_EQ(withoutAttachments.lines[3].text, "  store i8 0, ptr @g, !dbg !4");
}

TEST(Folding, FoldsUnchangedStretchesUntilTheyAreOpened) {
    std::string same;
    for (int line = 0; line < 20; ++line)
        same += "line" + std::to_string(line) + '\n';
    const std::vector<Section> sections{{.diff = diffOf(same + "old", same + "new")}};
    Folding folding{.titles = false};
    const std::vector<ShownLine> folded = folding.layOut(sections);
    ASSERT_EQ(folded.size(), 5U);
    EXPECT_EQ(folded[0].kind, ShownLine::Kind::Fold);
    EXPECT_EQ(folded[0].rowCount, 17);

    folding.opened = {{0, 9}};
    EXPECT_EQ(folding.layOut(sections).size(), 21U);
    folding.unified = true;
    EXPECT_EQ(folding.layOut(sections).size(), 22U);
}

TEST(Names, FindsUsesAndDefinitions) {
    const Excerpt function =
        Excerpt::of("define void @f(i32 %n) {\nloop:\n  %n1 = add i32 %n, %n\n  br label %loop\n}");
    EXPECT_EQ(nameAt(function.lines[1].text, llvmIr(), 2), "%loop");
    EXPECT_EQ(nameAt(function.lines[2].text, llvmIr(), 9), "");
    EXPECT_THAT(occurrencesOf("%n", function.lines[2].text, llvmIr()),
                ElementsAre(Span{16, 18}, Span{20, 22}));
    EXPECT_EQ(definitionOf("%n", function), 0);
    EXPECT_EQ(definitionOf("%loop", function), 1);
    EXPECT_EQ(definitionOf("%n1", function), 2);
    EXPECT_EQ(definitionOf("%m", function), kNone);
    EXPECT_EQ(unescapedName(R"(@"a\22b\\c")"), R"(a"b\c)");
}

TEST(Names, KnowsARenumberedValueOnTheOtherSide) {
    const Diff diff =
        diffOf("  %1 = alloca i8\n  %2 = alloca i16\n  ret ptr %2", "  %1 = alloca i16\n  ret ptr %1");
    EXPECT_EQ(counterpartOf(diff, 2, Before, 11), "%1");
    EXPECT_EQ(counterpartOf(diff, 0, Before, 3), "");
}

} // namespace
} // namespace irscope::test

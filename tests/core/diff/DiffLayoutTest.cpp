// Wrapping and Brief: what they show, and that they lose nothing.
#include "core/analysis/StepDiff.h"
#include "core/diff/Landmarks.h"
#include "tests/support/Fixtures.h"

#include <rapidcheck.h>

#include <map>

namespace irscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

DiffLayout layOut(std::vector<Section> sections, const DiffLayout::Options& options) {
    return {{.sections = std::make_shared<std::vector<Section>>(std::move(sections)), .titles = false},
            options};
}

DiffLayout layOut(std::string_view before, std::string_view after, const DiffLayout::Options& options,
                  const Dialect& dialect = llvmIr()) {
    return layOut({{.diff = compare(Excerpt::of(before, dialect), Excerpt::of(after, dialect))}}, options);
}

/// The tokens of the recorded line that the shown one lacks, with how many of each.
std::map<std::string, int> hiddenTokens(const DiffLayout& layout, Side side, int line) {
    const Dialect& dialect = *layout.diffAt(line).sides[side].dialect;
    std::string shown = layout.shownTextAt(side, line);
    if (shown.ends_with(" …")) // after a comment, it would count as a part of that
        shown.resize(shown.rfind(' '));
    std::map<std::string, int> counts;
    for (const auto& [text, weight] : {std::pair(layout.recordedTextAt(side, line), 1), {shown, -1}})
        for (const Token& token : dialect.tokensOf(text))
            counts[std::string(token.in(text))] += weight;
    std::erase_if(counts, [](const auto& each) {
        return each.second <= 0 || each.first.starts_with("@_Z") || each.first.starts_with("# ");
    });
    return counts;
}

/// Empty if a layout in two columns keeps its promises.
std::string faultIn(const DiffLayout& layout) {
    for (int line = 0; line < layout.lineCount(); line = layout.endLineOf(line)) {
        if (!layout.isRow(line) || !layout.rowAt(line).changed)
            continue;
        const Diff::Row& row = layout.rowAt(line);
        for (const Side side : {Before, After}) {
            const Side other = side == Before ? After : Before;
            const std::string recorded(layout.recordedTextAt(side, line));
            const int partner =
                row.isMove() ? layout.lineShowing({layout.entryAt(line).section, row.otherEnd}, other) : line;
            const bool isPaired = row.isMove() || row.hasMarks();
            if (row.line[side] != kNone &&
                hiddenTokens(layout, side, line) !=
                    (isPaired ? hiddenTokens(layout, other, partner) : std::map<std::string, int>()))
                return "hides what the other side does not have: " + recorded;
            const std::vector<std::string_view> lines =
                row.marks[side].empty() ? std::vector<std::string_view>() : splitLines(layout.text(side));
            for (const Span mark : row.marks[side]) {
                std::string marked;
                for (const auto& [at, span] : layout.placesOfRecorded(side, line, mark))
                    marked += lines[at].substr(span.begin, span.end - span.begin);
                if (marked != recorded.substr(mark.begin, mark.end - mark.begin))
                    return std::string("marks '").append(marked).append("' in ").append(recorded);
            }
        }
    }
    return {};
}

TEST(Brief, HidesWhatIsTheSameOnBothSides) {
    const DiffLayout layout =
        layOut("  %a = load float, ptr %p, align 4, !tbaa !5\n"
               "  %b = call nnan ninf float @g(ptr noundef nonnull align 8 dereferenceable(16) %p)\n"
               "  store float %a, ptr %p, align 4, !tbaa !5\n"
               "  %c = fadd nnan ninf float %a, %b\n",
               "  %a = load float, ptr %q, align 4, !tbaa !5\n"
               "  %b = call nnan ninf float @g(ptr noundef nonnull align 8 dereferenceable(16) %p)\n"
               "  store float %a, ptr %p, align 16, !tbaa !5\n"
               "  %c = fadd nnan ninf nsz float %a, %b\n"
               "  %new = load i8, ptr %p, align 1\n",
               {});
    EXPECT_THAT(splitLines(layout.text(After)),
                ElementsAre("  %a = load float, ptr %q …", "  %b = call … float @g(ptr %p)",
                            "  store float %a, ptr %p, align 16 …", "  %c = fadd nnan ninf nsz float %a, %b",
                            "  %new = load i8, ptr %p, align 1"));
    EXPECT_THAT(layout.text(Before), HasSubstr("fadd nnan ninf float"));
}

TEST(Brief, HidesImplicitOperandsThatRepeatAndTheClassesOfRegistersThatAreUsed) {
    const std::string same = "  %1:vgpr_32 = V_MOV %0.sub0:vreg_64, implicit $exec\n"
                             "  renamable $vgpr1 = V_MOV killed renamable $vgpr2, implicit $exec\n"
                             "  S_CBRANCH %bb.1, implicit $exec, implicit $scc\n";
    EXPECT_THAT(splitLines(layOut(same, same, {}, mir()).text(After)),
                ElementsAre("  %1:vgpr_32 = V_MOV %0.sub0 …", "  $vgpr1 = V_MOV killed $vgpr2 …",
                            "  S_CBRANCH %bb.1, implicit $scc …"));
}

TEST(Brief, ShortensMangledNamesThatHaveNotChanged) {
    EXPECT_EQ(layOut("  call @_Z3foof(@_Z3barf)", "  call @_Z3foof(@_Z3bard)", {}).text(After),
              "  call @foo(@_Z3bard)\n");
}

TEST(BriefProperty, NeverHidesAChangedTokenAndCopiesTheFullText) {
    const std::vector<std::string> phrases{" ptr %p",
                                           " i32 %q",
                                           ",",
                                           ", align 4",
                                           ", align 8",
                                           " align 4",
                                           " noundef",
                                           " nonnull",
                                           " nnan",
                                           " ninf nsz",
                                           " dereferenceable(4)",
                                           " dereferenceable(8)",
                                           " range(i32 0, 7)",
                                           ", !tbaa !1",
                                           ", !tbaa !2",
                                           ", !range !1",
                                           " %1:vgpr",
                                           " %1:sgpr",
                                           " renamable $v0",
                                           ", implicit $exec",
                                           ", implicit killed $exec",
                                           " (",
                                           " )",
                                           " é…"};
    EXPECT_TRUE(rc::check([&](bool isMir) {
        const auto pick = [](std::size_t limit) {
            return *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, limit));
        };
        std::array<Excerpt, 2> sides;
        for (std::uint32_t id = 1, count = 1 + pick(8); id <= count; ++id) {
            std::array<std::string, 2> texts;
            texts.fill("  %v" + std::to_string(id) + " = OP");
            for (std::size_t length = pick(14); length > 0; --length) {
                const std::string& phrase = phrases[pick(phrases.size())];
                for (std::string& text : texts)
                    text += pick(8) > 0 ? phrase : pick(2) > 0 ? phrases[pick(phrases.size())] : "";
            }
            for (const Side side : {Before, After}) {
                std::vector<Excerpt::Line>& lines = sides[side].lines;
                sides[side].dialect = isMir ? &mir() : &llvmIr();
                if (id == 1 || pick(6) > 0)
                    lines.insert(pick(5) > 0 ? lines.end() : lines.begin(), {.text = texts[side], .id = id});
            }
        }
        const DiffLayout layout = layOut({{.diff = compare(sides[Before], sides[After])}},
                                         {.room = static_cast<int>(70 + pick(100)), .unified = false});
        RC_PRE(!layout.isUnified());
        RC_ASSERT(faultIn(layout) == "");
        RC_ASSERT(splitLines(layout.text(Before)).size() == splitLines(layout.text(After)).size());
        for (const Side side : {Before, After}) {
            RC_ASSERT(layout.copy(side, 0, 0, layout.lineCount(), 0) == sides[side].text());
            for (const std::string_view line : splitLines(layout.text(side)))
                RC_ASSERT(toQString(line).size() <= layout.textWidth());
        }
    }));
}

using BriefOnRealSteps = WithFiles;

TEST_F(BriefOnRealSteps, NeverHidesAChangedToken) {
    REQUIRE_ENGINES(22);
    const Trace trace = record(example("histogram.cl"), {.target = "amdgpu:gfx1100", .debugify = true});
    const Functions functions(trace);
    int checked = 0;
    for (int step = 1; step < trace.timeline().stepCount(); ++step) {
        if (!trace.timeline().steps()[step].changed())
            continue;
        const DiffLayout layout = layOut(must(diffOf(trace, functions, {.step = step}, {}, 500)).sections,
                                         {.room = 160, .unified = false});
        EXPECT_EQ(layout.isUnified() ? "" : faultIn(layout), "") << "at step " << step;
        checked += layout.isUnified() ? 0 : 1;
    }
    EXPECT_GT(checked, 50);
}

TEST(DiffLayout, IsUnifiedWhereASideWouldHaveUnder80CharactersUnlessTheUserHasChosen) {
    EXPECT_TRUE(layOut("a", "b", {.room = 170}).isUnified());
    EXPECT_FALSE(layOut("a", "b", {.room = 190}).isUnified());
    EXPECT_FALSE(layOut("a", "b", {.room = 100, .unified = false}).isUnified());
    EXPECT_TRUE(layOut("a", "b", {.room = 300, .unified = true}).isUnified());
}

TEST(DiffLayout, AHunkKnowsTheWrappedLineOfItsFirstChangedToken) {
    std::string table = "@t = [";
    for (int entry = 0; entry < 100; ++entry)
        table += "i32 " + std::to_string(entry) + ", ";
    const DiffLayout layout = layOut(table + "i32 7]", table + "i32 8]", {.room = 80});
    const DiffLayout::Place change = hunksIn(layout).at(0).change;
    EXPECT_GT(change.line, 8);
    EXPECT_EQ(splitLines(layout.text(After))[change.line].substr(change.span.begin), "7]");
    EXPECT_EQ(layout.copy(After, change.line, static_cast<int>(change.span.begin), change.line,
                          static_cast<int>(change.span.end)),
              "7");
}

} // namespace
} // namespace irscope::test

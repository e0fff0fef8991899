// The diff in the window: its switches, and finding one's way in it.
#include "tests/views/WindowFixture.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QLabel>

namespace irscope::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class DiffPaneTest : public WindowTest {
protected:
    /// dce removes the first and the last multiplication; instsimplify then changes one line in the middle.
    void openLongFunction() {
        widenForTwoColumns();
        std::string ir = "define i32 @f(i32 %0) {\n  %2 = mul i32 %0, 7\n  %3 = add i32 %0, 1000, !note !0\n";
        for (int value = 4; value < 200; ++value)
            ir += '%' + std::to_string(value) + " = add i32 %" + std::to_string(value - 1) + ", " +
                  std::to_string(value == 150 ? 0 : value) + '\n';
        open(write("a.ll", ir + "%dead = mul i32 %0, 9\nret i32 %199\n}\n!0 = !{}\n"),
             {.passes = "dce,instsimplify"});
    }

    CodeView& after() { return find<CodeView>("After"); }
};

TEST_F(DiffPaneTest, FoldsAndSwitches) {
    openLongFunction();
    EXPECT_THAT(textOf("After"), Not(HasSubstr("!note")));
    toggle("diff/brief");
    EXPECT_THAT(textOf("After"),
                testing::AllOf(HasSubstr("−2 +0"), HasSubstr("191 unchanged lines"), HasSubstr("!note")));
    EXPECT_EQ(find<CodeView>("Before").lines(), after().lines());
    EXPECT_TRUE(find<CodeView>("Before").hasShade(2, CodeView::Shade::Removed));

    toggle("diff/attachments");
    EXPECT_THAT(textOf("After"), Not(HasSubstr("!note")));
    toggle("diff/unified");
    EXPECT_THAT(textOf("After"), HasSubstr("mul i32 %0, 7"));
    clickOn(after(), "unchanged lines");
    EXPECT_THAT(textOf("After"), HasSubstr(", 100\n"));
    toggle("diff/raw");
    EXPECT_THAT(textOf("After"), HasSubstr("−200 +198"));
}

TEST_F(DiffPaneTest, FindsTextInFolds) {
    openLongFunction();
    press(Qt::CTRL | Qt::Key_1);
    press(Qt::CTRL | Qt::Key_F);
    type(", 123");
    press(Qt::Key_Return);
    EXPECT_THAT(after().lineText(after().caret().line), testing::EndsWith(", 123"));
}

TEST_F(DiffPaneTest, MarksUsesAndGoesToTheDefinition) {
    openLongFunction();
    const int use = clickOn(after(), "%198\n");
    const auto isMarked = [](const CodeView& editor, std::string_view text) {
        return editor.SendScintilla(CodeView::SCI_INDICATORALLONFOR,
                                    static_cast<long>(editor.content().find(text))) != 0;
    };
    EXPECT_TRUE(isMarked(after(), "%198 ="));
    EXPECT_FALSE(isMarked(after(), "%197 ="));
    EXPECT_TRUE(isMarked(find<CodeView>("Before"), "%199 ="));
    press(Qt::Key_F12);
    EXPECT_EQ(after().caret().line, use - 2);

    clickOn(after(), "%195, ", Qt::ControlModifier); // its definition is folded away
    EXPECT_THAT(after().lineText(after().caret().line), HasSubstr("%195 = add"));
}

TEST_F(DiffPaneTest, OpensEachStepAtItsFirstChangeWithBothSidesLevel) {
    openLongFunction();
    toggle("diff/folded");
    press(Qt::Key_F8);
    const int change = lineWith(textOf("Before"), "%148, 0");
    EXPECT_GT(after().firstVisibleLine(), 100);
    EXPECT_THAT(change - after().firstVisibleLine(), testing::AllOf(testing::Ge(0), testing::Lt(10)));
    EXPECT_EQ(find<CodeView>("Before").firstVisibleLine(), after().firstVisibleLine());
}

TEST_F(DiffPaneTest, KeysGoFromHunkToHunkAndSayWhichItIs) {
    openLongFunction();
    const auto place = [&] { return window().findChild<QLabel*>("hunk")->text(); };
    EXPECT_EQ(place(), "hunk 1 of 2");
    press(Qt::CTRL | Qt::Key_Down);
    EXPECT_EQ(place(), "hunk 2 of 2");
    EXPECT_THAT(find<CodeView>("Before").lineText(find<CodeView>("Before").caret().line), HasSubstr("%dead"));
}

TEST_F(DiffPaneTest, ComparesAnyTwoSteps) {
    openLongFunction();
    press(Qt::SHIFT | Qt::Key_F7);
    press(Qt::CTRL | Qt::Key_B);
    press(Qt::SHIFT | Qt::Key_F8);
    EXPECT_THAT(textOf("After"), HasSubstr("−4 +1"));
}

TEST_F(DiffPaneTest, APatchHasAllThatAPassChangedEvenWhereThePaneShowsAPart) {
    std::string module;
    for (int function = 0; function < 300; ++function) {
        module += "define i32 @f" + std::to_string(function) + "(i32 %x) {\n";
        for (int line = 0; line < 100; ++line)
            module += "  %dead" + std::to_string(line) + " = add i32 %x, 1\n";
        module += "  ret i32 %x\n}\n";
    }
    widenForTwoColumns();
    open(write("large.ll", module), {.passes = "dce"});
    ASSERT_TRUE(session().selection().wholePass);
    EXPECT_THAT(textOf("Before"), HasSubstr("@f100("));
    EXPECT_THAT(textOf("Before"), Not(HasSubstr("@f299(")));

    find<CodeView>("After").setFocus();
    press(Qt::CTRL | Qt::ALT | Qt::Key_C);
    EXPECT_EQ(QGuiApplication::clipboard()->text().count("\n-  %dead"), 300 * 100);
    clickButton("Show all");
    EXPECT_THAT(textOf("Before"), HasSubstr("@f299("));
    EXPECT_THAT(notices(), Not(HasSubstr("more")));
}

} // namespace
} // namespace irscope::test

#include "core/engine/Replay.h"
#include "core/trace/StepNames.h"
#include "tests/views/WindowFixture.h"

#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QTreeWidget>

namespace irscope::test {
namespace {

using testing::HasSubstr;
using testing::Not;

using Window = WindowTest;

TEST_F(Window, OpensRunsStepsAndShowsTheDiffAndTheAssembly) {
    auto& examples = find<QTreeWidget>("Examples and recent files");
    const QTreeWidgetItem* blur = examples.findItems("blur.cl", Qt::MatchExactly | Qt::MatchRecursive).at(0);
    QTest::mouseClick(examples.viewport(), Qt::LeftButton, {}, examples.visualItemRect(blur).center());
    settle();
    EXPECT_THAT(window().findChild<QLabel*>("choice")->text().toStdString(), HasSubstr("intel:dg2, IGC"));

    choose("Function", "edges");
    press(Qt::SHIFT | Qt::Key_F7);
    EXPECT_THAT(textOf("After"), HasSubstr("kernel void edges"));
    for (int presses = 0;
         presses < 30 && timeline().passOf(session().selection().step).key() != "igc-add-implicit-args";
         ++presses)
        press(Qt::Key_F8);
    EXPECT_THAT(textOf("Before"), Not(HasSubstr("%localIdX")));
    EXPECT_THAT(textOf("After"), HasSubstr("%localIdX"));
    EXPECT_EQ(find<QTreeView>("Pipeline").currentIndex().data().toString(), "igc-add-implicit-args");

    EXPECT_EQ(find<QComboBox>("Kernel").currentText(), "edges");
    EXPECT_THAT(textOf("Assembly"), HasSubstr("send.smpl"));
    choose("Kind of assembly", "vISA");
    EXPECT_THAT(textOf("vISA"), HasSubstr("(M1_NM, 1)"));

    choose("Target", "intel:skl");
    press(Qt::Key_F5);
    EXPECT_EQ(session().trace()->job().target.device, "skl");
    EXPECT_EQ(session().selection().function, "edges");
}

TEST_F(Window, ThePipelineFiltersAndItsPlotSelects) {
    open(example("polynomial-amdgpu.ll"));
    auto& tree = find<QTreeView>("Pipeline");
    const QAbstractItemModel& model = *tree.model();
    ASSERT_EQ(model.rowCount(), 3);

    auto& plot = find<QWidget>("Instruction count over the run");
    QTest::mouseClick(&plot, Qt::LeftButton, {}, {plot.width() - 1, 30});
    settle();
    EXPECT_EQ(tree.currentIndex().parent().data().toString(), "CodeGen");

    press(Qt::CTRL | Qt::Key_2);
    press(Qt::CTRL | Qt::Key_F);
    type("sroa");
    ASSERT_EQ(model.rowCount(), 1);
    QTest::mouseClick(tree.viewport(), Qt::LeftButton, {},
                      tree.visualRect(model.index(0, 0, model.index(0, 0))).center());
    settle();
    EXPECT_THAT(textOf("Before"), HasSubstr("%sum.slot = alloca"));
    EXPECT_THAT(textOf("After"), HasSubstr("phi float"));
}

TEST_F(Window, AFailureIsSelectedAndExplained) {
    open(testInput("igc_shift_i96.ll"));
    EXPECT_EQ(session().selection().step, timeline().failedStep());
    EXPECT_THAT(notices(), HasSubstr("igc-int-type-legalizer on shift_triple failed: crashed"));
    EXPECT_THAT(textOf("After"), HasSubstr("shl i96"));
    EXPECT_THAT(textOf("Log"), testing::AllOf(HasSubstr("ocloc compile"), HasSubstr("Backtrace")));
}

TEST_F(Window, BadInputShowsItsPlaceAndCanBeTriedAgain) {
    open(write("a.ll", "define void @f() {\n  ret vood\n}\n"));
    auto& input = find<CodeView>("Input");
    EXPECT_THAT(notices(), HasSubstr("a.ll:2:7\nExpected type"));
    EXPECT_TRUE(input.hasShade(1, CodeView::Shade::Removed));
    EXPECT_EQ(input.caret().column, 6);

    write("a.ll", "define void @f() {\n  ret void\n}\n");
    clickButton("Try again");
    EXPECT_THAT(notices(), HasSubstr("Choose a target"));
    clickButton("nvptx");
    EXPECT_THAT(textOf("Assembly"), HasSubstr("ret;"));
}

TEST_F(Window, StepsCanBeBrowsedWhileTheCompilerHangsAndCancelEndsIt) {
    window().open(testInput("amdgpu_vectorizer_hang.ll"), {.llvm = 22, .passes = "load-store-vectorizer"});
    ASSERT_TRUE(QTest::qWaitFor([&] { return contains(textOf("After"), "@chained_lookup"); }, 60'000));
    EXPECT_TRUE(session().isRecording());
    press(Qt::SHIFT | Qt::Key_F5);
    EXPECT_EQ(session().trace()->run().outcome, Outcome::Cancelled);
}

TEST_F(Window, ASavedTraceOpensAgainAndReplaysOnlyWhenAsked) {
    open(example("histogram.cl"));
    session().save(path("saved.irscope"));
    settle();
    open(path("saved.irscope"), {}, "instcombine#1");
    EXPECT_EQ(session().selection().step, must(findStep(timeline(), "instcombine#1")));
    EXPECT_FALSE(lacksVisa(*session().trace()));

    toggle("show-module");
    EXPECT_EQ(textOf("Module"), "");
    clickButton("Replay");
    EXPECT_THAT(textOf("Module"), HasSubstr("!igc.functions"));
}

class DiffPaneTest : public WindowTest {
protected:
    /// dce removes the first and the last multiplication; instsimplify then changes one line in the middle.
    void openLongFunction() {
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

TEST_F(DiffPaneTest, KeepsItsPlaceFromStepToStep) {
    openLongFunction();
    toggle("diff/folded");
    const auto topLine = [&] {
        return toQString(after().lineText(after().firstVisibleLine())).section(u',', 1);
    };
    after().setFirstVisibleLine(140);
    settle();
    const QString top = topLine();
    ASSERT_FALSE(top.isEmpty());
    press(Qt::Key_F8);
    EXPECT_EQ(topLine(), top);
    EXPECT_EQ(find<CodeView>("Before").firstVisibleLine(), after().firstVisibleLine());
}

TEST_F(DiffPaneTest, ComparesAnyTwoSteps) {
    openLongFunction();
    press(Qt::SHIFT | Qt::Key_F7);
    press(Qt::CTRL | Qt::Key_B);
    press(Qt::SHIFT | Qt::Key_F8);
    EXPECT_THAT(textOf("After"), HasSubstr("−4 +1"));
}

} // namespace
} // namespace irscope::test

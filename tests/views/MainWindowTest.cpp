#include "core/replay/Replay.h"
#include "core/trace/StepNames.h"
#include "tests/views/WindowFixture.h"

#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QToolBar>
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

    widenForTwoColumns();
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
    EXPECT_EQ(session().trace()->job().plan.target.device, "skl");
    EXPECT_EQ(session().selection().function, "edges");
}

TEST_F(Window, ThePipelineFiltersAndItsPlotSelects) {
    widenForTwoColumns();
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

TEST_F(Window, ARecordingGoesOnInItsTabWhileAnotherIsMade) {
    window().open(testInput("amdgpu_vectorizer_hang.ll"), {.llvm = 22, .passes = "load-store-vectorizer"});
    ASSERT_TRUE(QTest::qWaitFor([&] { return contains(textOf("After"), "@chained_lookup"); }, 60'000));
    window().open(example("polynomial-amdgpu.ll"));
    ASSERT_TRUE(
        QTest::qWaitFor([&] { return session().runs().size() == 2 && !session().isRecording(); }, 60'000));
    EXPECT_EQ(session().trace()->run().outcome, Outcome::Succeeded);

    session().showRun(0);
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
    EXPECT_FALSE(AssemblyLinks().isFetchableIn(*session().trace()));

    toggle("show-module");
    EXPECT_EQ(textOf("Module"), "");
    clickButton("Replay");
    EXPECT_THAT(textOf("Module"), HasSubstr("!igc.functions"));
}

TEST_F(Window, AllThatTakesInputHasANameAndEachButtonOfAToolBarATip) {
    open(example("blur.cl"));
    int checked = 0;
    for (const QWidget* widget : window().findChildren<QWidget*>()) {
        const bool isPartOfAnother =
            widget->window() != &window() || widget->inherits("QHeaderView") ||
            (widget->parentWidget() != nullptr && widget->parentWidget()->inherits("QComboBox"));
        if (!isPartOfAnother && (widget->inherits("QAbstractScrollArea") || widget->inherits("QLineEdit") ||
                                 widget->inherits("QComboBox"))) {
            EXPECT_NE(widget->accessibleName(), "")
                << widget->metaObject()->className() << " in " << widget->parent()->metaObject()->className();
            ++checked;
        }
    }
    EXPECT_GT(checked, 20);
    for (const QToolBar* bar : window().findChildren<QToolBar*>())
        for (const QAction* action : bar->actions())
            EXPECT_TRUE(action->isSeparator() || action->inherits("QWidgetAction") ||
                        action->toolTip() != action->iconText())
                << action->text().toStdString();
}

TEST_F(Window, AStepThatChangesOnlyIgcsMetadataIsListedOnceThatIsKnown) {
    open(example("histogram.cl"), {}, "igc-resource-allocator");
    EXPECT_EQ(find<QTreeView>("Pipeline").currentIndex().data().toString(), "igc-resource-allocator");
    EXPECT_THAT(notices(), HasSubstr("Only the metadata that IGC keeps in memory changed"));
}

TEST_F(Window, AWarningHasABadgeAndShowsUnderChangedOnly) {
    open(templatedKernels(), {}, "transform-warning");
    const QModelIndex row = find<QTreeView>("Pipeline").currentIndex();
    EXPECT_EQ(row.data().toString(), "transform-warning");
    EXPECT_THAT(row.data(Qt::ToolTipRole).toString().toStdString(), HasSubstr("printed a warning"));
    EXPECT_THAT(notices(), HasSubstr("loop not unrolled"));
}

TEST_F(Window, AStepNamedByItsPassSelectsThatRow) {
    open(templatedKernels(), {}, "sroa#1");
    EXPECT_THAT(find<QTreeView>("Pipeline").currentIndex().data().toString().toStdString(),
                testing::StartsWith("sroa#1 ×"));
}

TEST_F(Window, ThePickerAndThePaletteTakeAnyUnambiguousPartOfAName) {
    open(templatedKernels());
    auto& picker = find<QComboBox>("Function");
    EXPECT_EQ(picker.itemText(1), "scale_rows<float, 4>");
    EXPECT_EQ(picker.itemText(2), "scale_rows<double, 4>");
    picker.lineEdit()->selectAll();
    QTest::keyClicks(picker.lineEdit(), "rowsId");
    QTest::keyClick(picker.lineEdit(), Qt::Key_Return);
    settle();
    EXPECT_EQ(picker.currentText(), "scale_rows<double, 4>");

    press(Qt::CTRL | Qt::Key_P);
    QTest::keyClicks(&find<QLineEdit>("Command"), "rows<float");
    QTest::keyClick(&find<QLineEdit>("Command"), Qt::Key_Return);
    settle();
    EXPECT_EQ(picker.currentText(), "scale_rows<float, 4>");
}

} // namespace
} // namespace irscope::test

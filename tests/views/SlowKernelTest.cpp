// The ways through the window from a slow kernel to its cause.
#include "tests/views/WindowFixture.h"
#include "views/table/Table.h"

#include <QTest>

namespace irscope::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class SlowKernelWindow : public WindowTest {
protected:
    /// A line for each row.
    std::string rowsOf(const QString& name) {
        const auto& table = find<Table>(name);
        QString text;
        for (int row = 0; row < table.topLevelItemCount(); ++row)
            for (int column = 0; column < table.columnCount(); ++column)
                text +=
                    table.topLevelItem(row)->text(column) + (column + 1 < table.columnCount() ? " | " : "\n");
        return toBytes(text);
    }

    void clickRow(const QString& name, std::string_view text) {
        auto& table = find<Table>(name);
        const QTreeWidgetItem* item = table.topLevelItem(lineWith(rowsOf(name), text));
        table.scrollToItem(item);
        QTest::mouseClick(table.viewport(), Qt::LeftButton, {},
                          table.visualItemRect(item).topLeft() + QPoint(5, 5));
        settle();
    }

    std::string marginOf(const QString& editorName) {
        const auto& editor = find<CodeView>(editorName);
        std::string all;
        for (int line = 0; line < editor.lines(); ++line) {
            std::string text(editor.SendScintilla(CodeView::SCI_MARGINGETTEXT, line), ' ');
            editor.SendScintilla(CodeView::SCI_MARGINGETTEXT, line, static_cast<void*>(text.data()));
            all += text + '\n';
        }
        return all;
    }

    QString selectedPass() { return timeline().passOf(session().selection().step).key(); }
};

TEST_F(SlowKernelWindow, TheKernelsPaneLeadsToARunWithoutSpills) {
    REQUIRE_ENGINES(22);
    open(testInput("gemm.hip"),
         {.target = "amdgpu:gfx90a", .macros = {"TILE=8"}, .buildFolder = kNoDatabase});
    toggle("toggle-kernels");
    EXPECT_THAT(rowsOf("Kernels and their budgets"),
                ContainsRegex("^tiled_gemm<double[^\n]*128 of 128[^\n]*4 of 8 \\| registers"));
    EXPECT_THAT(notices(), HasSubstr("no launch bound"));
    clickButton("Try a launch bound of 256");
    EXPECT_EQ(session().runs().size(), 2U);
    EXPECT_THAT(notices(),
                AllOf(HasSubstr("With a launch bound of 256"), HasSubstr("→ 0 spill instructions")));

    clickRow("Kernels and their budgets", "<double");
    toggle("source/cost");
    EXPECT_THAT(
        marginOf("Source"),
        AllOf(ContainsRegex("[0-9] 1[0-9][0-9]█ " + std::to_string(lineWith(textOf("Source"), "int k0") + 1)),
              Not(HasSubstr("!"))));
}

TEST_F(SlowKernelWindow, TheRegistersPaneLeadsToThePassAndItsValues) {
    REQUIRE_ENGINES(22);
    open(testInput("amdgpu_unroll_keeps_twiddles.cl"), {.target = "amdgpu:gfx906"});
    EXPECT_FALSE(session().trace()->hasArtifact("uniformity"));
    toggle("toggle-registers");
    EXPECT_THAT(notices(), HasSubstr("rises most at early-cse"));
    clickButton("Go There");
    EXPECT_EQ(selectedPass(), "early-cse");
    EXPECT_THAT(marginOf("After"), HasSubstr("~"));
    EXPECT_THAT(rowsOf("Live values"), ContainsRegex("2 VGPRs[^\n]*fmuladd[^\n]*w = \\(double2\\)"));

    const std::string values = rowsOf("Live values");
    clickRow("Live values", "fmuladd");
    EXPECT_THAT(toBytes(find<CodeView>("After").selectedText()), HasSubstr("fmuladd"));
    EXPECT_EQ(rowsOf("Live values"), values);

    clickOn(find<CodeView>("Assembly"), "s_load");
    press(Qt::Key_P);
    EXPECT_THAT(rowsOf("Live values"), ContainsRegex("v[0-9]+–v[0-9]+: v_"));
    EXPECT_THAT(marginOf("Assembly"), HasSubstr("█"));
}

TEST_F(SlowKernelWindow, AFailedPragmaIsShownWithItsLoopAndItsBranches) {
    REQUIRE_ENGINES(22);
    toggle("divergence"); // so that it is on while the run is still being recorded
    open(testInput("loops.hip"), {.target = "amdgpu:gfx90a", .buildFolder = kNoDatabase});
    toggle("toggle-remarks");
    EXPECT_THAT(rowsOf("Remarks"), ContainsRegex("^warning[^\n]*loop not unrolled[^\n]*for \\(int i"));
    clickRow("Remarks", "loop not unrolled");
    EXPECT_EQ(selectedPass(), "transform-warning");
    EXPECT_TRUE(
        find<CodeView>("Source").hasShade(lineWith(textOf("Source"), "for (int i"), CodeView::Shade::Linked));

    toggle("toggle-divergence");
    EXPECT_THAT(rowsOf("Loops and divergent branches"),
                AllOf(ContainsRegex("trip count unknown[^\n]*for \\(int i"), HasSubstr("s > 1.0f"),
                      Not(HasSubstr("stride > 4"))));
    clickRow("Loops and divergent branches", "trip count unknown");
    EXPECT_THAT(rowsOf("Causes of divergence"), ContainsRegex("workitem.id.x[^\n]*starts here"));
    EXPECT_THAT(marginOf("After"), HasSubstr("◀▶"));
}

TEST_F(SlowKernelWindow, TheFinalizersStepsJoinThePipeline) {
    REQUIRE_ENGINES(kIntel);
    open(testInput("carried_stencil.cl"));
    const int recorded = timeline().stepCount();
    toggle("finalizer");
    EXPECT_EQ(session().selection().step, recorded);
    EXPECT_EQ(selectedPass(), "vISA");
    session().selectStep(stepOf(*session().trace(), "Spill_GRF#1"));
    settle();
    EXPECT_THAT(textOf("After"), HasSubstr("intrinsic.spill"));
    for (const char* pane : {"module", "log", "profile", "registers", "divergence", "cfg", "debuginfo"}) {
        toggle(QString("show-") + pane);
        EXPECT_EQ(selectedPass(), "Spill_GRF");
    }
}

} // namespace
} // namespace irscope::test

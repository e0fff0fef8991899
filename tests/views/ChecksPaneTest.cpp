// Lit tests in the window.
#include "core/support/Files.h"
#include "tests/views/WindowFixture.h"
#include "views/graph/GraphView.h"

#include "views/checks/ChecksPane.h"
#include "views/text/Editor.h"

#include <QComboBox>
#include <QTreeWidget>

namespace irscope::test {
namespace {

using testing::HasSubstr;
using Shade = CodeView::Shade;

constexpr int kThirdCheck = 7; ///< from 0

class Checks : public WindowTest {
protected:
    void openCopy() { open(write("test.ll", readFile(testInput("ordered_compare.ll")))); }

    void waitForNotice(const char* text) {
        ASSERT_TRUE(QTest::qWaitFor([&] { return contains(notices(), text); }, 60'000)) << notices();
        settle();
    }
};

TEST_F(Checks, ATestOpensWithItsStepItsDiffAndItsChecks) {
    openCopy();
    EXPECT_THAT(notices(), HasSubstr("PASS: 5 of 5 checks passed. Ran the built-in passes on LLVM 16"));
    EXPECT_EQ(timeline().passOf(session().selection().step).key(), "igc-legalization");
    EXPECT_THAT(textOf("After"), HasSubstr("fcmp oeq"));

    auto& output = find<CodeView>("Checked output");
    EXPECT_TRUE(
        find<Editor>("Test").hasShade(clickOn(find<Editor>("Test"), "fcmp oeq float %a"), Shade::Added));
    EXPECT_THAT(output.lineText(output.caret().line), HasSubstr("fcmp oeq float %a, %a"));
    EXPECT_TRUE(output.hasShade(output.caret().line, Shade::Linked));
}

TEST_F(Checks, ASaveFromElsewhereTurnsTheLineRedAndAFixInThePaneGreen) {
    openCopy();
    must(saveFile(path("test.ll"), QByteArray::fromStdString(readFile(path("test.ll")))
                                       .replace("oeq float %a", "oeqq float %a")
                                       .toStdString()));
    waitForNotice("FAIL: 2 of 5 checks passed, 1 failed");
    auto& editor = find<Editor>("Test");
    EXPECT_TRUE(editor.hasShade(kThirdCheck, Shade::Removed));
    EXPECT_FALSE(editor.hasShade(kThirdCheck + 1, Shade::Added));
    EXPECT_THAT(editor.annotation(kThirdCheck).toStdString(), HasSubstr("expected string not found"));

    editor.setFocus();
    editor.setCursorPosition(kThirdCheck, static_cast<int>(editor.lineText(kThirdCheck).find("qq")));
    press(Qt::Key_Delete);
    press(Qt::CTRL | Qt::Key_S);
    waitForNotice("PASS: 5 of 5");
    EXPECT_EQ(readFile(path("test.ll")), readFile(testInput("ordered_compare.ll")));
    EXPECT_TRUE(editor.hasShade(kThirdCheck, Shade::Added));
}

TEST_F(Checks, ARerunKeepsTheLastRunToCompareWithButAnotherLineTakesItsPlace) {
    openCopy();
    choose("RUN line", find<QComboBox>("RUN line").itemText(1));
    EXPECT_EQ(session().runs().size(), 1);
    press(Qt::Key_F5);
    EXPECT_EQ(session().runs().size(), 2);
}

TEST_F(Checks, TheUserPicksTheLineTheStandInOrAWholePipeline) {
    openCopy();
    choose("RUN line", find<QComboBox>("RUN line").itemText(1));
    EXPECT_THAT(notices(), HasSubstr("1 of 1 checks passed"));
    EXPECT_THAT(textOf("After"), HasSubstr("ret i1 true"));

    choose("igc_opt", "IGC's own");
    EXPECT_THAT(notices(), HasSubstr("Ran IGC's own passes"));
    EXPECT_TRUE(session().trace().value().job().plan.target.isOf("intel"));

    find<QComboBox>("Target").setEditText("intel:dg2");
    press(Qt::Key_F5);
    EXPECT_GT(timeline().stepCount(), 50);
}

TEST_F(Checks, TheCallGraphListsTheJointMatrixPassesOwnSearch) {
    open(QString(IRSCOPE_SOURCE_DIR) + "/tests/passes/joint-matrix/entry-search.ll", {},
         "igc-joint-matrix-resolution");
    toggle("show-calls");
    auto& entries = find<QTreeWidget>("Entries");
    const QTreeWidgetItem& events = *entries.topLevelItem(0);
    ASSERT_GE(events.childCount(), 4);
    EXPECT_EQ(events.child(1)->text(0), "leaf: checks main, which calls middle");
    EXPECT_EQ(events.child(3)->text(0), "middle: cache hit: main");

    entries.setCurrentItem(events.child(0));
    const GraphView& graph = find<GraphView>("Call graph");
    EXPECT_EQ(graph.selected(), "middle");
    EXPECT_THAT(graph.litEdges(), testing::ElementsAre(std::pair<QString, QString>("middle", "leaf")));
}

TEST_F(Checks, ATestThatWasUnwrappedIsNotSavedOverItsFile) {
    const std::string notes = "My notes\n\n```llvm\n" + readFile(testInput("ordered_compare.ll")) + "```\n";
    open(write("notes.md", notes));
    auto& editor = find<Editor>("Test");
    editor.append("; one more line\n");
    editor.setFocus();
    press(Qt::CTRL | Qt::Key_S);
    EXPECT_THAT(notices(), HasSubstr("holds more than this test"));
    EXPECT_EQ(readFile(path("notes.md")), notes);
}

TEST_F(Checks, UnsavedEditsOutlastAnotherTestsTab) {
    open(write("other.ll", "; RUN: opt -S %s\n"));
    openCopy();
    find<Editor>("Test").append("; my note\n");
    session().showRun(0);
    settle();
    EXPECT_THAT(notices(), HasSubstr("test.ll, which has changes that are not saved"));
    session().showRun(1);
    waitForNotice("PASS: 5 of 5");
    EXPECT_THAT(textOf("Test"), HasSubstr("; my note"));
    EXPECT_NE(answering(QMessageBox::Discard, [&] { window().findChild<ChecksPane*>()->mayDiscard(); }), "");
}

} // namespace
} // namespace irscope::test

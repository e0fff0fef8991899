// History, breakpoints, what-if and comparison in the window.
#include "views/session/Debugger.h"
#include "core/replay/ModuleOptions.h"
#include "core/support/Files.h"
#include "tests/views/WindowFixture.h"
#include "views/text/Editor.h"

#include <QApplication>
#include <QCompleter>
#include <QDialog>
#include <QHeaderView>
#include <QLineEdit>
#include <QListWidget>
#include <QTabBar>
#include <QTreeWidget>

namespace irscope::test {
namespace {

using testing::HasSubstr;

class Moves : public WindowTest {
protected:
    void openExample() { open(example("polynomial-amdgpu.ll")); }
    QString selectedPass() { return timeline().passOf(session().selection().step).key(); }

    std::string caretLine(const char* editor = "After") {
        const CodeView& view = find<CodeView>(editor);
        return std::string(view.lineText(view.caret().line));
    }

    QStringList column(const char* table, int index) {
        QStringList cells;
        for (QTreeWidgetItemIterator item(&find<QTreeWidget>(table)); *item != nullptr; ++item)
            cells << (*item)->text(index);
        return cells;
    }

    void skip(const QString& pass) {
        session().select({.step = stepOf(session().trace().value(), pass)});
        toggle("skip");
        clickButton("Run");
    }
};

TEST_F(Moves, HistoryLeadsFromTheAssemblyToTheInput) {
    openExample();
    choose("Kernel", "polynomial");
    clickOn(find<CodeView>("Assembly"), "v_fma");
    press(Qt::CTRL | Qt::Key_H);
    EXPECT_THAT(column("History", 2),
                testing::IsSupersetOf({"input", "inlined (inferred), from @horner", "selected"}));

    auto& events = find<QTreeWidget>("History");
    events.setCurrentItem(events.topLevelItem(0));
    settle();
    EXPECT_EQ(session().selection().function, "horner");
    EXPECT_THAT(caretLine(), HasSubstr("%next = fadd"));
}

TEST_F(Moves, APickedLineStaysSelectedAndInPlaceWhileStepping) {
    openExample();
    session().select({.step = 0, .function = "horner"});
    settle();
    auto& after = find<CodeView>("After");
    after.setFirstVisibleLine(15);
    const int height = clickOn(after, "%scaled = fmul") - after.firstVisibleLine();
    for (int count = 0; count < 4; ++count) {
        press(Qt::Key_F8);
        EXPECT_THAT(caretLine(), HasSubstr("fmul"));
        EXPECT_EQ(after.caret().line - after.firstVisibleLine(), height);
    }

    toggle("diff/blame");
    after.repaint();
    std::array<char, 200> margin{};
    after.SendScintilla(CodeView::SCI_MARGINGETTEXT, after.caret().line, margin.data());
    EXPECT_THAT(margin.data(), HasSubstr("sroa#1"));
}

TEST_F(Moves, ContinueStopsAtBreakpointsFromTheListAndTheMarginWhichAreSaved) {
    openExample();
    session().selectStep(0);
    toggle("show-marks");
    type("S_WAITCNT");
    press(Qt::Key_Return);
    press(Qt::Key_F6);
    EXPECT_EQ(selectedPass(), "si-insert-waitcnts");
    EXPECT_THAT(caretLine(), HasSubstr("S_WAITCNT"));
    press(Qt::CTRL | Qt::Key_D);

    auto& tree = find<QTreeView>("Pipeline");
    const QModelIndex first = tree.model()->index(0, 3, tree.model()->index(1, 0));
    tree.scrollTo(first);
    QTest::mouseClick(tree.viewport(), Qt::LeftButton, {}, tree.visualRect(first).center());
    const QString marked = selectedPass();
    press(Qt::Key_F2);
    EXPECT_EQ(selectedPass(), "si-insert-waitcnts");
    press(Qt::SHIFT | Qt::Key_F6);
    EXPECT_EQ(selectedPass(), marked);

    session().save(path("sent.irscope"));
    settle();
    open(path("sent.irscope"));
    EXPECT_EQ(find<QListWidget>("Breakpoints and bookmarks").count(), 3);
}

TEST_F(Moves, ARunWithoutAPassStandsBesideTheOldOneAndIsCompared) {
    openExample();
    skip("inline");
    ASSERT_EQ(find<QTabBar>("Runs").count(), 2);
    EXPECT_EQ(timeline().steps()[session().selection().step].status, Status::Skipped);

    toggle("compare");
    EXPECT_THAT(notices(), HasSubstr("@polynomial parts at inline"));
    EXPECT_EQ(find<QTreeWidget>("Aligned passes").currentItem()->text(2), "skipped");
    EXPECT_THAT(textOf("First run's IR") + textOf("Second run's IR"), HasSubstr("%next.i = fadd"));
    EXPECT_THAT(column("Kernels", 1).at(0).toStdString(), HasSubstr("→"));

    find<QTabBar>("Runs").setCurrentIndex(0);
    EXPECT_THAT(session().trace().value().job().options.skips, testing::IsEmpty());
    session().closeRun(0);
    session().closeRun(0);
    settle();
    EXPECT_FALSE(session().trace());
}

TEST_F(Moves, RequiredPassesSayWhyTheyStay) {
    openExample();
    toggle("skip");
    const qsizetype row = column("Passes to run", 0).indexOf("amdgpu-isel");
    EXPECT_THAT(column("Passes to run", 3).at(row).toStdString(), HasSubstr("LLVM runs it"));
    EXPECT_FALSE(find<QTreeWidget>("Passes to run")
                     .topLevelItem(static_cast<int>(row))
                     ->flags()
                     .testFlag(Qt::ItemIsUserCheckable));
}

TEST_F(Moves, AnEditedModuleShowsItsErrorsInPlaceAndBecomesARun) {
    openExample();
    session().selectStep(0);
    toggle("edit");
    auto& editor = find<Editor>("Module to edit");
    const QString text = editor.text();
    editor.setText(QString(text).replace("fmul contract", "fmull contract"));
    clickButton("&Run");
    EXPECT_THAT(editor.annotation(lineWith(editor.content(), "fmull")).toStdString(),
                HasSubstr("expected instruction"));
    EXPECT_EQ(session().runs().size(), 1);

    editor.setText(QString(text).replace("fmul contract", "fdiv contract"));
    auto& passes = find<QLineEdit>("Passes");
    passes.clear();
    QTest::keyClicks(&passes, "sroa,instcom");
    auto& completer = *passes.findChild<QCompleter*>();
    Q_EMIT completer.activated(completer.completionModel()
                                   ->match(completer.completionModel()->index(0, 0), Qt::DisplayRole,
                                           "instcombine", 1, Qt::MatchExactly)
                                   .at(0)
                                   .data()
                                   .toString());
    completer.popup()->hide();
    EXPECT_EQ(passes.text(), "sroa,instcombine");
    clickButton("&Run");
    EXPECT_EQ(session().runs().size(), 2);
    EXPECT_THAT(
        must(session().trace().value().text(*timeline().codeAt("horner", timeline().stepCount() - 1))),
        HasSubstr("fdiv"));
}

TEST_F(Moves, DebuggingAStepShowsHowToAttach) {
    openExample();
    window().findChild<QAction*>("debug")->trigger();
    ASSERT_TRUE(QTest::qWaitFor([&] { return contains(notices(), "gdb -q -p "); }, 60'000));
    EXPECT_THAT(notices(), HasSubstr(std::to_string(childrenOf(QCoreApplication::applicationPid()).at(0))));
    const auto* dialog = window().findChild<QDialog*>();
    EXPECT_TRUE(QTest::qWaitFor([&] { return dialog->height() >= dialog->heightForWidth(dialog->width()); }));
    clickButton("&Stop");
}

TEST_F(Moves, AChangedInputOffersARerunThatKeepsTheSelection) {
    const std::string text = readFile(example("polynomial-amdgpu.ll"));
    open(write("k.ll", text), {}, "machine-cse#1");
    must(saveFile(path("k.ll"), text + "\n; more\n"));
    ASSERT_TRUE(QTest::qWaitFor([&] { return contains(notices(), "changed on disk"); }, 60'000));
    settle();
    clickButton("Run it again");
    EXPECT_EQ(session().runs().size(), 2);
    EXPECT_EQ(selectedPass(), "machine-cse");
}

TEST_F(Moves, ThePaletteAndTheProfileJumpAndBackRetraces) {
    openExample();
    const Selection start = session().selection();
    for (const char* command : {"horner", "sroa#1", "profile view"}) {
        window().activateWindow();
        ASSERT_TRUE(QTest::qWaitForWindowActive(&window()));
        press(Qt::CTRL | Qt::Key_P);
        QTest::keyClicks(&find<QLineEdit>("Command"), command);
        QTest::keyClick(&find<QLineEdit>("Command"), Qt::Key_Return);
        settle();
    }
    EXPECT_EQ(session().selection().function, "horner");
    EXPECT_EQ(selectedPass(), "sroa");

    auto& profile = find<QTreeWidget>("Profile");
    profile.sortByColumn(3, Qt::DescendingOrder);
    EXPECT_GT(column("Profile", 3).front().toInt(), 0);
    profile.setCurrentItem(profile.topLevelItem(0));
    const Selection end = session().selection();
    EXPECT_EQ(selectedPass(), column("Profile", 0).front());

    while (session().canRetrace(-1))
        toggle("back");
    EXPECT_EQ(session().selection(), start);
    while (session().canRetrace(1))
        toggle("forward");
    EXPECT_EQ(session().selection(), end);
}

TEST_F(Moves, ASearchForABreakpointEndsWhenItIsCancelledOrItsRunIsLeft) {
    open(example("polynomial-amdgpu.ll"));
    open(example("polynomial-amdgpu.ll"));
    session().debugger().toggle({.kind = Breakpoint::Kind::Pass, .argument = "amdgpu-isel"});
    const Selection before = session().selection();
    QString activity;
    const QObject listener;
    QObject::connect(&session(), &Session::activityChanged, &listener,
                     [&](const QString& now) { activity = now; });

    session().debugger().proceed(&window(), 1);
    ASSERT_NE(activity, "");
    toggle("cancel");
    EXPECT_EQ(activity, "");
    EXPECT_EQ(session().selection(), before);

    session().debugger().proceed(&window(), 1);
    session().showRun(0);
    settle();
    EXPECT_EQ(activity, "");
}

TEST_F(Moves, TheModuleEditorOffersOnlyAPassThatCanRunAlone) {
    openExample();
    const Trace trace = session().trace().value();
    EXPECT_EQ(nextRunnablePass(trace, stepOf(trace, "sroa#1", "horner") - 1), "sroa");
    session().selectStep(stepOf(trace, "amdgpu-isel") - 1);
    toggle("edit");
    EXPECT_EQ(find<QLineEdit>("Passes").text(), "");
    clickButton("&Run");
    EXPECT_EQ(session().runs().size(), 2);
    EXPECT_EQ(session().trace().value().run().outcome, Outcome::Succeeded);

    EXPECT_FALSE(find<Editor>("Module to edit").isVisible()); // it would cover its result
    toggle("edit-again");
    EXPECT_TRUE(find<Editor>("Module to edit").isVisible());
}

} // namespace
} // namespace irscope::test

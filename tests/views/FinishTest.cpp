// Layouts, settings, questions and patches: what makes the window one that can be lived in.
#include "core/engine/Replay.h"
#include "core/input/Examples.h"
#include "tests/views/WindowFixture.h"
#include "views/session/Debugger.h"
#include "views/start/RecentFiles.h"
#include "views/theme/Theme.h"

#include <QAction>
#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QDir>
#include <QDockWidget>
#include <QMessageBox>
#include <QSettings>
#include <QTimer>
#include <QToolBar>
#include <QTreeView>

#include <random>

namespace irscope::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::UnorderedElementsAre;

QStringList panesInSight(const QWidget& window) {
    QStringList names;
    for (const QDockWidget* dock : window.findChildren<QDockWidget*>())
        if (dock->isVisible() && window.rect().intersects({dock->mapTo(&window, QPoint()), dock->size()}))
            names << dock->objectName();
    return names;
}

class Finish : public WindowTest {
protected:
    /// The panes of a window that starts with the settings as they are.
    static QStringList panesAfterRestart() {
        MainWindow again;
        again.show();
        again.open(example("polynomial-amdgpu.ll"));
        settle();
        return panesInSight(again);
    }

    /// Returns the question that was asked, if any.
    static QString answering(QMessageBox::StandardButton answer, const std::function<void()>& action,
                             bool forGood = false) {
        QString question;
        QTimer user;
        QObject::connect(&user, &QTimer::timeout, [&] {
            if (auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget())) {
                question = box->text();
                if (forGood)
                    box->checkBox()->setChecked(true);
                box->button(answer)->click();
            }
        });
        user.start(5);
        action();
        return question;
    }
};

TEST_F(Finish, EachLayoutShowsItsPanesAndTheLastOneStays) {
    open(example("polynomial-amdgpu.ll"));
    toggle("layout-diff");
    EXPECT_THAT(panesInSight(window()), UnorderedElementsAre("pipeline"));
    toggle("show-log");
    EXPECT_THAT(panesInSight(window()), UnorderedElementsAre("pipeline", "log"));
    toggle("layout-metadata");
    EXPECT_THAT(panesInSight(window()), UnorderedElementsAre("pipeline", "metadata", "calls"));
    toggle("layout-test");
    EXPECT_THAT(panesInSight(window()), UnorderedElementsAre("pipeline", "checks", "log"));
    toggle("layout-reset");
    EXPECT_THAT(panesInSight(window()), UnorderedElementsAre("pipeline", "assembly", "metadata", "calls"));
    toggle("layout-assembly");
    window().saveSettings();
    EXPECT_THAT(panesAfterRestart(), UnorderedElementsAre("pipeline", "assembly", "history"));
}

TEST_F(Finish, AllCodeGrowsTogetherAndStaysSo) {
    open(example("polynomial-amdgpu.ll"));
    const double normal = find<CodeView>("After").characterWidth();
    find<CodeView>("After").setFocus();
    for (int count = 0; count < 3; ++count)
        press(Qt::CTRL | Qt::Key_Plus);
    const double larger = find<CodeView>("After").characterWidth();
    EXPECT_GT(larger, normal);
    EXPECT_EQ(find<CodeView>("Assembly").characterWidth(), larger);
    EXPECT_EQ(CodeView("new").characterWidth(), larger);
}

TEST_F(Finish, RecentFilesAreTheUsersOwnThatStillExistTheLatestFirst) {
    for (const char* name : {"first.ll", "gone.ll", "second.ll"})
        open(write(name, "define void @f() { ret void }"));
    open(bundledExamples().back().path);
    QFile::remove(path("gone.ll"));
    EXPECT_THAT(recentFiles(), testing::ElementsAre(path("second.ll"), path("first.ll")));
}

TEST_F(Finish, TheListOfTargetsStandsAtThatOfTheRun) {
    open(example("polynomial-amdgpu.ll"));
    const auto& targets = find<QComboBox>("Target");
    EXPECT_EQ(targets.currentText(), "");
    EXPECT_EQ(targets.itemText(targets.currentIndex()), "amdgpu:gfx1100");
}

TEST_F(Finish, DamagedSettingsNeverStopAStart) {
    open(example("polynomial-amdgpu.ll"));
    toggle("larger");
    window().saveSettings();
    QSettings().remove("recentFiles"); // so that the damage does not depend on where the checkout is
    QSettings().sync();
    const QString file = QSettings().fileName();
    const std::string sound = readFile(file);
    ASSERT_THAT(sound, HasSubstr("layout"));

    std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): the same damage in every run
    for (int round = 0; round < 10; ++round) {
        std::string damaged = sound.substr(0, sound.size() - random() % (round * 100 + 1));
        for (int count = 0; count < round * 3 + 1; ++count)
            damaged[random() % damaged.size()] = "x\\0f7@[\n"[random() % 8];
        QFile::remove(file);
        QFile::copy(write("damaged", damaged), file);
        EXPECT_THAT(panesAfterRestart(), testing::Contains("pipeline")) << damaged;
    }
    QSettings().setValue("window/codeZoom", -1000);
    EXPECT_GT(theme::codeFont().pointSizeF(), 0);
}

TEST_F(Finish, AnUnsavedRunIsNotDroppedWithoutAQuestion) {
    const QString kernel = write("mine.ll", readFile(example("polynomial-amdgpu.ll")));
    const auto closeRun = [&] { press(Qt::CTRL | Qt::Key_W); };
    open(kernel);
    EXPECT_TRUE(answering(QMessageBox::Cancel, [&] { EXPECT_FALSE(window().close()); }).contains("mine.ll"));
    session().save(path("mine.irscope"));
    settle();
    EXPECT_EQ(answering(QMessageBox::Cancel, [&] { EXPECT_TRUE(window().close()); }), "");
    window().show();
    ASSERT_TRUE(QTest::qWaitForWindowActive(&window()));

    open(kernel);
    EXPECT_NE(answering(QMessageBox::Discard, closeRun, /*forGood=*/true), "");
    EXPECT_EQ(session().runs().size(), 1U);
    open(kernel);
    toggle("bookmark");
    EXPECT_TRUE(answering(QMessageBox::Cancel, [&] { window().close(); }).contains("your marks"));
}

TEST_F(Finish, CancellingASaveLeavesOutOnlyTheReplays) {
    open(example("polynomial-amdgpu.ll"));
    session().save(path("quick.irscope"));
    toggle("cancel");
    const Trace quick = must(Trace::open(path("quick.irscope")));
    EXPECT_EQ(quick.timeline().stepCount(), timeline().stepCount());
    EXPECT_TRUE(lacksLinks(quick));

    session().save(path("whole.irscope"));
    settle();
    EXPECT_FALSE(lacksLinks(must(Trace::open(path("whole.irscope")))));
}

TEST_F(Finish, ASearchForABreakpointEndsWhenItIsCancelledOrItsRunIsLeft) {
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

TEST_F(Finish, APatchHasAllThatAPassChangedEvenWhereThePaneShowsAPart) {
    std::string module;
    for (int function = 0; function < 300; ++function) {
        module += "define i32 @f" + std::to_string(function) + "(i32 %x) {\n";
        for (int line = 0; line < 100; ++line)
            module += "  %dead" + std::to_string(line) + " = add i32 %x, 1\n";
        module += "  ret i32 %x\n}\n";
    }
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

TEST_F(Finish, OneKeyLeadsFromASpillToItsIr) {
    open(testInput("spills.cl"));
    press(Qt::Key_F4);
    const CodeView& assembly = find<CodeView>("Assembly");
    EXPECT_THAT(std::string(assembly.lineText(assembly.caret().line)), HasSubstr("spill"));
    toggle("show-history");
    EXPECT_GT(find<QTreeView>("History").model()->rowCount(), 1);
}

TEST_F(Finish, AllThatTakesInputHasANameAndEachButtonOfAToolBarATip) {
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

TEST_F(Finish, ClosedRunsLeaveNoDescriptorAndNoFile) {
    const auto useAndClose = [&] {
        open(example("blur.cl"));
        press(Qt::Key_F8);
        toggle("diff/blame");
        session().closeRun(0);
        settle();
        LatestJob::waitForAll();
        return std::pair(QDir("/proc/self/fd").count(), QDir::temp().entryList({"*.scratch"}));
    };
    const auto first = useAndClose();
    EXPECT_THAT(first.second, testing::IsEmpty());
    for (const QFileInfo& descriptor : QDir("/proc/self/fd").entryInfoList(QDir::Files | QDir::System))
        EXPECT_THAT(descriptor.symLinkTarget().toStdString(), Not(HasSubstr(".scratch")));
    EXPECT_EQ(useAndClose(), first);
}

} // namespace
} // namespace irscope::test

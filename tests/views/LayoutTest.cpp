// Where the panes are: the presets, the drawer, maximizing, and layouts that were saved.
#include "tests/views/WindowFixture.h"
#include "views/diff/DiffView.h"

#include <QDockWidget>
#include <QSettings>

namespace irscope::test {
namespace {

using testing::UnorderedElementsAre;

class Layouts : public WindowTest {
protected:
    QWidget& dock(const QString& id) { return *window().findChild<QDockWidget*>(id); }
    QWidget& diffPane() { return *window().findChild<DiffView*>()->parentWidget(); }

    /// These settings were written by irscope 0.1.0.
    static void useReleasedSettings(const QString& name) {
        const QSettings released(IRSCOPE_SOURCE_DIR "/tests/traces/" + name, QSettings::IniFormat);
        ASSERT_TRUE(released.contains("window/layout"));
        for (const QString& key : released.allKeys())
            QSettings().setValue(key, released.value(key));
    }
};

TEST_F(Layouts, TheDiffHasTheFullHeightAnd90CharactersBesideTheOtherPanes) {
    open(example("blur.cl"));
    EXPECT_THAT(panesInSight(window()),
                UnorderedElementsAre("pipeline", "source", "assembly", "metadata", "calls"));
    EXPECT_GE(window().findChild<DiffView*>()->diffLayout().textWidth(), 90);
    EXPECT_EQ(diffPane().height(), diffPane().parentWidget()->height());

    open(example("polynomial-amdgpu.ll"));
    EXPECT_THAT(panesInSight(window()), UnorderedElementsAre("pipeline", "assembly", "metadata", "calls"));
    session().showRun(0);
    settle();
    EXPECT_TRUE(dock("source").isVisible());
}

TEST_F(Layouts, EachShowsItsPanesAndTheLastOneStays) {
    open(example("polynomial-amdgpu.ll"));
    toggle("layout-diff");
    EXPECT_THAT(panesInSight(window()), UnorderedElementsAre("pipeline"));
    toggle("show-log");
    EXPECT_THAT(panesInSight(window()), UnorderedElementsAre("pipeline", "log"));
    toggle("layout-metadata");
    EXPECT_THAT(panesInSight(window()), UnorderedElementsAre("pipeline", "metadata", "calls"));
    toggle("layout-test");
    EXPECT_THAT(panesInSight(window()), UnorderedElementsAre("pipeline", "checks"));
    toggle("layout-cfg");
    EXPECT_THAT(panesInSight(window()), UnorderedElementsAre("pipeline", "cfg"));
    EXPECT_GT(dock("cfg").width(), 600);
    toggle("layout-reset");
    EXPECT_THAT(panesInSight(window()), UnorderedElementsAre("pipeline", "assembly", "metadata", "calls"));
    toggle("layout-assembly");
    window().saveSettings();
    EXPECT_THAT(panesAfterRestart(), UnorderedElementsAre("pipeline", "assembly"));
}

TEST_F(Layouts, TheDrawerHoldsOneToolUnderTheDiffUntilEscape) {
    open(example("polynomial-amdgpu.ll"));
    const int height = diffPane().height();
    toggle("toggle-profile");
    toggle("show-log");
    EXPECT_THAT(panesInSight(window()),
                UnorderedElementsAre("pipeline", "assembly", "metadata", "calls", "log"));
    EXPECT_EQ(dock("log").x(), diffPane().x());
    EXPECT_EQ(dock("log").width(), diffPane().width());
    EXPECT_GT(dock("log").height(), 200);

    press(Qt::CTRL | Qt::Key_F);
    press(Qt::Key_Escape); // closes only the search
    EXPECT_TRUE(dock("log").isVisible());
    press(Qt::Key_Escape);
    EXPECT_FALSE(dock("log").isVisible());
    EXPECT_EQ(diffPane().height(), height);
}

TEST_F(Layouts, OneKeyLetsAnyPaneFillTheWindowAndBringsTheOthersBack) {
    open(example("polynomial-amdgpu.ll"));
    const QRect before = dock("metadata").geometry();
    const QSize room = diffPane().parentWidget()->size();
    toggle("show-metadata");
    press(Qt::Key_F11);
    EXPECT_GT(dock("metadata").width(), room.width() - 10);
    EXPECT_GT(dock("metadata").height(), room.height() - 10);
    window().saveSettings();
    EXPECT_THAT(panesAfterRestart(), testing::Contains("pipeline"));

    window().activateWindow();
    ASSERT_TRUE(QTest::qWaitForWindowActive(&window()));
    toggle("show-diff");
    press(Qt::Key_F11);
    EXPECT_EQ(diffPane().size(), room);
    press(Qt::Key_F11);
    // Qt shares out a column's height anew, and may round it the other way.
    const QRect after = dock("metadata").geometry();
    EXPECT_LE((after.topLeft() - before.topLeft()).manhattanLength(), 1);
    EXPECT_EQ(after.bottomRight(), before.bottomRight());
}

TEST_F(Layouts, ATestGivesItsRoomToTheChecksOnlyWhileItIsShown) {
    open(testInput("ordered_compare.ll"));
    EXPECT_THAT(panesInSight(window()), UnorderedElementsAre("pipeline", "checks"));
    window().saveSettings();
    EXPECT_THAT(panesAfterRestart(), UnorderedElementsAre("pipeline", "assembly", "metadata", "calls"));
    open(example("polynomial-amdgpu.ll"));
    EXPECT_THAT(panesInSight(window()), UnorderedElementsAre("pipeline", "assembly", "metadata", "calls"));
}

TEST_F(Layouts, OneThatTheLastReleaseSavedLoadsUnlessTheUserNeverChangedIt) {
    const auto areaOfMetadata = [] {
        MainWindow again;
        again.show();
        again.open(example("polynomial-amdgpu.ll"));
        settle();
        auto* metadata = again.findChild<QDockWidget*>("metadata");
        return qobject_cast<QMainWindow*>(metadata->parent())->dockWidgetArea(metadata);
    };
    useReleasedSettings("v1-first-layout.conf");
    EXPECT_EQ(areaOfMetadata(), Qt::RightDockWidgetArea);
    useReleasedSettings("v1-wider-pipeline.conf");
    EXPECT_EQ(areaOfMetadata(), Qt::BottomDockWidgetArea);
    useReleasedSettings("v1-assembly-layout.conf");
    EXPECT_THAT(panesAfterRestart(), UnorderedElementsAre("pipeline", "assembly", "history"));
}

} // namespace
} // namespace irscope::test

// Several runs in one window: their tabs, saving them and closing them.
#include "core/replay/Replay.h"
#include "tests/views/WindowFixture.h"

#include <QComboBox>
#include <QDir>
#include <QSignalSpy>
#include <QTabBar>

namespace irscope::test {
namespace {

using testing::HasSubstr;
using testing::Not;

using Runs = WindowTest;

TEST_F(Runs, TabsSayHowTheirRunsDiffer) {
    const std::string module = readFile(example("polynomial-amdgpu.ll"));
    const QString file = write("k.ll", module);
    open(file);
    open(file, {.optLevel = 2});
    open(file, {.skips = {"inline"}});
    write("k.ll", module + "; edited\n");
    open(file);
    open(example("stencil-nvptx.ll"));
    QStringList tabs;
    for (int tab = 0; tab < find<QTabBar>("Runs").count(); ++tab)
        tabs << find<QTabBar>("Runs").tabText(tab);
    EXPECT_THAT(tabs, testing::ElementsAre("1: k.ll · -O3", "2: k.ll · -O2", "3: k.ll · -O3 · without inline",
                                           "4: k.ll · edit 1 · -O3", "5: stencil-nvptx.ll"));
}

TEST_F(Runs, AFailureOnAGuessedDeviceNamesOneThatWorks) {
    open(testInput("nvptx_matrix_store.ll"));
    EXPECT_THAT(notices(),
                testing::AllOf(HasSubstr("irscope guessed nvptx:sm_80"), HasSubstr("nvptx:sm_90")));
}

TEST_F(Runs, TheListOfTargetsStandsAtThatOfTheRun) {
    open(example("polynomial-amdgpu.ll"));
    const auto& targets = find<QComboBox>("Target");
    EXPECT_EQ(targets.currentText(), "");
    EXPECT_EQ(targets.itemText(targets.currentIndex()), "amdgpu:gfx1100");
}

TEST_F(Runs, ANewRunKeepsItsPathThoughTheTabChangesWhileItStarts) {
    open(example("polynomial-amdgpu.ll"));
    open(example("stencil-nvptx.ll"));
    session().open(example("saturate-spirv.ll"));
    session().showRun(0);
    settle();
    EXPECT_EQ(session().inputPath(), example("saturate-spirv.ll"));

    const QSignalSpy replaced(&session(), &Session::runReplaced);
    session().closeRun(0);
    EXPECT_EQ(replaced.count(), 0);
    EXPECT_EQ(session().runs().at(session().currentRun()).inputPath, example("saturate-spirv.ll"));
}

TEST_F(Runs, AnUnsavedRunIsNotDroppedWithoutAQuestion) {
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

TEST_F(Runs, CancellingASaveLeavesOutOnlyTheReplays) {
    open(example("polynomial-amdgpu.ll"));
    session().save(path("quick.irscope"));
    toggle("cancel");
    const Trace quick = must(Trace::open(path("quick.irscope")));
    EXPECT_EQ(quick.timeline().stepCount(), timeline().stepCount());
    EXPECT_TRUE(AssemblyLinks().isFetchableIn(quick));

    session().save(path("whole.irscope"));
    settle();
    EXPECT_FALSE(AssemblyLinks().isFetchableIn(must(Trace::open(path("whole.irscope")))));
}

TEST_F(Runs, ClosedRunsLeaveNoDescriptorAndNoFile) {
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

// What the window remembers from one start to the next.
#include "core/job/Examples.h"
#include "tests/views/WindowFixture.h"
#include "views/start/RecentFiles.h"
#include "views/theme/Theme.h"

#include <QSettings>

#include <random>

namespace irscope::test {
namespace {

using testing::HasSubstr;

using Settings = WindowTest;

TEST_F(Settings, AllCodeGrowsTogetherAndStaysSo) {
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

TEST_F(Settings, RecentFilesAreTheUsersOwnThatStillExistTheLatestFirst) {
    for (const char* name : {"first.ll", "gone.ll", "second.ll"})
        open(write(name, "define void @f() { ret void }"));
    open(bundledExamples().back().path);
    QFile::remove(path("gone.ll"));
    EXPECT_THAT(recentFiles(), testing::ElementsAre(path("second.ll"), path("first.ll")));
}

TEST_F(Settings, DamagedSettingsNeverStopAStart) {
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

} // namespace
} // namespace irscope::test

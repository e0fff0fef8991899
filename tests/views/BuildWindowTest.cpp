// The user's build in the window: a pasted command, a database, and the self-check.
#include "tests/views/PanesFixture.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QDir>
#include <QToolButton>

namespace irscope::test {
namespace {

using testing::HasSubstr;

QString buildCommand() {
    return "clang++-22 -x hip -nogpuinc -nogpulib -O3 --offload-arch=gfx90a -DN=4660 -c k.hip";
}

class BuildWindow : public PanesTest {
protected:
    void writeSource() const {
        write("k.hip", "extern \"C\" __attribute__((global)) void k(int* p) {\n    p[0] = p[1] * N;\n}\n");
    }
    QString verdict() { return find<QToolButton>("Self-check").text(); }
};

TEST_F(BuildWindow, APastedCommandOpensChecksItselfAndCanBeEdited) {
    writeSource();
    QApplication::clipboard()->setText("$ cd " + path(".") + " && ccache " + buildCommand() + '\n');
    press(Qt::CTRL | Qt::SHIFT | Qt::Key_V);
    EXPECT_THAT(textOf("Assembly"), HasSubstr("0x1234"));
    EXPECT_EQ(verdict(), "same instructions as your command");

    clickOn(find<CodeView>("Source"), "p[0] =");
    EXPECT_THAT(litIn("Assembly"), HasSubstr("0x1234"));
    press(Qt::Key_End);
    type(" p[2] = N + 1;");
    press(Qt::CTRL | Qt::Key_S);
    EXPECT_THAT(textOf("Assembly"), HasSubstr("0x1235"));
    EXPECT_THAT(notices(), HasSubstr("After the edit"));
    EXPECT_EQ(verdict(), "same instructions as your command");
}

TEST(PastedCommand, HasItsHomeFolderSpelledOut) {
    const CompileCommand command = must(CompileCommand::parse("cd ~/build && ~/clang -c ~k.hip a~/b", "/"));
    EXPECT_EQ(command.directory, QDir::homePath() + "/build");
    EXPECT_EQ(command.words, QStringList({QDir::homePath() + "/clang", "-c", "~k.hip", "a~/b"}));
}

TEST_F(BuildWindow, OffersTheCommandsLevelForSizeBesideTheOthers) {
    writeSource();
    QApplication::clipboard()->setText("cd " + path(".") + " && " + buildCommand() + " -Oz");
    press(Qt::CTRL | Qt::SHIFT | Qt::Key_V);
    auto& level = find<QComboBox>("Optimisation level");
    press(Qt::Key_F5);
    EXPECT_EQ(level.currentText(), "-Oz");
    level.setCurrentText("-O2");
    press(Qt::Key_F5);
    EXPECT_EQ(session().trace().value().job().level(), "O2");
    EXPECT_EQ(verdict(), "same instructions as your command with -O2");
}

TEST_F(BuildWindow, TheCommandOfADatabaseIsShownBeforeItRuns) {
    writeSource();
    write("build/compile_commands.json",
          toBytes(QString(R"([{"directory": "..", "file": "k.hip", "command": "%1"}])").arg(buildCommand())));
    const auto openSource = [this] { open(path("k.hip")); };
    EXPECT_THAT(toBytes(answering(QMessageBox::Cancel, openSource)), HasSubstr("-DN=4660"));
    EXPECT_FALSE(session().trace());
    answering(QMessageBox::Yes, openSource);
    EXPECT_THAT(textOf("Assembly"), HasSubstr("0x1234"));
}

} // namespace
} // namespace irscope::test

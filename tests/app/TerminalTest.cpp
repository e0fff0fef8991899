// Help, completion, colour and pipes. These need no compiler.
#include "tests/support/Fixtures.h"

#include <QCoreApplication>
#include <QRegularExpression>

namespace irscope::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class Terminal : public WithFiles {
protected:
    void SetUp() override {
        write("t", readFile(IRSCOPE_SOURCE_DIR "/tests/traces/v1-amdgpu.irscope"));
        QFile::link(QCoreApplication::applicationDirPath() + "/irscope", path("irscope"));
    }

    std::string output(const QStringList& arguments) const { return execute(path("irscope"), arguments).out; }

    QStringList completions(const QStringList& words) const {
        return toQString(output(QStringList{"--complete"} + words)).split(u'\n', Qt::SkipEmptyParts);
    }
};

TEST_F(Terminal, EachCommandHasAnExampleAndAllItsOptionsInTheManPageAndInCompletion) {
    const QString manPage = toQString(output({"--man-page"})).replace(R"(\-)", "-");
    const QStringList commands = completions({""});
    ASSERT_THAT(commands, Contains("repro"));
    for (const QString& command : commands) {
        const std::string help = output({command, "--help"});
        EXPECT_THAT(help, HasSubstr("Example:\n  irscope " + command.toStdString()));
        const QStringList options = completions({command, "-"});
        for (const auto& option :
             QRegularExpression(R"(\n  (?:-\w,)?(--[\w-]+))").globalMatch(toQString(help))) {
            EXPECT_THAT(options, Contains(option.captured(1)));
            EXPECT_TRUE(manPage.contains(option.captured(1))) << option.captured(1).toStdString();
        }
    }
}

TEST_F(Terminal, CompletesWhatATraceHolds) {
    EXPECT_THAT(completions({"st"}), ElementsAre("steps"));
    EXPECT_THAT(completions({"diff", "--raw", "t", "sro"}), ElementsAre("sroa"));
    EXPECT_THAT(completions({"diff", "t", "last", "--function", "poly"}), ElementsAre("polynomial"));
    EXPECT_THAT(completions({"history", "t", "last", "poly"}), ElementsAre("polynomial"));
    EXPECT_THAT(completions({"diff", ""}), IsEmpty());
    EXPECT_THAT(completions({"diff", "missing", "sro"}), IsEmpty());
}

TEST_F(Terminal, ColourIsOnlyForATerminalThatWantsIt) {
    const auto onTerminal = [&](const QString& variables) {
        return shell("env -u NO_COLOR " + variables +
                     " script -qec './irscope diff t 182' /dev/null </dev/null")
            .out;
    };
    EXPECT_THAT(onTerminal("TERM=xterm"), HasSubstr("\033[31m-"));
    for (const std::string& plain :
         {onTerminal("TERM=xterm NO_COLOR=1"), onTerminal("TERM=dumb"), output({"diff", "t", "182"})}) {
        EXPECT_THAT(plain, HasSubstr("@@"));
        EXPECT_THAT(plain, Not(HasSubstr("\033")));
    }
}

TEST_F(Terminal, AClosedPipeIsNoError) {
    for (const QString setUp : {"", "trap '' PIPE; "}) {
        const Finished run = shell(setUp + "./irscope steps t --json | head -c 1");
        EXPECT_EQ(run.out, "[");
        EXPECT_EQ(run.err, "");
    }
    EXPECT_THAT(shell("./irscope steps t >/dev/full").err, HasSubstr("cannot write the output"));
}

} // namespace
} // namespace irscope::test

#include "core/job/CompileCommand.h"

#include "core/job/Cleaning.h"
#include "core/support/Files.h"
#include "core/support/HomeFolder.h"
#include "core/support/Text.h"
#include "core/support/Words.h"

#include <QDir>
#include <QRegularExpression>

namespace irscope {
namespace {

constexpr int kMaxResponseFiles = 256;

bool isLauncher(const QString& word) {
    return QStringList{"env", "ccache", "sccache", "buildcache", "distcc", "icecc", "time", "nice"}.contains(
        QFileInfo(word).fileName());
}

} // namespace

qsizetype CompileCommand::indexOfProgram() const {
    static const QRegularExpression assignment(R"(\A[A-Za-z_]\w*=)");
    return std::ranges::find_if(words, [](const QString& word) { return !word.contains(assignment); }) -
           words.begin();
}

QString CompileCommand::toString() const {
    return "cd " + shellQuoted(directory) + " && " + (environment().empty() ? "" : "env ") +
           shellQuoted(words);
}

Result<CompileCommand> CompileCommand::spelledOut() const {
    CompileCommand plain = *this;
    while (isLauncher(plain.program()))
        plain.words.removeAt(plain.indexOfProgram());
    if (plain.program().isEmpty())
        return fail("the command names no compiler", "Give it whole, as in `clang++ -x hip -c k.hip`.");

    for (qsizetype at = plain.indexOfProgram() + 1, files = 0; at < plain.words.size();) {
        if (!plain.words[at].startsWith(u'@')) {
            ++at;
            continue;
        }
        const QString path = QDir(directory).filePath(plain.words[at].mid(1));
        if (!QFileInfo(path).isFile())
            return fail("the response file " + path + " is missing",
                        "Configure or run the build once, to make it.");
        QStringList notes;
        const std::optional<QStringList> held = splitShellWords(toQString(decoded(contentOf(path), notes)));
        if (!held || ++files > kMaxResponseFiles)
            return fail("the response file " + path + (held ? " names itself" : " leaves a quote open"),
                        "Correct it.");
        plain.words = plain.words.first(at) + *held + plain.words.mid(at + 1);
    }
    return plain;
}

Result<CompileCommand> CompileCommand::parse(const QString& text, const QString& directory) {
    static const QRegularExpression prompt(R"(\A\s*(\$|\[\d+/\d+\])\s)");
    const std::optional<QStringList> words = splitShellWords(QString(text).remove(u'\r').remove(prompt));
    if (!words)
        return fail("the command leaves a quote open", "Close it.");
    CompileCommand command{.words = withHomeFolder(*words), .directory = directory};
    if (words->value(0) == "cd" && words->value(2) == "&&")
        command = {.words = command.words.mid(3), .directory = QDir(directory).filePath(command.words[1])};
    for (const char* shellsOwn : {"&&", "||", ";", "|", ">", "2>", "2>&1"})
        command.words = command.words.mid(0, command.words.indexOf(shellsOwn));
    return command;
}

bool looksLikeCommand(const QString& text) {
    static const QRegularExpression compiler(R"((clang(\+\+)?(-[\d.]+)?|hipcc|nvcc)\z)");
    const QString line = QString(text).remove(u'\r').remove("\\\n").trimmed();
    Result<CompileCommand> command = line.contains(u'\n') ? fail("") : CompileCommand::parse(line, {});
    if (command)
        command->words.removeIf(isLauncher);
    return command && command->program().contains(compiler) && !command->arguments().empty();
}

} // namespace irscope

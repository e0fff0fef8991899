#include "core/lit/Runner.h"

#include "core/engines/Events.h"
#include "core/support/Files.h"
#include "core/support/Postmortem.h"
#include "core/support/ScratchFolder.h"
#include "core/support/Text.h"

#include <QCoreApplication>
#include <QDir>
#include <QRegularExpression>
#include <QStandardPaths>

namespace irscope::lit {
namespace {

using State = LineResult::State;

/// Standard input, output and error, as files.
using Streams = std::array<QString, 3>;

class Runner {
public:
    Runner(const Test& test, std::stop_token stop) : test_(test), stop_(std::move(stop)) {}

    Result<> prepare() {
        TRY(folder_.check());
        return saveFile(folder_.filePath(test_.fileName), test_.input.bytes);
    }

    Result<LineResult> run(const Test::Line& line) {
        if (line.disabled)
            return LineResult{.state = State::Skipped,
                              .reason = QString("its tool does not exist on LLVM %1").arg(test_.llvm)};
        if (line.refusal)
            return unsupported(line, toSentences(*line.refusal));
        // Only the compilers and FileCheck come with every installation.
        for (const Pipe& pipe : line.pipes)
            for (const Command& command : pipe.commands)
                if (const Result<QStringList> tool = findTool(command.program, *test_.engine);
                    !tool && !QStringList{"opt", "llc", kFileCheck}.contains(command.program))
                    return unsupported(line, toSentences(tool.error()));
        result_ = {};
        hasIgcOptFailed_ = false;
        terminal_ = newFile();
        for (const Pipe& pipe : line.pipes)
            if (pipe.runsAfter != (result_.reason.isEmpty() ? Pipe::After::Failure : Pipe::After::Success))
                result_.reason = TRY(run(pipe));
        result_.state = result_.reason.isEmpty() ? State::Passed : State::Failed;
        result_.messages = readOutputFrom(terminal_, 0);
        if (QString obstacle = TRY(obstacleOf(line)); !obstacle.isEmpty())
            return unsupported(line, std::move(obstacle));
        return std::move(result_);
    }

    /// Runs what comes before the command and could have made its input.
    Result<std::string> inputOf(const Command& command, const QString& file) {
        awaited_ = &command;
        for (const Test::Line& line : test_.lines) {
            const bool hasIt = std::ranges::any_of(line.pipes, [&](const Pipe& pipe) {
                return std::ranges::any_of(pipe.commands,
                                           [&](const Command& each) { return &each == &command; });
            });
            if (hasIt || !temporaryFilesIn(line).empty())
                TRY(run(line));
            if (hasIt)
                break;
        }
        return contentOf(file.isEmpty() ? awaitedInput_.value_or(QString())
                                        : folderOf(command).absoluteFilePath(file));
    }

private:
    QDir folderOf(const Command& command) const { return folder_.filePath(command.directory); }

    /// Such as `%t` and `%t.s`.
    static QStringList temporaryFilesIn(const Test::Line& line) {
        static const QRegularExpression file(R"(%/?[tT][\w./-]*)");
        QStringList files;
        for (const QRegularExpressionMatch& match : file.globalMatch(line.command))
            files << match.captured();
        return files;
    }

    LineResult unsupported(const Test::Line& line, QString reason) {
        for (const QString& file : temporaryFilesIn(line))
            unwritten_.insert(file, line.line);
        return {.state = State::Unsupported, .reason = std::move(reason)};
    }

    /// Why what came of a line says nothing about the test; empty if it does.
    Result<QString> obstacleOf(const Test::Line& line) const {
        const bool hasFailed = result_.state == State::Failed;
        for (const QString& file : hasFailed ? temporaryFilesIn(line) : QStringList())
            if (unwritten_.contains(file))
                return QString("it needs %1 from the RUN at line %2, which is unsupported")
                    .arg(file)
                    .arg(unwritten_[file]);
        if (!hasFailed && !hasIgcOptFailed_)
            return QString();
        for (const Pipe& pipe : line.pipes)
            for (const Command& command : pipe.commands)
                if (command.program == kIgcOpt)
                    if (QString lack = TRY(test_.standInFor(toOptCommand(command))
                                               .whatItLacks(toOptCommand(command), test_.input, stop_));
                        !lack.isEmpty())
                        return lack;
        return QString();
    }

    /// Names that start with a dot are free: a test's own never does.
    QString newFile() {
        QFile file(folder_.filePath(QString(".stream-%1").arg(++files_)));
        file.open(QFile::WriteOnly);
        return file.fileName();
    }

    /// The commands run one after another. Returns why the first of them failed, if any did.
    Result<QString> run(const Pipe& pipe) {
        QString failure;
        QString input;
        for (const Command& command : pipe.commands) {
            const QString output = &command == &pipe.commands.back() ? terminal_ : newFile();
            const QString own = TRY(run(command, {input, output, terminal_}));
            failure = failure.isEmpty() ? own : failure;
            input = output;
        }
        return failure;
    }

    /// Returns what went wrong, if anything.
    QString redirect(const Command& command, Streams& streams) const {
        for (const Redirection& redirection : command.redirections) {
            QString& stream = streams[redirection.descriptor];
            if (redirection.kind == Redirection::Kind::Duplicate) {
                stream = streams[redirection.target.toInt()];
                continue;
            }
            QFile file(folderOf(command).absoluteFilePath(redirection.target));
            if (!file.open(redirection.kind == Redirection::Kind::Read    ? QFile::ReadOnly
                           : redirection.kind == Redirection::Kind::Write ? QFile::WriteOnly
                                                                          : QFile::Append))
                return "cannot open " + redirection.target + ": " + file.errorString();
            stream = file.fileName();
        }
        return {};
    }

    Result<QStringList> programFor(const Command& command) {
        const OptStandIn* standIn =
            command.program == kIgcOpt ? &test_.standInFor(toOptCommand(command)) : nullptr;
        const QString tool =
            standIn != nullptr ? standIn->description() : describeTool(command.program, *test_.engine);
        if (!result_.tools.contains(tool))
            result_.tools += (result_.tools.isEmpty() ? "" : ", ") + tool;
        if (standIn == nullptr)
            return findTool(command.program, *test_.engine);
        const QString found =
            QStandardPaths::findExecutable(standIn->program(), {QCoreApplication::applicationDirPath()});
        if (found.isEmpty())
            return fail(standIn->program() + " is not installed",
                        "`irscope doctor` says what its engine needs.");
        return QStringList{found};
    }

    Result<QString> run(const Command& command, Streams streams) {
        if (awaitedInput_)
            return QString();
        if (QString failure = redirect(command, streams); !failure.isEmpty())
            return failure;
        if (&command == awaited_) {
            awaitedInput_ = streams[0];
            return QString();
        }
        if (const Result<> harmless = checkHarmlessInput(command, folderOf(command).path(), streams[0]);
            !harmless)
            return toSentences(harmless.error());
        Exit exit;
        if (const QStringList program = TRY(programFor(command)); !program.empty()) {
            const Invocation invocation{
                .program = program.front(),
                .arguments = program.mid(1) + command.arguments,
                .directory = folderOf(command).path(),
                .input = streams[0],
                .output = streams[1],
                .errors = streams[2],
                .environment = {"TMPDIR=" + folder_.path(), "FILECHECK_OPTS=", "DEBUGINFOD_URLS"},
                .confinedTo = folder_.path(),
                .limits = limitsOf(test_.options, stop_)};
            exit = TRY(runProgram(invocation));
            hasIgcOptFailed_ |= command.program == kIgcOpt && !exit.succeeded();
            // Where its failure is the point, its CHECK lines have no verdicts of their own.
            if (command.program == kFileCheck && !command.negated && awaited_ == nullptr)
                TRY(annotate(invocation));
        }
        if (exit.kind == Exit::Kind::Cancelled)
            return fail("the test was cancelled");
        const bool asWanted = command.expectsCrash
                                  ? exit.kind == Exit::Kind::Crashed
                                  : exit.kind == Exit::Kind::Exited && (exit.code != 0) == command.negated;
        return asWanted ? QString()
                        : command.program + u' ' + exit.describe() +
                              (command.expectsCrash ? ", and should have crashed"
                               : command.negated    ? ", under `not`"
                                                    : "");
    }

    /// A second run, since the test may look at what the first one prints.
    Result<> annotate(Invocation fileCheck) {
        const QStringList arguments = fileCheck.arguments;
        fileCheck.arguments << annotationOptions();
        fileCheck.output = fileCheck.errors = newFile();
        TRY(runProgram(fileCheck));
        const QString named = valuesOf(arguments, "input-file").value(0, "-");
        result_.checkings.push_back(
            {.output = readOutputFrom(
                 named == "-" ? fileCheck.input : QDir(fileCheck.directory).absoluteFilePath(named), 0),
             .checks = readChecks(test_.input.bytes, test_.fileName, arguments,
                                  toQString(readOutputFrom(fileCheck.errors, 0)))});
        return {};
    }

    const Test& test_;
    std::stop_token stop_;
    ScratchFolder folder_;
    int files_ = 0;
    QString terminal_;
    LineResult result_;
    bool hasIgcOptFailed_ = false;        ///< in the line that is running, perhaps under `not`
    const Command* awaited_ = nullptr;    ///< nothing runs from this one on
    std::optional<QString> awaitedInput_; ///< its standard input, once it has been reached
    QHash<QString, int> unwritten_; ///< the files that unsupported lines name, with those lines' numbers
};

void judge(const Test& test, TestResult& result) {
    for (const State state : {State::Failed, State::Unsupported}) {
        const auto first = std::ranges::find(result.lines, state, &LineResult::state);
        if (first == result.lines.end())
            continue;
        result.reason = QString("RUN at line %1: %2")
                            .arg(test.lines[first - result.lines.begin()].line)
                            .arg(first->reason);
        result.verdict = state == State::Unsupported ? Verdict::Unsupported
                         : test.expectsFailure       ? Verdict::ExpectedlyFailed
                                                     : Verdict::Failed;
        return;
    }
    if (test.expectsFailure) {
        result.verdict = Verdict::UnexpectedlyPassed;
        result.reason = "its XFAIL line expects it to fail";
    }
}

} // namespace

const std::vector<Checking>* TestResult::checkingsFrom(std::size_t line) const {
    for (std::size_t next = line; next < lines.size() && (next == line || lines[next].tools.isEmpty());
         ++next)
        if (!lines[next].checkings.empty())
            return &lines[next].checkings;
    return nullptr;
}

QString toString(Verdict verdict) {
    return QStringList{"PASS", "FAIL", "UNSUPPORTED", "XFAIL", "XPASS"}.at(static_cast<int>(verdict));
}

QString toString(State state) {
    return QStringList{"passed", "failed", "skipped", "unsupported"}.at(static_cast<int>(state));
}

Result<std::string> inputOf(const Test& test, const Command& command, const QString& file,
                            const std::stop_token& stop) {
    Runner runner(test, stop);
    TRY(runner.prepare());
    return runner.inputOf(command, file);
}

Result<TestResult> runTest(const Test& test, const std::stop_token& stop) {
    if (!test.whyUnsupported.isEmpty())
        return TestResult{.verdict = Verdict::Unsupported, .reason = test.whyUnsupported};
    Runner runner(test, stop);
    TRY(runner.prepare());
    TestResult result;
    for (const Test::Line& line : test.lines)
        result.lines.push_back(TRY(runner.run(line)));
    judge(test, result);
    return result;
}

} // namespace irscope::lit

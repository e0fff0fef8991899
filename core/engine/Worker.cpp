#include "core/engine/Worker.h"

#include "core/Files.h"
#include "core/ScratchFolder.h"
#include "core/Text.h"
#include "core/engine/Postmortem.h"
#include "core/engine/Program.h"
#include "core/input/NearestName.h"
#include "core/protocol/Wire.h"

#include <QDeadlineTimer>
#include <QDir>
#include <QProcess>
#include <QThread>

#include <csignal>
#include <sys/prctl.h>
#include <unistd.h>

namespace irscope {
namespace {

using protocol::Status;

constexpr int kTickMs = 20;
constexpr int kBacktraceGraceMs = 1000;

std::int64_t pagesToMb(std::int64_t pages) {
    return pages * sysconf(_SC_PAGESIZE) >> 20;
}

std::int64_t residentMb(qint64 process) {
    QFile statistics(QString("/proc/%1/statm").arg(process));
    return statistics.open(QFile::ReadOnly)
               ? pagesToMb(statistics.readLine().split(' ').value(1).toLongLong())
               : 0;
}

/// IGC's variables count only where the job records them, or a replay would differ from its recording.
QProcessEnvironment environmentFor(const Conditions& conditions) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const QString& name : environment.keys().filter("IGC_"))
        if (name.startsWith("IGC_"))
            environment.remove(name);
    for (const QString& variable : conditions.environment)
        environment.insert(variable.section(u'=', 0, 0), variable.section(u'=', 1));
    return environment;
}

class Supervisor {
public:
    Supervisor(const Conditions& conditions, const Listener& listener)
        : conditions_(conditions), listener_(listener) {}
    Supervisor(const Supervisor&) = delete;
    Supervisor& operator=(const Supervisor&) = delete;
    ~Supervisor() { kill(); }

    Result<> start(const Engine& engine, protocol::Request request);
    Result<Ending> supervise();

private:
    Result<> readEvents();
    std::optional<Ending> checkLimits() const;
    Ending died() const;
    void kill();

    const Conditions& conditions_;
    const Listener& listener_;
    ScratchFolder scratch_;
    QProcess process_;
    QDeadlineTimer deadline_{std::chrono::seconds(conditions_.timeoutSeconds)};
    protocol::FrameReader frames_;
    std::uint64_t outputTaken_ = 0;
    bool done_ = false;
};

Result<> Supervisor::start(const Engine& engine, protocol::Request request) {
    if (!scratch_.isValid())
        return fail("cannot make a temporary folder: " + scratch_.errorString(),
                    "Set TMPDIR to a folder that you may write to.");
    request.scratchFolder = QFile::encodeName(scratch_.path()).toStdString();

    process_.setProgram(engine.program);
    process_.setProcessEnvironment(environmentFor(conditions_));
    process_.setWorkingDirectory(QFileInfo(conditions_.directory).isDir() ? conditions_.directory
                                                                          : scratch_.path());
    process_.setStandardErrorFile(scratch_.filePath(protocol::kOutputFile), QIODevice::Append);
    process_.setChildProcessModifier(
        [parent = getpid(), confined = conditions_.confined, scratch = request.scratchFolder] {
            setpgid(0, 0); // out of reach of the terminal's Ctrl-C, which would look like a crash
            prctl(PR_SET_PDEATHSIG, SIGKILL);
            if (getppid() != parent)
                _exit(1);
            if (confined)
                confineWrites(scratch.c_str());
        });
    process_.start();
    if (!process_.waitForStarted())
        return fail("cannot start " + engine.program + ": " + process_.errorString(),
                    "Build or install irscope again.");
    process_.write(QByteArray::fromStdString(protocol::encode(request)));
    process_.closeWriteChannel();
    return {};
}

Result<> Supervisor::readEvents() {
    const QByteArray bytes = process_.readAllStandardOutput();
    frames_.feed({bytes.constData(), static_cast<std::size_t>(bytes.size())});
    while (std::optional<protocol::Event> event = frames_.next()) {
        done_ |= std::holds_alternative<protocol::Done>(*event);
        if (const auto* finished = std::get_if<protocol::StepFinished>(&*event))
            outputTaken_ = finished->outputEnd;
        if (auto* listing = std::get_if<protocol::Listing>(&*event); listing != nullptr && listing->isInFile)
            listing->text = contentOf(scratch_.filePath(protocol::kAssemblyFile));
        TRY(listener_.onEvent(*std::move(event)));
    }
    if (frames_.damaged())
        return fail("the worker's answer makes no sense",
                    "It may belong to another version. Build or install irscope again.");
    // A worker writes once for each step. Waking up for each write would slow it down.
    if (bytes.size() < 16 << 10 && !done_)
        QThread::msleep(2);
    return {};
}

std::optional<Ending> Supervisor::checkLimits() const {
    const auto stopped = [](Status status, const QString& why) {
        return Ending{.kind = Ending::Kind::Died, .status = status, .log = {.failure = why.toStdString()}};
    };
    if (deadline_.hasExpired())
        return stopped(
            Status::Timeout,
            QString("stopped at the time limit of %1 s (--timeout)").arg(conditions_.timeoutSeconds));
    const std::int64_t limit =
        conditions_.memoryLimitMb > 0 ? conditions_.memoryLimitMb : pagesToMb(sysconf(_SC_PHYS_PAGES)) / 2;
    if (residentMb(process_.processId()) > limit)
        return stopped(Status::Crashed,
                       QString("stopped at the memory limit of %1 MB (--memory-limit)").arg(limit));
    return std::nullopt;
}

Ending Supervisor::died() const {
    const bool crashed = process_.exitStatus() == QProcess::CrashExit;
    return {.kind = Ending::Kind::Died,
            .status = crashed ? Status::Crashed : Status::Error,
            .log = {.failure =
                        crashed ? describeSignal(process_.exitCode())
                                : "the compiler called exit(" + std::to_string(process_.exitCode()) + ")"}};
}

Result<Ending> Supervisor::supervise() {
    std::optional<Ending> ending;
    while (process_.state() != QProcess::NotRunning && !ending && !done_) {
        if (conditions_.stop.stop_requested())
            return Ending{.kind = Ending::Kind::Cancelled};
        process_.waitForReadyRead(kTickMs);
        TRY(readEvents());
        TRY(listener_.onTick());
        ending = checkLimits();
    }
    if (ending && !done_ && process_.state() != QProcess::NotRunning) {
        ::kill(static_cast<pid_t>(process_.processId()), SIGABRT); // for a backtrace of where it is stuck
        process_.waitForFinished(kBacktraceGraceMs);
    }
    kill();
    TRY(readEvents());
    if (done_)
        return Ending();

    Ending death = ending.value_or(died());
    death.log.output = readOutputFrom(scratch_.filePath(protocol::kOutputFile), outputTaken_);
    death.log.backtrace = readBacktrace(scratch_.filePath(protocol::kBacktraceFile));
    return death;
}

void Supervisor::kill() {
    if (process_.state() == QProcess::NotRunning)
        return;
    ::kill(-static_cast<pid_t>(process_.processId()), SIGKILL);
    process_.kill();
    process_.waitForFinished();
}

} // namespace

Result<Ending> runWorker(const Engine& engine, protocol::Request request, const Conditions& conditions,
                         const Listener& listener) {
    Supervisor supervisor(conditions, listener);
    TRY(supervisor.start(engine, std::move(request)));
    return supervisor.supervise();
}

Error toError(const protocol::Rejected& rejection, const Input& input) {
    Error error{.cause = toQString(rejection.cause), .remedy = toQString(rejection.remedy)};
    if (!rejection.unknownName.empty()) {
        QStringList valid;
        for (const std::string& name : rejection.validNames)
            valid << toQString(name);
        error.remedy = (didYouMean(toQString(rejection.unknownName), valid) + u' ' + error.remedy).trimmed();
    }
    if (rejection.file.empty())
        return error;

    Place& place = error.place.emplace(
        input.place(static_cast<int>(rejection.line), static_cast<int>(rejection.column)));
    if (toQString(rejection.file) != input.fileName()) {
        const auto header = std::ranges::find_if(input.headers, [&](const protocol::File& file) {
            return file.name == rejection.file || rejection.file.ends_with('/' + file.name);
        });
        place.file = toQString(header != input.headers.end() ? header->name : rejection.file);
        place.text = header != input.headers.end() ? header->bytes : "";
    }
    return error;
}

Error toError(const Ending& death) {
    const QString output = toQString(death.log.output).trimmed();
    return {.cause = "the worker ended early: " + toQString(death.log.failure) +
                     (output.isEmpty() ? "" : u'\n' + output),
            .remedy = "If the input is sound, `irscope doctor` shows whether the engine works."};
}

} // namespace irscope

#include "core/support/Program.h"

#include "core/support/Files.h"
#include "core/support/Postmortem.h"
#include "core/support/ScratchFolder.h"
#include "core/support/Text.h"

#include <QDeadlineTimer>
#include <QDir>
#include <QFileInfo>
#include <QProcess>

#include <QCoreApplication>
#include <QStandardPaths>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace irscope {
namespace {

constexpr int kTickMs = 20;
constexpr int kGroupScanMs = 250;
constexpr int kBacktraceGraceMs = 1000;
constexpr off_t kRoomForErrors = 8 << 10;

std::int64_t pagesToMb(std::int64_t pages) {
    return pages * sysconf(_SC_PAGESIZE) >> 20;
}

std::int64_t residentMb(pid_t process) {
    const std::string statistics = contentOf(QString("/proc/%1/statm").arg(process));
    return pagesToMb(toQString(statistics).section(u' ', 1, 1).toLongLong());
}

std::vector<pid_t> membersOf(pid_t group) {
    std::vector<pid_t> members;
    for (const QString& process : QDir("/proc").entryList({"[0-9]*"}, QDir::Dirs, QDir::Unsorted))
        if (getpgid(process.toInt()) == group)
            members.push_back(process.toInt());
    return members;
}

void allow(long rules, const char* path, std::uint64_t access) {
    const landlock_path_beneath_attr rule{.allowed_access = access,
                                          .parent_fd = open(path, O_PATH | O_CLOEXEC)};
    syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
}

/// For a child between fork and exec: from now on it can write only below this folder.
void confineWrites(const char* folder) {
    constexpr std::uint64_t kWriting = LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR |
                                       LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_MAKE_DIR |
                                       LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_MAKE_SYM;
    const landlock_ruleset_attr handled{.handled_access_fs = kWriting};
    const long rules = syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    if (rules < 0)
        return;
    allow(rules, folder, kWriting);
    allow(rules, "/dev/null", LANDLOCK_ACCESS_FS_WRITE_FILE);
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    syscall(SYS_landlock_restrict_self, rules, 0);
}

QProcessEnvironment environmentWith(const QStringList& variables) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const QString& variable : variables) {
        if (variable.contains(u'='))
            environment.insert(variable.section(u'=', 0, 0), variable.section(u'=', 1));
        else
            environment.remove(variable);
    }
    return environment;
}

/// A program that fills the disk often removes its output again. Only its message then tells of the cause,
/// so that needs room of its own.
void reserveRoomIn(const QString& file) {
    if (QFile errors(file); !file.isEmpty() && errors.open(QFile::Append))
        fallocate(errors.handle(), FALLOC_FL_KEEP_SIZE, errors.size(), kRoomForErrors);
}

class Child {
public:
    explicit Child(const Invocation& invocation) : invocation_(invocation) {}
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    ~Child() { kill(); }

    Result<> start() {
        connectStreams();
        process_.setProcessEnvironment(environmentWith(invocation_.environment));
        process_.setChildProcessModifier(
            [parent = getpid(), ownsTerminal = invocation_.ownsTerminal, inherited = invocation_.inherited,
             directory = toBytes(invocation_.directory), confinedTo = toBytes(invocation_.confinedTo)] {
                if (!ownsTerminal)
                    setpgid(0, 0); // out of reach of the terminal's Ctrl-C, which would look like a crash
                prctl(PR_SET_PDEATHSIG, SIGKILL);
                if (getppid() != parent || (!directory.empty() && chdir(directory.c_str()) != 0))
                    _exit(1);
                if (inherited >= 0)
                    fcntl(inherited, F_SETFD, 0);
                const rlimit noCoreFiles{};
                setrlimit(RLIMIT_CORE, &noCoreFiles);
                if (!confinedTo.empty())
                    confineWrites(confinedTo.c_str());
            });
        process_.start(invocation_.program, invocation_.arguments);
        if (!process_.waitForStarted())
            return fail("cannot start " + invocation_.program + ": " + process_.errorString(),
                        "Check that it is installed, and that its files can be opened.");
        id_ = static_cast<pid_t>(process_.processId());
        if (!invocation_.inputBytes.empty()) {
            process_.write(QByteArray::fromStdString(invocation_.inputBytes));
            process_.closeWriteChannel();
        }
        return {};
    }

    Result<Exit> supervise() {
        std::optional<Exit> stopped;
        while (isRunning() && !stopped) {
            if (invocation_.limits.stop.stop_requested())
                return Exit{.kind = Exit::Kind::Cancelled};
            if (!invocation_.onOutput)
                process_.waitForFinished(kTickMs);
            else if (!process_.waitForReadyRead(kTickMs))
                process_.waitForFinished(1); // it may have closed its output, and live on
            if (!TRY(passOutputOn()))
                return Exit();
            if (invocation_.onTick)
                TRY(invocation_.onTick());
            stopped = isRunning() ? checkLimits() : std::nullopt;
        }
        if (stopped && invocation_.abortsAtLimit) {
            ::kill(id_, SIGABRT);
            process_.waitForFinished(kBacktraceGraceMs);
        }
        kill();
        if (!TRY(passOutputOn()))
            return Exit();
        const bool crashed = process_.exitStatus() == QProcess::CrashExit;
        return stopped.value_or(
            Exit{.kind = crashed ? Exit::Kind::Crashed : Exit::Kind::Exited, .code = process_.exitCode()});
    }

private:
    bool isRunning() const { return process_.state() != QProcess::NotRunning; }

    void connectStreams() {
        if (invocation_.ownsTerminal) {
            process_.setProcessChannelMode(QProcess::ForwardedChannels);
            process_.setInputChannelMode(QProcess::ForwardedInputChannel);
            return;
        }
        const auto orNothing = [](const QString& file) {
            return file.isEmpty() ? QProcess::nullDevice() : file;
        };
        if (invocation_.inputBytes.empty())
            process_.setStandardInputFile(orNothing(invocation_.input));
        // A program may go back to mend what it has written, as LLVM does with an ELF header.
        const bool hasOutputToItself =
            invocation_.output != invocation_.errors && QFileInfo(invocation_.output).size() == 0;
        if (!invocation_.onOutput)
            process_.setStandardOutputFile(orNothing(invocation_.output),
                                           hasOutputToItself ? QIODevice::Truncate : QIODevice::Append);
        reserveRoomIn(invocation_.errors);
        process_.setStandardErrorFile(orNothing(invocation_.errors), QIODevice::Append);
    }

    /// Whether more is wanted.
    Result<bool> passOutputOn() {
        if (!invocation_.onOutput)
            return true;
        const QByteArray bytes = process_.readAllStandardOutput();
        return invocation_.onOutput({bytes.constData(), static_cast<std::size_t>(bytes.size())});
    }

    std::optional<Exit> checkLimits() {
        const Limits& limits = invocation_.limits;
        if (deadline_.hasExpired())
            return Exit{.kind = Exit::Kind::TimedOut,
                        .code =
                            static_cast<int>(std::chrono::ceil<std::chrono::seconds>(limits.time).count())};
        if (nextGroupScan_.hasExpired()) {
            group_ = membersOf(id_);
            nextGroupScan_.setRemainingTime(kGroupScanMs);
        }
        const std::int64_t limit =
            limits.memoryMb > 0 ? limits.memoryMb : pagesToMb(sysconf(_SC_PHYS_PAGES)) / 2;
        const auto exceeds = [&](pid_t process) { return residentMb(process) > limit; };
        if (group_.empty() ? exceeds(id_) : std::ranges::any_of(group_, exceeds))
            return Exit{.kind = Exit::Kind::OutOfMemory, .code = static_cast<int>(limit)};
        return std::nullopt;
    }

    /// The group may have members left after the program itself has ended.
    void kill() {
        if (const pid_t group = std::exchange(id_, 0); group > 0 && !invocation_.ownsTerminal)
            ::kill(-group, SIGKILL);
        if (!isRunning())
            return;
        process_.kill();
        process_.waitForFinished();
    }

    const Invocation& invocation_;
    QProcess process_;
    pid_t id_ = 0;
    std::vector<pid_t> group_;
    QDeadlineTimer deadline_{invocation_.limits.time.count() > 0 ? invocation_.limits.time.count() : -1};
    QDeadlineTimer nextGroupScan_{kGroupScanMs};
};

} // namespace

QString Exit::describe() const {
    switch (kind) {
    case Kind::Exited: return QString("exited with status %1").arg(code);
    case Kind::Crashed: return toQString(describeSignal(code));
    case Kind::TimedOut: return QString("stopped at the time limit of %1 s (--timeout)").arg(code);
    case Kind::OutOfMemory: return QString("stopped at the memory limit of %1 MB (--memory-limit)").arg(code);
    case Kind::Cancelled: return "was cancelled";
    }
    return {};
}

Result<Exit> runProgram(const Invocation& invocation) {
    Child child(invocation);
    TRY(child.start());
    const Exit exit = TRY(child.supervise());
    // Some programs do not notice that a write has failed, so their success proves nothing.
    if (!exit.wasStopped() && !invocation.errors.isEmpty() &&
        (isTemporaryFolderFull() ||
         (!exit.succeeded() && contains(readOutputFrom(invocation.errors, 0), strerrordesc_np(ENOSPC)))))
        return temporaryFolderIsFull();
    return exit;
}

Result<Captured> captureProgram(Invocation invocation) {
    const ScratchFolder folder;
    TRY(folder.check());
    Captured captured;
    invocation.errors = folder.filePath("errors");
    invocation.onOutput = [&](std::string_view bytes) {
        captured.output += bytes;
        return true;
    };
    captured.exit = TRY(runProgram(invocation));
    captured.errors = readOutputFrom(invocation.errors, 0);
    return captured;
}

QString findOwnProgram(const QString& name) {
    const QString own = QCoreApplication::applicationDirPath();
    return QStandardPaths::findExecutable(name, {own, own + "/../libexec/irscope"});
}

} // namespace irscope

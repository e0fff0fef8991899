#include "core/engine/Program.h"

#include "core/Text.h"
#include "core/engine/Postmortem.h"

#include <QDeadlineTimer>
#include <QFile>
#include <QProcess>

#include <csignal>
#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace irscope {
namespace {

constexpr int kTickMs = 50;

void allow(long rules, const char* path, std::uint64_t access) {
    const landlock_path_beneath_attr rule{.allowed_access = access,
                                          .parent_fd = open(path, O_PATH | O_CLOEXEC)};
    syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
}

} // namespace

QString Exit::describe() const {
    switch (kind) {
    case Kind::Exited: return QString("exited with status %1").arg(code);
    case Kind::Crashed: return toQString(describeSignal(code));
    case Kind::TimedOut: return "was stopped at the time limit";
    case Kind::Cancelled: return "was cancelled";
    }
    return {};
}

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

Result<Exit> runProgram(const Invocation& invocation) {
    const auto orNothing = [](const QString& file) { return file.isEmpty() ? QProcess::nullDevice() : file; };
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const QString& variable : invocation.environment)
        environment.insert(variable.section(u'=', 0, 0), variable.section(u'=', 1));

    QProcess process;
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(invocation.directory);
    process.setStandardInputFile(orNothing(invocation.input));
    process.setStandardOutputFile(orNothing(invocation.output), QIODevice::Append);
    process.setStandardErrorFile(orNothing(invocation.errors), QIODevice::Append);
    process.setChildProcessModifier(
        [confined = invocation.confined, folder = QFile::encodeName(invocation.directory)] {
            setpgid(0, 0);
            prctl(PR_SET_PDEATHSIG, SIGKILL);
            const rlimit noCoreFiles{};
            setrlimit(RLIMIT_CORE, &noCoreFiles);
            if (confined)
                confineWrites(folder.constData());
        });
    process.start(invocation.program, invocation.arguments);
    if (!process.waitForStarted())
        return fail("cannot start " + invocation.program + ": " + process.errorString(),
                    "Check that it is installed, and that its files can be opened.");

    const auto group = static_cast<pid_t>(process.processId());
    const QDeadlineTimer deadline(invocation.timeoutSeconds > 0 ? qint64{invocation.timeoutSeconds} * 1000
                                                                : -1);
    while (!process.waitForFinished(kTickMs) && process.state() != QProcess::NotRunning) {
        if (invocation.onTick)
            invocation.onTick();
        if (!invocation.stop.stop_requested() && !deadline.hasExpired())
            continue;
        kill(-group, SIGKILL);
        process.waitForFinished();
        return Exit{.kind = deadline.hasExpired() ? Exit::Kind::TimedOut : Exit::Kind::Cancelled};
    }
    return Exit{.kind =
                    process.exitStatus() == QProcess::CrashExit ? Exit::Kind::Crashed : Exit::Kind::Exited,
                .code = process.exitCode()};
}

} // namespace irscope

#include "core/engines/llvm/WorkerBuild.h"

#include "core/support/Files.h"
#include "core/support/Text.h"

#include <QCoreApplication>
#include <QCryptographicHash>
#include <QDir>
#include <QLockFile>
#include <QRegularExpression>
#include <QStandardPaths>
#include <QThread>

namespace irscope {
namespace {

/// The Makefile prints this before each thing that it builds.
constexpr const char* kProgressMark = "building ";

QString workerSources() {
    return QDir::cleanPath(QCoreApplication::applicationDirPath() + "/../share/irscope/worker");
}

} // namespace

WorkerBuild::WorkerBuild(QString llvmConfig) : llvmConfig_(std::move(llvmConfig)) {
    const QString key =
        llvmConfig_ + u'\n' + workerSources() + u'\n' + IRSCOPE_VERSION + toQString(protocol::kVersionLine);
    folder_ = QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + "/irscope/engines/" +
              QCryptographicHash::hash(key.toUtf8(), QCryptographicHash::Sha256).toHex().first(16);
}

Result<> WorkerBuild::update(const ActivityReporter& report, const std::stop_token& stop) const {
    const QString make = QStandardPaths::findExecutable("make");
    if (make.isEmpty())
        return fail("make is not installed", "Install the packages make, g++ and libxxhash-dev.");
    if (!QDir().mkpath(folder_))
        return fail("cannot make the folder " + folder_,
                    "Set XDG_CACHE_HOME to a folder that you may write to.");
    QLockFile lock(folder_ + "/lock");
    lock.setStaleLockTime(0);
    while (!lock.tryLock(100) && lock.error() == QLockFile::LockFailedError)
        if (stop.stop_requested())
            return fail("cancelled");
    // Through links, no path with a space or a quote in it reaches make.
    QFile::link(workerSources(), folder_ + "/src");
    QFile::link(llvmConfig_, folder_ + "/llvm-config");

    Invocation invocation{.program = make,
                          .arguments = {"--file=src/Makefile", "--dry-run"},
                          .directory = folder_,
                          .environment = {"MAKEFLAGS", "MAKELEVEL", "LC_ALL=C"},
                          .limits = {.stop = stop}};
    const Captured plan = TRY(captureProgram(invocation));
    const qsizetype total = toQString(plan.output).count(kProgressMark);
    if (total == 0 && plan.exit.succeeded())
        return {};

    qsizetype begun = 0;
    invocation.arguments.back() = QString("--jobs=%1").arg(QThread::idealThreadCount());
    invocation.errors = folder_ + "/build.log";
    invocation.onOutput = [&](std::string_view output) -> Result<bool> {
        const qsizetype more = toQString(output).count(kProgressMark);
        begun += more;
        if (report && more > 0)
            report(QString("Building the worker for this LLVM: %1 of %2").arg(begun).arg(total));
        return true;
    };
    QFile::remove(invocation.errors);
    const Exit exit = TRY(runProgram(invocation));
    if (exit.succeeded())
        return {};
    QFile::remove(program());
    const QStringList messages = toQString(contentOf(invocation.errors)).split(u'\n', Qt::SkipEmptyParts);
    const QString first = messages.filter(QRegularExpression("error|undefined|cannot find|No such"))
                              .value(0, messages.value(0));
    return fail(exit.wasStopped() ? "the build of the worker " + exit.describe()
                                  : "the worker does not build against it: " + first,
                "It needs g++, libxxhash-dev and that LLVM's headers. The whole output is in " +
                    invocation.errors + u'.');
}

void WorkerBuild::remove() const {
    QDir(folder_).removeRecursively();
}

} // namespace irscope

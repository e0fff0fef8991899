#include "core/runs/Opening.h"

#include "core/engines/clang/Build.h"
#include "core/engines/clang/Driver.h"
#include "core/job/CompileDatabase.h"
#include "core/support/Files.h"

#include <QDir>

namespace irscope {
namespace {

/// The file that `program` names by its path, or by the end of that.
Result<QString> chooseFile(QStringList files, const QString& owner, JobOptions& options) {
    files.removeDuplicates();
    if (files.size() == 1 && !files.front().endsWith(options.program))
        return files.front();
    const QString wanted = std::exchange(options.program, {});
    QStringList named = files;
    named.removeIf(
        [&](const QString& file) { return !wanted.isEmpty() && !(u'/' + file).endsWith(u'/' + wanted); });
    if (named.size() == 1)
        return named.front();
    return fail({.cause = QString("%1 has %2 files with device code").arg(owner).arg(files.size()),
                 .remedy = "Pick one with --program.",
                 .programs = files});
}

Result<Opening> sourceOfCommand(JobOptions options, const std::stop_token& stop) {
    TRY(prepareCommand(options));
    QStringList sources;
    for (const DeviceCompilation& each : TRY(askDriver(options.compileCommand(), limitsOf(options, stop))))
        sources << each.source;
    const QString source = TRY(chooseFile(sources, "the command", options));
    return Opening{.path = source, .options = options};
}

Result<Opening> fileOfDatabase(const QString& path, JobOptions options) {
    QStringList files;
    for (const CompileDatabase database = TRY(CompileDatabase::read(path));
         const CompileDatabase::Entry& entry : database.entries)
        if (entry.isForGpu())
            files << QDir::cleanPath(entry.file);
    if (files.empty())
        return fail(path + " lists no file that is compiled for a GPU",
                    "irscope looks for HIP, CUDA and OpenCL C.");
    const QString file = TRY(chooseFile(files, "the database", options));
    options.buildFolder = path;
    return Opening{.path = file, .options = options};
}

Result<Opening> commandOfSource(const QString& source, JobOptions options) {
    const QString given = std::exchange(options.buildFolder, kNoDatabase);
    for (const QString& place : given.isEmpty() ? databasesNear(source) : QStringList{given}) {
        const CompileDatabase database = TRY(CompileDatabase::read(place));
        if (const CompileDatabase::Entry* entry = database.entryFor(source)) {
            options.command = entry->command.words;
            options.commandFolder = entry->command.directory;
            TRY(prepareCommand(options));
            return Opening{.path = source, .options = options, .database = database.path};
        }
        if (!given.isEmpty())
            return fail(database.path + " has no command for " + source,
                        "Open the database itself, to see its files.");
    }
    return Opening{.path = source, .options = options};
}

} // namespace

bool Opening::isResolved() const {
    if (!options.command.empty())
        return !path.isEmpty();
    const bool mayBeInDatabase = QStringList{"hip", "cu", "cpp", "cc", "cxx"}.contains(suffixOf(path));
    return !isCompileDatabase(path) &&
           (options.buildFolder.isEmpty() ? !mayBeInDatabase : options.buildFolder == kNoDatabase);
}

Result<Opening> Opening::next(const std::stop_token& stop) const {
    if (!options.command.empty())
        return sourceOfCommand(options, stop);
    return isCompileDatabase(path) ? fileOfDatabase(path, options) : commandOfSource(path, options);
}

QString Opening::describeCommand() const {
    return database + " compiles " + QFileInfo(path).fileName() + " with this command:\n\n" +
           options.compileCommand().toString();
}

} // namespace irscope

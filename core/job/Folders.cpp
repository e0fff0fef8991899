#include "core/job/Folders.h"

#include "core/job/DumpNames.h"
#include "core/job/Jits.h"
#include "core/support/Files.h"

#include <QDirIterator>
#include <QRegularExpression>

namespace irscope {
namespace {

constexpr qsizetype kMaxFiles = 500'000;
constexpr qint64 kMaxBytes = qint64{2} << 30;

tl::unexpected<Error> refuseFolder(const QString& path, const QString& cause, const QString& remedy) {
    return fail({.cause = cause, .remedy = remedy, .place = Place{.file = path}});
}

/// Each of the files has its banner. Of one pass, the dump before it comes first.
Result<Input> joinDumpsOfLlvm(QStringList files, const QString& path, const LoadOptions& options) {
    const auto orderOf = [](const QString& file) {
        return std::pair(file.section(u'/', -1).section(u'-', 0, 0).toLongLong(),
                         !file.endsWith("-before.ll"));
    };
    std::vector<std::pair<std::pair<qlonglong, bool>, QString>> ordered;
    qint64 bytes = 0;
    for (QString& file : files) {
        bytes += QFileInfo(file).size();
        ordered.emplace_back(orderOf(file), std::move(file));
    }
    if (bytes > kMaxBytes)
        return refuseFolder(path, "these dumps are larger than 2 GB",
                            "Make fewer, with -filter-print-funcs or -print-after.");
    std::ranges::sort(ordered);
    std::string log;
    log.reserve(bytes + ordered.size());
    for (const auto& [order, file] : ordered)
        log.append(TRY(readFileOfFolder(file))).push_back('\n');
    return recognizeInput(QDir::cleanPath(path), std::move(log), options);
}

} // namespace

Result<std::string> readFileOfFolder(const QString& path) {
    if (!QFileInfo(path).isFile() || QFileInfo(path).size() > kMaxBytes)
        return refuseFolder(path, "this is no regular file of at most 2 GB", "Open a smaller part of it.");
    QFile file;
    TRY(openForReading(file, path));
    return file.readAll().toStdString();
}

Result<Input> loadFolder(const QString& path, const LoadOptions& options) {
    QStringList files;
    for (QDirIterator each(path, QDir::Files, QDirIterator::Subdirectories); each.hasNext();) {
        files << each.next();
        if (DumpName::parse(each.fileName()))
            return Input{.path = path, .format = Format::Dumps};
        if (files.size() > kMaxFiles)
            return refuseFolder(path, "this folder has more than 500,000 files",
                                "Open the one that has the dumps.");
    }
    files.sort();

    if (const std::vector<JitKernel> kernels = jitKernelsAmong(files, path); !kernels.empty()) {
        std::vector<Candidate> candidates;
        std::ranges::transform(kernels, std::back_inserter(candidates), &JitKernel::candidate);
        return loadJitKernel(kernels[TRY(chooseProgram(std::move(candidates), options, path))], files);
    }
    static const QRegularExpression ofLlvm(R"(/\d+-[^/]*-(before|after|invalidated)\.ll\z)");
    if (QStringList dumps = files.filter(ofLlvm); !dumps.empty())
        return joinDumpsOfLlvm(std::move(dumps), path, options);
    return refuseFolder(
        path, "this is a folder without any of IGC's dumps, Triton's kernels, or the dumps of XLA or LLVM",
        "irscope looked for OCL_asm* and VC_asm* (IGC_ShaderDumpEnableAll=1), *.llir (TRITON_CACHE_DIR), "
        "*.ir-no-opt.ll (--xla_dump_to) and N-*-after.ll (-ir-dump-directory).");
}

} // namespace irscope

#include "core/engines/HeaderScan.h"

#include "core/engines/FrontEnd.h"
#include "core/engines/JobRequest.h"
#include "core/support/Files.h"
#include "core/support/ScratchFolder.h"
#include "core/support/Text.h"

#include <QFileInfo>
#include <QProcess>
#include <QRegularExpression>

namespace irscope {
namespace {

constexpr const char* kRuleTarget = "irscope-headers";

HeaderSearch searchOf(const Job& job) {
    QStringList folders = job.options.includeFolders;
    // ocloc also takes -I among its own options.
    const QStringList words =
        job.target.usesIgc() ? QProcess::splitCommand(job.options.compilerOptions) : QStringList();
    for (qsizetype index = 0; index < words.size(); ++index)
        if (words[index].startsWith("-I"))
            folders << (words[index] == "-I" ? words.value(index + 1) : words[index].sliced(2));

    if (job.target.usesIgc())
        folders << "."; // ocloc looks where it was started

    HeaderSearch search{.sourceFolder = realPathOf(QFileInfo(job.input.path).path())};
    for (const QString& folder : folders)
        search.folders << realPathOf(folder);
    return search;
}

/// A folder that gave no header is of no account, and would only tell a reproducer's readers of its author's
/// machine.
HeaderSearch withFoldersOf(const QStringList& paths, HeaderSearch search) {
    search.folders.removeIf([&](const QString& folder) {
        const QString prefix =
            HeaderSearch{.sourceFolder = search.sourceFolder, .folders = {folder}}.relativeFolders().front();
        return prefix != "." && std::ranges::none_of(paths, [&](const QString& path) {
                   return path.startsWith(prefix + u'/');
               });
    });
    return search;
}

/// `own` are options of clang's -cc1, which both compilers have inside.
Result<Invocation> preprocessorOf(const Job& job, const HeaderSearch& search, QStringList own,
                                  const ScratchFolder& scratch) {
    if (!job.target.usesIgc()) {
        QStringList arguments = argumentsOfClang(job) << "-MM" << "-MG" << "-MT" << kRuleTarget;
        for (const QString& folder : search.relativeFolders())
            arguments << "-I" << folder;
        for (const QString& option : own)
            arguments << "-Xclang" << option;
        return Invocation{
            .program = TRY(findFrontEnd(job)), .arguments = arguments << "-", .inputBytes = job.input.bytes};
    }
    // ocloc has no -M. But IGC hands each -D among the internal options to its clang up to the next space,
    // and clang splits at tabs too.
    own << "-Eonly" << "-dependency-file" << "-" << "-MG" << "-MT" << kRuleTarget;
    TRY(saveFile(scratch.filePath("input.cl"), job.input.bytes));
    return Invocation{.program = job.options.ocloc.isEmpty() ? "ocloc" : job.options.ocloc,
                      .arguments = {"compile", "-file", scratch.filePath("input.cl"), "-device",
                                    job.target.device, "-spv_only", "-out_dir", scratch.path(), "-options",
                                    igcOptions(job, search), "-internal_options",
                                    "-D__IRSCOPE_HEADERS\t" + own.join(u'\t')},
                      .environment = job.options.environment};
}

} // namespace

Result<Ending> gatherHeaders(Job& job, const std::stop_token& stop) {
    Headers& headers = job.input.headers;
    if (job.input.format != Format::OpenClC || job.isImport() || headers.search || !headers.empty())
        return Ending();
    const ScratchFolder scratch;
    TRY(scratch.check());
    const HeaderSearch search = headers.search.emplace(searchOf(job));

    // clang stops at a header in UTF-16, and names it. The next round reads a copy in UTF-8 in its place.
    static const QRegularExpression otherEncoding("byte order mark detected in '(.*)', but");
    QStringList replacements;
    for (QStringList converted;;) {
        Invocation invocation = TRY(preprocessorOf(job, search, replacements, scratch));
        invocation.directory = search.sourceFolder;
        invocation.limits = limitsOf(job.options, stop);
        const Captured run = TRY(captureProgram(invocation));
        if (run.exit.wasStopped())
            return Ending::of(run.exit, QFileInfo(invocation.program).fileName());

        const std::optional<QStringList> read = dependenciesIn(toQString(run.output), kRuleTarget);
        if (!read && run.exit.succeeded())
            job.input.notes << "This compiler does not tell which headers it reads, so it gets none.";
        for (const QString& path : read.value_or(QStringList()))
            headers.add(path);

        const QString header = otherEncoding.match(toQString(run.output + run.errors)).captured(1);
        if (header.isEmpty() || converted.contains(header)) {
            headers.search = withFoldersOf(read.value_or(QStringList()), search);
            return Ending();
        }
        headers.add(header);
        const protocol::File* stored = headers.find(header);
        const QString copy = scratch.filePath(QString::number((converted << header).size()));
        TRY(saveFile(copy, stored != nullptr ? stored->bytes : ""));
        replacements << "-remap-file" << header + u';' + copy;
    }
}

std::optional<QStringList> dependenciesIn(const QString& text, const QString& target) {
    static const QRegularExpression word(R"((?:\\ |\S)++)");
    static const QRegularExpression escaped(R"(\\([ #])|\$(\$))");
    std::optional<QStringList> files;
    for (const QString& line : QString(text).replace("\\\n", " ").split(u'\n')) {
        if (!line.startsWith(target + u':'))
            continue;
        files = files.value_or(QStringList());
        for (const QRegularExpressionMatch& match : word.globalMatch(line, target.size() + 1))
            *files << match.captured().replace(escaped, "\\1\\2");
    }
    return files;
}

} // namespace irscope

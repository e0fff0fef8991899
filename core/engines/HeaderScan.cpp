#include "core/engines/HeaderScan.h"

#include "core/support/Files.h"
#include "core/support/Text.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace irscope {
namespace {

HeaderSearch searchOf(const Job& job, const QStringList& folders) {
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

} // namespace

Result<Ending> scanHeaders(Job& job, const QStringList& includeFolders, const Preprocessor& preprocessor,
                           const std::stop_token& stop) {
    Headers& headers = job.input.headers;
    if (job.input.format != Format::OpenClC || headers.search || !headers.empty())
        return Ending();
    const ScratchFolder scratch;
    TRY(scratch.check());
    const HeaderSearch search = headers.search.emplace(searchOf(job, includeFolders));

    // clang stops at a header in UTF-16, and names it. The next round reads a copy in UTF-8 in its place.
    static const QRegularExpression otherEncoding("byte order mark detected in '(.*)', but");
    QStringList replacements;
    for (QStringList converted;;) {
        Invocation invocation = TRY(preprocessor(search, replacements, scratch));
        invocation.directory = search.sourceFolder;
        invocation.limits = limitsOf(job.options, stop);
        const Captured run = TRY(captureProgram(invocation));
        if (run.exit.wasStopped()) {
            Ending ending = Ending::of(run.exit, QFileInfo(invocation.program).fileName());
            ending.failedProgram = ending.kind == Ending::Kind::Died ? "Preprocessor" : "";
            return ending;
        }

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

#include "core/engines/clang/Cc1.h"

#include "core/engines/FrontEnd.h"
#include "core/engines/HeaderScan.h"
#include "core/engines/clang/Build.h"
#include "core/support/Files.h"
#include "core/support/Text.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace irscope {
namespace {

/// Lays the stored files over the disk, by their real paths and by those through symbolic links.
Result<QString> writeOverlay(const Job& job, const ScratchFolder& scratch) {
    const Headers& headers = job.input.headers;
    QJsonArray roots;
    int copies = 0;
    const auto add = [&](QStringList paths, const std::string& bytes) -> Result<> {
        const QString copy = scratch.filePath(QString("file-%1").arg(++copies));
        for (const auto& [link, target] : headers.waypoints.asKeyValueRange())
            if (const QString real = paths.front(); (real + u'/').startsWith(target + u'/'))
                paths << link + real.mid(target.size());
        paths.removeDuplicates();
        for (const QString& path : paths)
            roots << QJsonObject{{"type", "file"}, {"name", path}, {"external-contents", copy}};
        return saveFile(copy, bytes);
    };
    const QString source = QDir::cleanPath(QDir(job.directory).filePath(Cc1Line(job.plan.cc1).source()));
    TRY(add({source}, job.input.bytes));
    for (const protocol::File& header : headers.files)
        TRY(add({toQString(header.name)}, header.bytes));

    QString path = scratch.filePath("overlay.json");
    const QJsonObject overlay{{"version", 0}, {"use-external-names", false}, {"roots", roots}};
    TRY(saveFile(path, QJsonDocument(overlay).toJson().toStdString()));
    return path;
}

bool isOnDiskAsStored(const Job& job) {
    return contentOf(job.input.path) == job.input.bytes &&
           std::ranges::all_of(job.input.headers.files, [](const protocol::File& header) {
               return QFile::exists(toQString(header.name)) &&
                      contentOf(toQString(header.name)) == header.bytes;
           });
}

/// What lies with the system or the compiler is no part of the project, unless the project lies there too.
bool isOfProject(const QString& header, const Job& job) {
    const QString compiler = realPathOf(Cc1Line(job.plan.cc1).program()).section(u'/', 0, -3);
    return std::ranges::none_of(QStringList{"/usr", "/opt", "/nix", compiler}, [&](const QString& folder) {
        return header.startsWith(folder + u'/') &&
               !header.startsWith(QFileInfo(job.input.path).path() + u'/');
    });
}

void storeHeaders(Job& job, const QStringList& filesRead) {
    Headers& headers = job.input.headers;
    if (!headers.search)
        headers.search = {.sourceFolder = realPathOf(job.directory)};
    for (const QString& path : filesRead)
        if (const QString real = realPathOf(QDir(job.directory).filePath(path));
            real != realPathOf(job.input.path) && isOfProject(real, job))
            headers.add(path);
}

Error explainRefusal(const Job& job, const Cc1Run& run) {
    const QString messages = toQString(run.messages).trimmed();
    Error error = mistakeIn(messages, job.input, Cc1Line(job.plan.cc1).source())
                      .value_or(Error{.cause = "clang fails: " + messages, .remedy = "Correct the command."});
    if (error.place && error.place->text.empty())
        error.place->text = contentOf(QDir(job.directory).filePath(error.place->file));
    error.remedy = (error.remedy + u' ' + remedyForMissingToolkit(job)).trimmed();
    return error;
}

Result<std::string> outputOf(const Job& job, const QStringList& action, const std::stop_token& stop) {
    Cc1Run run = TRY(runCc1(job, Cc1Line(job.plan.cc1).with(action), stop));
    if (!run.exit.succeeded())
        return fail("clang " + run.exit.describe() + ": " +
                    toQString(run.messages).section("PLEASE submit", 0, 0).trimmed());
    return std::move(run.output);
}

} // namespace

Result<Cc1Run> runCc1(const Job& job, const Cc1Line& line, const std::stop_token& stop) {
    if (!QFileInfo(line.program()).isExecutable())
        return fail("this needs " + line.program() + ", which is not installed here",
                    "Install it, or run the job anew with another compiler.");
    const ScratchFolder scratch;
    TRY(scratch.check());
    QStringList flags{
        "-o",        scratch.filePath("output"), "-dependency-file", scratch.filePath("read"), "-MT",
        kRuleTarget, "-sys-header-deps"};
    const bool hasFolder = QFileInfo(job.directory).isDir();
    if (!hasFolder)
        flags << "-working-directory" << job.directory;
    if (!isOnDiskAsStored(job))
        flags << "-ivfsoverlay" << TRY(writeOverlay(job, scratch));

    const Exit exit = TRY(
        runProgram({.program = line.program(),
                    .arguments = line.with(flags).arguments(),
                    .directory = hasFolder ? job.directory : scratch.path(),
                    .errors = scratch.filePath("messages"),
                    .environment = job.options.compileCommand().environment() + job.options.environment +
                                   QStringList{"LLVM_DISABLE_SYMBOLIZATION=1", "TMPDIR=" + scratch.path()},
                    .confinedTo = scratch.path(),
                    .limits = limitsOf(job.options, stop)}));
    return Cc1Run{.exit = exit,
                  .output = contentOf(scratch.filePath("output")),
                  .messages = contentOf(scratch.filePath("messages")),
                  .filesRead = dependenciesIn(toQString(contentOf(scratch.filePath("read"))), kRuleTarget)
                                   .value_or(QStringList())};
}

Result<Ending> translateSource(Job& job, const std::stop_token& stop) {
    if (job.input.translation)
        return Ending();
    // Names make the IR readable, and the order of uses decides the order in which some passes work.
    const Cc1Line line = Cc1Line(job.plan.cc1)
                             .without("-discard-value-names")
                             .with({"-emit-llvm-bc", "-emit-llvm-uselists", "-disable-llvm-passes"});
    Cc1Run run = TRY(runCc1(job, line, stop));
    const bool isRefused = run.exit.kind == Exit::Kind::Exited && run.exit.code == 1;

    // A source that brings its own definitions may clash with the toolkit's.
    if (Job bare = job; isRefused && job.plan.usesToolkit &&
                        planBuild(bare, limitsOf(job.options, stop), /*triesToolkit=*/false))
        if (const Result<Ending> ending = translateSource(bare, stop);
            ending && ending->kind == Ending::Kind::Done) {
            job = std::move(bare);
            return ending;
        }

    storeHeaders(job, run.filesRead);
    if (isRefused)
        return fail(explainRefusal(job, run));
    if (!run.exit.succeeded()) {
        Ending ending = Ending::of(run.exit, QFileInfo(line.program()).fileName());
        ending.log.output = std::move(run.messages);
        return ending;
    }
    job.input.translation = {.bitcode = std::move(run.output), .messages = std::move(run.messages)};
    return Ending();
}

Result<std::string> plainAssemblyOf(const Job& job, const std::stop_token& stop) {
    return outputOf(job, {"-S"}, stop);
}

Result<std::string> preprocessedSourceOf(const Job& job, const std::stop_token& stop) {
    return outputOf(job, {"-E", "-frewrite-includes", "-disable-pragma-debug-crash"}, stop);
}

} // namespace irscope

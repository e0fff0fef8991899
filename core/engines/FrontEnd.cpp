#include "core/engines/FrontEnd.h"

#include "core/engines/Installation.h"
#include "core/engines/Worker.h"
#include "core/job/Spirv.h"
#include "core/support/Files.h"
#include "core/support/LlvmTools.h"
#include "core/support/Program.h"
#include "core/support/ScratchFolder.h"
#include "core/support/Text.h"

#include <QDir>
#include <QProcess>
#include <QRegularExpression>

namespace irscope {
namespace {

constexpr int kOldestTool = 14;
constexpr int kFirstSpirvBackEnd = 19;
constexpr int kNewestThinkableLlvm = 40;

Result<QString> findNewest(const QString& tool, int newest, int oldest, const QString& package) {
    for (int version = newest; version >= oldest; --version)
        if (Result<QString> found = findLlvmTool(tool, version))
            return found;
    return fail("this needs " + tool + ", which is not installed", "Install the package " + package + u'.');
}

/// A mistake in the source, with its place.
std::optional<Error> mistakeIn(const QString& output, const Input& input, const QString& source) {
    static const QRegularExpression pattern(R"(^(.*):(\d+):(\d+): (?:fatal )?error: (.*)$)",
                                            QRegularExpression::MultilineOption);
    const QRegularExpressionMatch match = pattern.match(output);
    if (!match.hasMatch())
        return std::nullopt;
    return toError({.cause = match.captured(4).toStdString(),
                    .remedy = "Correct the source, or give it its -I and -D.",
                    .file = toBytes(match.captured(1) == source ? input.fileName() : match.captured(1)),
                    .line = match.captured(2).toUInt(),
                    .column = match.captured(3).toUInt()},
                   input);
}

/// A source with headers lies among them under its own name, so that each `#include` finds what it found at
/// home.
Result<Invocation> prepareClang(const Job& job, const ScratchFolder& folder) {
    const Headers& headers = job.input.headers;
    const HeaderSearch search = headers.empty() ? HeaderSearch{.sourceFolder = "."} : headers.copiedSearch();
    const bool keepsName = !headers.empty() && headers.search &&
                           QRegularExpression(R"(\A\w[\w .+-]*\z)").match(job.input.fileName()).hasMatch();
    const QString source = keepsName ? job.input.fileName() : "input.cl";
    const QString directory = folder.filePath(search.sourceFolder);
    TRY(writeHeaders(headers, folder.path()));
    TRY(saveFile(directory + u'/' + source, job.input.bytes));

    QStringList arguments = argumentsOfClang(job);
    for (const QString& searched : search.relativeFolders())
        arguments << "-I" << searched;
    arguments << "-Xclang" << "-disable-llvm-passes" << "-fno-discard-value-names"
              << "-fdebug-compilation-dir=."
              << "-emit-llvm" << "-c" << source;
    return Invocation{.arguments = arguments, .directory = directory};
}

Result<Invocation> prepareTranslator(const Job& job, const std::string& program,
                                     const ScratchFolder& folder) {
    const bool readsSpirv = job.frontEnd == FrontEnd::SpirvTranslator;
    TRY(saveFile(folder.filePath("input"), readsSpirv ? withoutNullScalars(program) : program));
    return Invocation{.arguments =
                          readsSpirv ? QStringList{"-r", "--spirv-target-env=CL1.2", "input"}
                                     : QStringList{"-O0", "-mtriple=" + job.triple, "-filetype=obj", "input"},
                      .directory = folder.path()};
}

} // namespace

QStringList argumentsOfClang(const Job& job) {
    QStringList arguments{"-x", "cl", "-target", job.triple, "-O" + QString::number(job.options.optLevel)};
    if (job.target.vendor->attributesOutrankDevice)
        arguments << "-mcpu=" + job.target.device << "-nogpulib";
    if (job.options.debugify)
        arguments << "-g";
    for (const QString& macro : job.options.macros)
        arguments << "-D" + macro;
    for (const QString& option : QProcess::splitCommand(job.options.compilerOptions))
        if (isOptionOfFrontEnd(option))
            arguments << option;
    return arguments;
}

bool isOptionOfFrontEnd(const QString& option) {
    return option.startsWith("-cl-") || option.startsWith("-D") || option == "-w" ||
           option == "-gline-tables-only";
}

Result<QString> findFrontEnd(const Job& job) {
    switch (job.frontEnd) {
    case FrontEnd::Clang:
        return findNewest("clang", job.llvm, kOldestTool, QString("clang-%1").arg(job.llvm));
    case FrontEnd::SpirvTranslator: return findNewest("llvm-spirv", job.llvm, kOldestTool, "llvm-spirv-15");
    case FrontEnd::SpirvBackEnd:
        return findNewest("llc", kNewestThinkableLlvm, kFirstSpirvBackEnd, "llvm-22");
    case FrontEnd::None: break;
    }
    return QString();
}

Result<Ending> runFrontEnd(const Job& job, protocol::Request& request, const std::stop_token& stop) {
    if (job.frontEnd == FrontEnd::None)
        return Ending();
    const ScratchFolder folder;
    TRY(folder.check());
    Invocation invocation =
        TRY(job.frontEnd == FrontEnd::Clang ? prepareClang(job, folder)
                                            : prepareTranslator(job, request.input.bytes, folder));
    const QString source = invocation.arguments.back();
    invocation.program = TRY(findFrontEnd(job));
    invocation.arguments << "-o" << folder.filePath("output");
    invocation.errors = folder.filePath("messages");
    invocation.environment = {"LLVM_DISABLE_SYMBOLIZATION=1"};
    invocation.limits = limitsOf(job.options, stop);
    const Exit exit = TRY(runProgram(invocation));

    request.frontEnd = QFileInfo(invocation.program).fileName().toStdString();
    request.frontEndOutput = contentOf(invocation.errors);
    if (!exit.succeeded()) {
        const QString output = toQString(request.frontEndOutput).section("PLEASE submit", 0, 0).trimmed();
        if (const std::optional<Error> mistake = mistakeIn(output, job.input, source);
            mistake && !exit.wasStopped())
            return fail(*mistake);
        Ending ending = Ending::of(exit, toQString(request.frontEnd));
        ending.log.failure += output.isEmpty() ? "" : ": " + output.toStdString();
        return ending;
    }
    request.language = job.target.usesIgc() ? protocol::Language::Spirv : protocol::Language::LlvmIr;
    if (request.sourceText.empty())
        request.sourceText = job.input.isText() ? job.input.bytes : "; LLVM bitcode\n";
    request.input.bytes = contentOf(folder.filePath("output"));
    return Ending();
}

Result<QString> findLibclc(const Job& job) {
    const QString name =
        job.target.vendor->attributesOutrankDevice ? "amdgcn-amd-amdhsa.bc" : "nvptx64--nvidiacl.bc";
    QStringList folders = qEnvironmentVariable("IRSCOPE_LIBCLC").split(u':', Qt::SkipEmptyParts);
    if (const Result<QString> tool = findLlvmTool("llc", job.llvm))
        for (const char* below : {"/../lib/clc", "/../share/clc"})
            folders << QFileInfo(QFileInfo(*tool).canonicalFilePath()).path() + below;
    for (const QString& folder : folders << "/usr/lib/clc" << "/usr/lib64/clc" << "/usr/share/clc")
        if (QFile::exists(folder + u'/' + name))
            return folder + u'/' + name;
    return fail("this needs libclc's " + name + ", for OpenCL's built-ins",
                QString("Install the package libclc-%1, or set IRSCOPE_LIBCLC to its folder.").arg(job.llvm));
}

} // namespace irscope

#include "core/engine/FrontEnd.h"

#include "core/Files.h"
#include "core/ScratchFolder.h"
#include "core/Text.h"
#include "core/engine/Installation.h"
#include "core/engine/Program.h"
#include "core/engine/ToolPaths.h"
#include "core/engine/Worker.h"
#include "core/input/Spirv.h"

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

QStringList argumentsOfClang(const Job& job) {
    QStringList arguments{"-x",
                          "cl",
                          "-target",
                          job.triple,
                          "-O" + QString::number(job.options.optLevel),
                          "-Xclang",
                          "-disable-llvm-passes",
                          "-fno-discard-value-names",
                          "-fdebug-compilation-dir=.",
                          "-emit-llvm",
                          "-c",
                          "-I",
                          includeFolderOf(job.input)};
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

/// A mistake in the source, with its place.
std::optional<Error> mistakeIn(const QString& said, const Input& input) {
    static const QRegularExpression pattern(R"(^(.*):(\d+):(\d+): (?:fatal )?error: (.*)$)",
                                            QRegularExpression::MultilineOption);
    const QRegularExpressionMatch match = pattern.match(said);
    if (!match.hasMatch())
        return std::nullopt;
    return toError(
        {.cause = match.captured(4).toStdString(),
         .remedy = "Correct the source, or give it its -I and -D.",
         .file = (match.captured(1) == "input.cl" ? input.fileName() : match.captured(1)).toStdString(),
         .line = match.captured(2).toUInt(),
         .column = match.captured(3).toUInt()},
        input);
}

} // namespace

bool isOptionOfFrontEnd(const QString& option) {
    return option.startsWith("-cl-") || option.startsWith("-D") || option == "-w";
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

Result<Translation> translate(const Job& job, std::string program) {
    const ScratchFolder folder;
    Input input = job.input;
    input.path = job.frontEnd == FrontEnd::Clang ? "input.cl" : "input";
    input.bytes =
        job.frontEnd == FrontEnd::SpirvTranslator ? withoutNullScalars(program) : std::move(program);
    TRY(writeInput(input, folder.path()));
    const QStringList arguments = job.frontEnd == FrontEnd::Clang ? argumentsOfClang(job)
                                  : job.frontEnd == FrontEnd::SpirvTranslator
                                      ? QStringList{"-r", "--spirv-target-env=CL1.2"}
                                      : QStringList{"-O0", "-mtriple=" + job.triple, "-filetype=obj"};
    const QString tool = TRY(findFrontEnd(job));
    const Exit exit = TRY(runProgram({.program = tool,
                                      .arguments = arguments + QStringList{input.path, "-o", "output"},
                                      .directory = folder.path(),
                                      .errors = folder.filePath("said"),
                                      .environment = {"LLVM_DISABLE_SYMBOLIZATION=1"},
                                      .timeoutSeconds = job.options.timeoutSeconds}));
    Translation translation{.tool = QFileInfo(tool).fileName(),
                            .bytes = contentOf(folder.filePath("output")),
                            .said = contentOf(folder.filePath("said"))};
    if (exit.succeeded())
        return translation;
    const QString said = toQString(translation.said).section("PLEASE submit", 0, 0).trimmed();
    return fail(mistakeIn(said, job.input)
                    .value_or(Error{.cause = translation.tool + u' ' + exit.describe() +
                                             (said.isEmpty() ? "" : ": " + said)}));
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

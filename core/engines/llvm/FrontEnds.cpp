#include "core/engines/llvm/FrontEnds.h"

#include "core/engines/FrontEnd.h"
#include "core/engines/HeaderScan.h"
#include "core/engines/clang/Cc1Line.h"
#include "core/job/Spirv.h"
#include "core/support/Files.h"
#include "core/support/LlvmTools.h"
#include "core/support/Text.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace irscope {
namespace {

constexpr int kOldestTool = 14;

/// What clang is told about the language, the target and the macros; no files and no folders.
QStringList argumentsOfClang(const Job& job) {
    QStringList arguments{"-x", "cl", "-target", job.plan.triple,
                          "-O" + QString::number(job.options.optLevel)};
    if (job.plan.target.isOf("amdgpu"))
        arguments << "-mcpu=" + job.plan.target.device << "-nogpulib";
    if (job.options.debugify)
        arguments << "-g";
    for (const QString& macro : job.options.macros)
        arguments << "-D" + macro;
    for (const QString& option : job.options.compilerOptions)
        if (isOptionOfFrontEnd(option))
            arguments << option;
    return arguments;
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

Result<Invocation> prepareTranslator(const std::string& spirv, const ScratchFolder& folder) {
    TRY(saveFile(folder.filePath("input"), withoutNullScalars(spirv)));
    return Invocation{.arguments = {"-r", "--spirv-target-env=CL1.2", "input"}, .directory = folder.path()};
}

} // namespace

bool isOptionOfFrontEnd(const QString& option) {
    return option.startsWith("-cl-") || option.startsWith("-D") || option == "-w" ||
           option == "-gline-tables-only";
}

Result<QString> findFrontEnd(FrontEnd frontEnd, int llvm) {
    if (frontEnd == FrontEnd::None)
        return QString();
    return frontEnd == FrontEnd::Clang
               ? findNewestLlvmTool("clang", llvm, kOldestTool, QString("clang-%1").arg(llvm))
               : findNewestLlvmTool("llvm-spirv", llvm, kOldestTool, "llvm-spirv-15");
}

Result<Ending> translateInput(const Job& job, int llvm, protocol::Request& request, const Limits& limits) {
    if (job.plan.frontEnd == FrontEnd::None)
        return Ending();
    if (job.isBuild()) {
        if (!job.input.translation)
            return fail("there is nothing to run again: the front end did not finish");
        const Cc1Line line(job.plan.cc1);
        request.clang = line.pipeline();
        request.frontEnd = toBytes(QFileInfo(line.program()).fileName());
        request.frontEndOutput = job.input.translation->messages;
        request.sourceText = std::exchange(request.input.bytes, job.input.translation->bitcode);
        return Ending();
    }
    const ScratchFolder folder;
    TRY(folder.check());
    Invocation invocation =
        TRY(job.plan.frontEnd == FrontEnd::Clang ? prepareClang(job, folder)
                                                 : prepareTranslator(request.input.bytes, folder));
    invocation.program = TRY(findFrontEnd(job.plan.frontEnd, llvm));
    invocation.limits = limits;
    request.language = protocol::Language::LlvmIr;
    return runFrontEnd(std::move(invocation), folder, job, request);
}

Result<Ending> gatherHeadersWithClang(Job& job, int llvm, const std::stop_token& stop) {
    const auto preprocessor = [&](const HeaderSearch& search, const QStringList& own,
                                  const ScratchFolder&) -> Result<Invocation> {
        QStringList arguments = argumentsOfClang(job) << "-MM" << "-MG" << "-MT" << kRuleTarget;
        for (const QString& folder : search.relativeFolders())
            arguments << "-I" << folder;
        for (const QString& option : own)
            arguments << "-Xclang" << option;
        return Invocation{.program = TRY(findFrontEnd(FrontEnd::Clang, llvm)),
                          .arguments = arguments << "-",
                          .inputBytes = job.input.bytes};
    };
    return scanHeaders(job, job.options.includeFolders, preprocessor, stop);
}

Result<QString> findLibclc(const Target& target, int llvm) {
    const QString name = target.isOf("amdgpu") ? "amdgcn-amd-amdhsa.bc" : "nvptx64--nvidiacl.bc";
    QStringList folders = qEnvironmentVariable("IRSCOPE_LIBCLC").split(u':', Qt::SkipEmptyParts);
    if (const Result<QString> tool = findLlvmTool("llc", llvm))
        for (const char* below : {"/../lib/clc", "/../share/clc"})
            folders << QFileInfo(QFileInfo(*tool).canonicalFilePath()).path() + below;
    for (const QString& folder : folders << "/usr/lib/clc" << "/usr/lib64/clc" << "/usr/share/clc")
        if (QFile::exists(folder + u'/' + name))
            return folder + u'/' + name;
    return fail("this needs libclc's " + name + ", for OpenCL's built-ins",
                QString("Install the package libclc-%1, or set IRSCOPE_LIBCLC to its folder.").arg(llvm));
}

} // namespace irscope

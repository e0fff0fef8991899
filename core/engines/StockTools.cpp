#include "core/engines/StockTools.h"

#include "core/engines/FrontEnd.h"
#include "core/engines/JobRequest.h"
#include "core/job/Spirv.h"
#include "core/support/Text.h"
#include "passes/schema/BuiltInPasses.h"
#include "passes/schema/Platforms.h"

#include <QDir>
#include <QProcess>
#include <QRegularExpression>

namespace irscope {
namespace {

QString platformOption(const QString& device) {
    const auto* known =
        std::ranges::find(schema::kPlatforms, device.toStdString(), &schema::Platform::device);
    return known != schema::kPlatforms.end() ? "--" + toQString(known->option) : "--platform" + device;
}

ToolCall igcOptCall(const Job& job) {
    QStringList arguments;
    if (job.target.usesIgc())
        arguments << platformOption(job.target.device);
    else if (job.llvm <= kTypedPointerLlvm)
        arguments << (job.typedPointers ? "--typed-pointers" : "--opaque-pointers");
    if (job.vectorCompiler)
        arguments << "-march=genx64";
    if (job.options.verifyEach)
        arguments << "-verify-each";
    arguments << QProcess::splitCommand(job.options.compilerOptions);
    arguments.removeAll("-vc-codegen");
    const QString passes = job.options.passes.value_or(QString()).trimmed();
    if (passes.contains(u'('))
        arguments << "-passes=" + passes;
    else
        for (const QString& pass : passes.split(u',', Qt::SkipEmptyParts))
            arguments << u'-' + pass.trimmed();
    return {.tool = "igc_opt", .arguments = arguments << "-S"};
}

std::vector<ToolCall> intelCalls(const Job& job, HeadersAt headers) {
    const Input& input = job.input;
    std::vector<ToolCall> calls;
    if (input.isLlvm() && job.options.debugify)
        calls.push_back({.tool = "opt", .arguments = {"-passes=debugify"}});
    if (job.namesPassesOfIgc()) {
        calls.push_back(igcOptCall(job));
        return calls;
    }
    const bool becomesSpirv = job.frontEnd == FrontEnd::SpirvBackEnd;
    if (becomesSpirv)
        calls.push_back({.tool = "llc", .arguments = {"-O0", "-mtriple=" + job.triple, "-filetype=obj"}});
    if (input.format == Format::LlvmText && calls.empty())
        calls.push_back({.tool = "llvm-as"});
    if (input.format == Format::SpirvText)
        calls.push_back(
            {.tool = "spirv-as", .arguments = {"--target-env", "spv" + spirvVersionOf(input.bytes)}});

    QStringList arguments{"-device", job.target.device};
    if (input.format != Format::OpenClC)
        arguments << (input.isSpirv() || becomesSpirv ? "-spirv_input" : "-llvm_input");
    std::optional<HeaderSearch> search;
    if (!input.headers.empty())
        search = headers == HeadersAt::Copy
                     ? input.headers.copiedSearch()
                     : input.headers.search.value_or(HeaderSearch{
                           .sourceFolder = QFileInfo(QDir(job.directory), input.path).absolutePath()});
    if (const QString options = igcOptions(job, search); !options.isEmpty())
        arguments << "-options" << options;
    calls.push_back({.tool = "ocloc",
                     .arguments = arguments,
                     .directory = search && search->sourceFolder != "." ? search->sourceFolder : QString()});
    return calls;
}

std::vector<ToolCall> llvmCalls(const Job& job) {
    const JobOptions& options = job.options;
    const QString level = "-O" + QString::number(options.optLevel);
    QStringList common;
    if (job.typedPointers)
        common << "-opaque-pointers=0";
    if (job.overridesTriple)
        common << "-mtriple=" + job.triple;
    const QStringList own =
        needsIgcOpt(job) ? QStringList() : QProcess::splitCommand(options.compilerOptions);

    if (job.input.format == Format::Mir) {
        const QString passes = options.passes.value_or(QString()).remove(u' ');
        return {{.tool = "llc",
                 .arguments = QStringList{level, "-mcpu=" + job.target.processor()} + featureOptions(job) +
                              common + own +
                              (passes.isEmpty() && !own.filter("-run-pass").empty()
                                   ? QStringList()
                                   : QStringList{"-run-pass=" + (passes.isEmpty() ? "none" : passes)})}};
    }

    std::vector<ToolCall> calls;
    if (job.retargets && !job.input.isText())
        calls.push_back({.tool = "llvm-dis", .arguments = common.filter("opaque")});
    if (job.retargets)
        calls.push_back(
            {.tool = "sed",
             .arguments = {"-E", R"(s/"target-cpu"="[^"]*"/"target-cpu"=")" + job.target.processor() +
                                     R"("/; s/ "target-features"="[^"]*"//)"}});
    if (options.debugify)
        calls.push_back({.tool = "opt", .arguments = QStringList{"-passes=debugify"} + common});

    const bool optimizes = !options.passes || !options.passes->trimmed().isEmpty();
    if (needsIgcOpt(job)) {
        calls.push_back(igcOptCall(job));
    } else if (optimizes || !job.generatesCode()) {
        QStringList& arguments =
            calls
                .emplace_back(
                    ToolCall{.tool = "opt", .arguments = deviceOptionsOfOptimizer(job) + common + own})
                .arguments;
        if (optimizes)
            arguments.prepend(options.passes ? "-passes=" + *options.passes : level);
        for (const QString& plugin : options.plugins)
            arguments.prepend("-load-pass-plugin=" + plugin);
        if (options.verifyEach)
            arguments << "-verify-each";
        if (!job.generatesCode())
            arguments << "-S";
    }
    if (job.generatesCode()) {
        QStringList& arguments =
            calls
                .emplace_back(ToolCall{.tool = "llc",
                                       .arguments = QStringList{level} + featureOptions(job) + common + own})
                .arguments;
        if (!job.target.device.isEmpty())
            arguments.insert(1, "-mcpu=" + job.target.processor());
        if (options.verifyEach)
            arguments << "-verify-machineinstrs";
    }
    return calls;
}

} // namespace

QStringList ToolCall::argumentsFor(const QString& input, const QString& output) const {
    if (tool == "ocloc") {
        const bool isBelow = directory.startsWith(kIncludeFolder);
        return QStringList{"compile", "-file",
                           QString("../").repeated(isBelow ? directory.count(u'/') + 1 : 0) + input} +
               arguments;
    }
    return arguments + (tool == "sed" ? QStringList{input} : QStringList{input, "-o", output});
}

std::vector<ToolCall> stockCallsFor(const Job& job, HeadersAt headers) {
    return job.target.usesIgc() ? intelCalls(job, headers) : llvmCalls(job);
}

int llvmOfTools(const Job& job, const RunInfo& run) {
    if (job.frontEnd == FrontEnd::SpirvBackEnd)
        return findFrontEnd(job).value_or(QString()).section(u'-', -1).toInt();
    return job.llvm != 0 ? job.llvm : run.versionOf("LLVM").section(u'.', 0, 0).toInt();
}

bool needsIgcOpt(const Job& job) {
    static const QRegularExpression separator(R"([,()\s])");
    return job.asIgcOpt || job.namesPassesOfIgc() ||
           std::ranges::any_of(job.options.passes.value_or(QString()).split(separator),
                               [](const QString& pass) { return schema::isBuiltInPass(pass.toStdString()); });
}

} // namespace irscope

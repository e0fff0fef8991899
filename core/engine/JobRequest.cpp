#include "core/engine/JobRequest.h"

#include "core/engine/FrontEnd.h"
#include "core/input/Spirv.h"

#include <QProcess>

namespace irscope {

QStringList preprocessorOptions(const JobOptions& options) {
    QStringList words;
    for (const QString& folder : options.includeFolders)
        words << "-I" + folder;
    for (const QString& macro : options.macros)
        words << "-D" + macro;
    return words;
}

QString igcOptions(const Job& job) {
    // The headers come with the job. A macro needs no consent, so it must not be able to end its own option.
    QStringList options;
    for (const QString& macro : job.input.format == Format::OpenClC ? job.options.macros : QStringList())
        options << "-D" + macro.simplified().remove(u'"').remove(u'\'').remove(u'\\').replace(u' ', "/**/");
    if (job.vectorCompiler && !job.options.compilerOptions.contains("-vc-codegen"))
        options << "-vc-codegen";
    if (job.options.optLevel == 0)
        options << (job.vectorCompiler ? "-ze-opt-disable" : "-cl-opt-disable");
    if (job.options.debugify && job.input.format == Format::OpenClC)
        options << "-g"; // the source is at hand, so its debug info can be real
    if (!job.options.compilerOptions.isEmpty())
        options << job.options.compilerOptions;
    return options.join(u' ');
}

Result<protocol::Request> requestFor(const Job& job, protocol::Task task) {
    const JobOptions& options = job.options;
    protocol::Request request{
        .task = task,
        .input = {.name = job.input.fileName().toStdString(), .bytes = job.input.bytes},
        .headers = job.input.headers,
        .typedPointers = job.typedPointers,
        .triple = job.target.vendor != nullptr || job.overridesTriple ? job.triple.toStdString() : "",
        .device = job.target.device.toStdString(),
        .retarget = job.retargets,
        .vectorCompiler = job.vectorCompiler,
        .debugify = options.debugify && job.input.format != Format::OpenClC,
        .optLevel = static_cast<std::uint8_t>(std::clamp(options.optLevel, 0, 3)),
        .codegen = job.generatesCode(),
        .verifyEach = options.verifyEach,
        .asIgcOpt = job.asIgcOpt};
    if (options.passes)
        request.passes = options.passes->trimmed().toStdString();

    if (job.input.isSpirv()) {
        SpirvModule module = TRY(readSpirv(job.input));
        request.language = protocol::Language::Spirv;
        request.input.bytes = std::move(module.binary);
        request.sourceText = std::move(module.text);
    } else if (job.input.format == Format::OpenClC) {
        request.language = protocol::Language::OpenClC;
        request.sourceText = job.input.bytes;
    } else if (job.input.format == Format::Mir) {
        request.language = protocol::Language::Mir;
    }
    if (job.frontEnd != FrontEnd::None) {
        Translation translation = TRY(translate(job, request.input.bytes));
        request.language = job.target.usesIgc() ? protocol::Language::Spirv : protocol::Language::LlvmIr;
        if (request.sourceText.empty())
            request.sourceText = job.input.isText() ? job.input.bytes : "; LLVM bitcode\n";
        request.input.bytes = std::move(translation.bytes);
        request.frontEnd = translation.tool.toStdString();
        request.frontEndSaid = std::move(translation.said);
    }
    if (job.needsLibclc)
        request.library = TRY(findLibclc(job)).toStdString();
    for (const QString& plugin : options.plugins)
        request.plugins.push_back(plugin.toStdString());

    // ocloc takes one string and splits it by itself.
    for (const QString& option : job.target.usesIgc() ? QStringList{igcOptions(job)}
                                                      : QProcess::splitCommand(options.compilerOptions))
        if (!option.isEmpty() && (job.frontEnd != FrontEnd::Clang || !isOptionOfFrontEnd(option)))
            request.options.push_back(option.toStdString());
    for (const QString& skip : options.skips) {
        const PassReference pass = TRY(PassReference::parse(skip));
        request.skips.push_back(
            {.pass = pass.pass.toStdString(), .occurrence = static_cast<std::uint32_t>(pass.occurrence)});
    }
    return request;
}

Conditions conditionsFor(const Job& job, std::stop_token stop) {
    return {.directory = job.directory,
            .environment = job.options.environment,
            .timeoutSeconds = job.options.timeoutSeconds,
            .memoryLimitMb = job.options.memoryLimitMb,
            .confined = job.test.has_value(),
            .stop = std::move(stop)};
}

} // namespace irscope

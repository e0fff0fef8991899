#include "core/engines/JobRequest.h"

#include "core/engines/FrontEnd.h"
#include "core/job/Spirv.h"
#include "core/support/Text.h"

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

QString igcOptions(const Job& job, const std::optional<HeaderSearch>& search) {
    // Folders and macros need no consent, so they must not be able to end their own option.
    QStringList options;
    for (QString folder : search ? search->relativeFolders() : QStringList())
        options << "-I" << (folder.remove(u'"').simplified().contains(u' ') ? u'"' + folder + u'"' : folder);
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

QStringList featureOptions(const Job& job) {
    return job.features.isEmpty() ? QStringList() : QStringList{"-mattr=" + job.features};
}

QStringList deviceOptionsOfOptimizer(const Job& job) {
    return (job.optimizerKnowsDevice ? QStringList{"-mcpu=" + job.target.processor()} : QStringList()) +
           featureOptions(job);
}

Result<protocol::Request> requestFor(const Job& job, protocol::Task task) {
    const JobOptions& options = job.options;
    const Headers& headers = job.input.headers;
    protocol::Request request{
        .task = task,
        .input = {.name = toBytes(job.input.fileName()), .bytes = job.input.bytes},
        .headers = headers.files,
        .typedPointers = job.typedPointers,
        .triple = job.target.vendor != nullptr || job.overridesTriple ? job.triple.toStdString() : "",
        .device = job.target.processor().toStdString(),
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
    if (job.needsLibclc)
        request.library = TRY(findLibclc(job)).toStdString();
    for (const QString& plugin : options.plugins)
        request.plugins.push_back(plugin.toStdString());

    // ocloc takes one string and splits it by itself.
    const std::optional<HeaderSearch> search = headers.empty() ? std::nullopt : headers.search;
    for (const QString& option : job.target.usesIgc() ? QStringList{igcOptions(job, search)}
                                                      : deviceOptionsOfOptimizer(job) +
                                                            QProcess::splitCommand(options.compilerOptions))
        if (!option.isEmpty() && (job.frontEnd != FrontEnd::Clang || !isOptionOfFrontEnd(option)))
            request.options.push_back(toBytes(option));
    for (const QString& skip : options.skips) {
        const PassReference pass = TRY(PassReference::parse(skip));
        request.skips.push_back(
            {.pass = pass.pass.toStdString(), .occurrence = static_cast<std::uint32_t>(pass.occurrence)});
    }
    return request;
}

ProcessOptions processOptionsFor(const Job& job, std::stop_token stop) {
    return {.directory = job.directory,
            .environment = job.options.environment,
            .confined = job.test.has_value(),
            .limits = limitsOf(job.options, std::move(stop)),
            .source = job.target.usesIgc() ? &job.input : nullptr};
}

} // namespace irscope

#include "core/engines/WorkerEngine.h"

#include "core/job/Spirv.h"
#include "core/support/Text.h"

namespace irscope {
namespace {

/// Stands for the text of SPIR-V, which irscope makes while the worker is already compiling.
constexpr std::string_view kTextToCome = "; SPIR-V\n";

void fillInSpirvText(protocol::Event& event, const Input& input) {
    if (auto* step = std::get_if<protocol::StepFinished>(&event))
        for (protocol::Change& change : step->changes)
            if (change.kind == protocol::PartKind::Source && change.text == kTextToCome)
                change.text = input.readableText();
}

QStringList targetsOf(const protocol::Backend& backend) {
    const Vendor* vendor = vendorOf(toQString(backend.architecture));
    if (vendor == nullptr)
        return {};
    if (vendor->defaultDevice.isEmpty())
        return {vendor->name};
    QStringList targets;
    for (const std::string& device : backend.devices)
        targets << Target{.vendor = vendor, .device = toQString(device)}.toString();
    return targets;
}

Result<protocol::Request> requestFor(const Job& job, const RunRequest& run) {
    const JobOptions& options = job.options;
    const Headers& headers = job.input.headers;
    protocol::Request request{.task = run.task,
                              .input = {.name = toBytes(job.input.fileName()), .bytes = job.input.bytes},
                              .headers = job.isBuild() ? std::vector<protocol::File>() : headers.files,
                              .ancestors = job.input.provenance.ancestors,
                              .typedPointers = job.plan.typedPointers,
                              .triple = job.plan.target.vendor != nullptr || job.plan.overridesTriple
                                            ? job.plan.triple.toStdString()
                                            : "",
                              .device = job.plan.target.processor().toStdString(),
                              .retarget = job.plan.retargets,
                              .launchBound = static_cast<std::uint32_t>(options.launchBound),
                              .vectorCompiler = job.plan.vectorCompiler,
                              .debugify = options.debugify && !job.input.isSource(),
                              .optLevel = static_cast<std::uint8_t>(std::clamp(options.optLevel, 0, 3)),
                              .codegen = job.generatesCode(),
                              .verifyEach = options.verifyEach,
                              .asIgcOpt = job.plan.asIgcOpt,
                              .wantsBitcode = run.wantsBitcode,
                              .omission = run.omission,
                              .step = run.step,
                              .pauses = run.pauses,
                              .function = toBytes(run.function),
                              .explains = run.explains,
                              .exhaustive = run.exhaustive};
    if (options.passes)
        request.passes = options.passes->trimmed().toStdString();
    else if (!job.plan.sizeLevel.isEmpty() && !job.isBuild())
        request.passes = "default<" + job.level().toStdString() + '>';

    if (job.input.isSpirv()) {
        request.language = protocol::Language::Spirv;
        request.input.bytes = TRY(readSpirvBinary(job.input)).binary;
        request.sourceText = kTextToCome;
    } else if (job.input.format == Format::OpenClC) {
        request.language = protocol::Language::OpenClC;
        request.sourceText = job.input.bytes;
    } else if (job.input.format == Format::Mir) {
        request.language = protocol::Language::Mir;
    }
    for (const QString& function : options.only)
        request.only.push_back(toBytes(function));
    for (const QString& skip : options.skips) {
        const PassReference pass = TRY(PassReference::parse(skip));
        request.skips.push_back(
            {.pass = pass.pass.toStdString(), .occurrence = static_cast<std::uint32_t>(pass.occurrence)});
    }
    return request;
}

} // namespace

Result<QString> WorkerEngine::worker() const {
    if (path_.isEmpty())
        return fail(explainAbsence());
    return path_;
}

Result<EngineDescription> WorkerEngine::describe() const {
    const auto answer = TRY(ask<protocol::Described>(TRY(worker()), {.task = protocol::Task::Describe}));
    EngineDescription description{.tools = answer.tools};
    for (const protocol::Backend& backend : answer.backends)
        description.targets << targetsOf(backend);
    return description;
}

Result<Ending> WorkerEngine::run(const Job& job, const RunRequest& request, const Listener& listener) const {
    const QString program = TRY(worker());
    protocol::Request message = TRY(requestFor(job, request));
    ProcessOptions process{.directory = job.directory,
                           .environment = job.options.environment,
                           .confined = job.test.has_value(),
                           .limits = limitsOf(job.options, request.stop)};
    if (Ending ending = TRY(prepare(job, message, process)); ending.kind != Ending::Kind::Done)
        return ending;
    const auto onEvent = [&](protocol::Event&& event) {
        if (request.task == protocol::Task::Record || request.task == protocol::Task::Compile)
            fillInSpirvText(event, job.input);
        return listener.onEvent(std::move(event));
    };
    return runWorker(program, std::move(message), process, {.onEvent = onEvent, .onTick = listener.onTick});
}

Result<QStringList> WorkerEngine::passNames() const {
    const auto listed = TRY(ask<protocol::PassesListed>(TRY(worker()), {.task = protocol::Task::ListPasses}));
    QStringList names;
    for (const std::string& name : listed.names)
        names << toQString(name);
    return names;
}

std::optional<Result<std::string>> WorkerEngine::disassemble(const Input& bitcode, bool typedPointers,
                                                             const Limits& limits) const {
    if (path_.isEmpty() || !readsBitcode(typedPointers))
        return std::nullopt;
    return ask<protocol::ModulePrinted>(
               path_,
               {.task = protocol::Task::Disassemble,
                .input = {.name = toBytes(bitcode.fileName()), .bytes = bitcode.bytes},
                .typedPointers = typedPointers},
               bitcode, limits)
        .map([](protocol::ModulePrinted printed) { return std::move(printed.text); });
}

JobOptions withLimitsOf(const JobOptions& given, JobOptions options) {
    options.timeoutSeconds = given.timeoutSeconds;
    options.memoryLimitMb = given.memoryLimitMb;
    options.verifyEach |= given.verifyEach;
    return options;
}

} // namespace irscope

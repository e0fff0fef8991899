#include "core/engines/mesa/ShaderPipeline.h"

#include "core/engines/mesa/Glslang.h"
#include "core/engines/mesa/PipelineState.h"
#include "core/job/Choice.h"
#include "core/job/Spirv.h"
#include "core/protocol/Wire.h"
#include "core/support/Files.h"
#include "core/support/Text.h"

#include <QDir>

#include <future>

namespace irscope::mesa {
namespace {

struct Reflected {
    Shader shader;
    Interface interface;
};

Result<EntryPoint> chooseEntry(const std::vector<EntryPoint>& entries, const Input& input,
                               const JobOptions& options) {
    if (entries.empty())
        return fail({.cause = "the shader has no entry point",
                     .remedy = "Give it an OpEntryPoint.",
                     .place = input.place()});
    std::vector<Candidate> candidates;
    for (const EntryPoint& entry : entries) {
        const ShaderStage* stage = shaderStageNamed(entry.model);
        candidates.push_back({.name = entry.name + u'/' + (stage != nullptr ? stage->name : entry.model)});
    }
    const ShaderStage* stage = shaderStageNamed(options.stage);
    const QString wanted = !options.entry.isEmpty()
                               ? options.entry + (stage != nullptr ? u'/' + QString(stage->name) : QString())
                           : stage != nullptr ? stage->name
                                              : options.program;
    return entries[TRY(chooseProgram(candidates, {.program = wanted}, input.path))];
}

Result<Reflected> readShader(const Input& input, const JobOptions& options, const Limits& limits) {
    const bool isSource = input.format == Format::Shader;
    std::string compiled = isSource ? TRY(compileShader(input, options, limits)) : "";
    const Input spirv = isSource ? Input{.path = input.path + " as SPIR-V",
                                         .format = Format::SpirvBinary,
                                         .bytes = std::move(compiled)}
                                 : input;
    const SpirvModule given = spirv.isSpirv() ? TRY(readSpirv(spirv)) : SpirvModule();
    if (!isShader(given))
        return fail({.cause = "this is no shader for Vulkan",
                     .remedy = "The drivers take GLSL, HLSL and Vulkan's SPIR-V. Choose another target.",
                     .place = input.place()});
    TRY(validateForVulkan(given, spirv));
    // The user's own assembly may lay its instructions out in any way.
    const std::string text = spirv.isText()
                                 ? TRY(readSpirv({.format = Format::SpirvBinary, .bytes = given.binary})).text
                                 : given.text;
    const std::vector<Instruction> module = instructionsIn(text);
    if (module.empty())
        return fail({.cause = "this SPIR-V is newer than the installed SPIRV-Tools",
                     .remedy = "Put a newer spirv-dis on the PATH.",
                     .place = input.place()});

    const EntryPoint entry =
        TRY(chooseEntry(entryPointsOf(module), input, isSource ? JobOptions() : options));
    const ShaderStage* stage = shaderStageNamed(entry.model);
    if (stage == nullptr)
        return fail({.cause = "irscope cannot compile a shader of the stage " + entry.model,
                     .remedy = "It takes the stages of compute and graphics pipelines.",
                     .place = input.place()});
    return Reflected{.shader = {.stageIndex = static_cast<std::uint32_t>(stage - kShaderStages.data()),
                                .entry = toBytes(entry.name),
                                .spirv = given.binary,
                                .file = toBytes(input.fileName()),
                                .source = isSource ? input.bytes : ""},
                     .interface = interfaceOf(module, entry, options.constants)};
}

class Assembler {
public:
    explicit Assembler(Limits limits) : limits_(std::move(limits)) {}

    /// glslang takes a fifth of a second to start, so all run at once.
    Result<> add(const std::vector<std::pair<Input, JobOptions>>& inputs) {
        std::vector<std::future<Result<Reflected>>> reading;
        reading.reserve(inputs.size());
        for (const auto& [input, options] : inputs)
            reading.push_back(std::async(std::launch::async, readShader, std::cref(input), std::cref(options),
                                         std::cref(limits_)));
        for (std::future<Result<Reflected>>& each : reading) {
            auto [shader, interface] = TRY(each.get());
            if (!interfaces.emplace(&shader.stage(), std::move(interface)).second)
                return fail(QString("two of the files are %1 shaders").arg(shader.stage().name),
                            "A pipeline has one shader for each stage.");
            pipeline.shaders.push_back(std::move(shader));
        }
        const auto has = [&](const char* suffix) { return interfaces.contains(shaderStageNamed(suffix)); };
        if ((has("comp") && interfaces.size() > 1) ||
            ((has("task") || has("mesh")) && interfaces.begin()->first < shaderStageNamed("task")))
            return fail("these stages make no pipeline",
                        "A compute shader stands alone, and a mesh shader takes the place of all before the "
                        "fragment shader.");
        return {};
    }

    ShaderPipeline pipeline;
    Interfaces interfaces;

private:
    Limits limits_;
};

} // namespace

Result<> ShaderPipeline::assemble(Job& job, const Limits& limits) {
    std::vector<std::pair<Input, JobOptions>> inputs{{job.input, job.options}};
    JobOptions ofOthers = job.options;
    ofOthers.stage = ofOthers.entry = ofOthers.program = {};
    for (QString& path : job.options.otherStages)
        inputs.emplace_back(TRY(loadInput(path = QFileInfo(path).absoluteFilePath())), ofOthers);
    Assembler assembler(limits);
    TRY(assembler.add(inputs));
    const Interfaces own = assembler.interfaces;

    QStringList standIns;
    inputs.clear();
    for (const auto& [stage, text] : standInsFor(own)) {
        inputs.emplace_back(Input{.path = "the stand-in." + QString(stage->suffix),
                                  .format = Format::Shader,
                                  .bytes = toBytes(text)},
                            JobOptions());
        standIns << stage->name;
    }
    TRY(assembler.add(inputs));
    ShaderPipeline& pipeline = assembler.pipeline;
    for (Shader& shader : std::span(pipeline.shaders).subspan(own.size()))
        shader.file.clear();
    std::ranges::sort(pipeline.shaders, {}, &Shader::stageIndex);

    PipelineState state = TRY(stateFor(assembler.interfaces, job.options.constants));
    if (!standIns.empty())
        state.assumptions.prepend("stand-ins for the other stages (" + standIns.join(", ") + u')');
    pipeline.state = toBytes(state.description.join(u'\n') + u'\n');
    pipeline.metadata = interfaceAsMetadata(own, state.assumptions);
    job.input.translation = {.bitcode = protocol::encode(pipeline)};
    job.input.notes << "irscope assumed: " + state.assumptions.join("; ") + u'.';
    return {};
}

Result<ShaderPipeline> ShaderPipeline::of(const Job& job) {
    std::optional<ShaderPipeline> pipeline =
        protocol::decode<ShaderPipeline>(job.input.translation.value_or(Translation()).bitcode);
    if (!pipeline || pipeline->shaders.empty())
        return fail("this run holds no pipeline", "Compile the shader again.");
    return *std::move(pipeline);
}

Result<> ShaderPipeline::writeTo(const QString& folder) const {
    std::string description;
    for (const Shader& shader : shaders) {
        description += "stage " + std::to_string(shader.stage().bit) + ' ' + toBytes(shader.spirvFile()) +
                       ' ' + shader.entry + '\n';
        TRY(saveFile(QDir(folder).filePath(shader.spirvFile()), shader.spirv));
    }
    return saveFile(QDir(folder).filePath(kDescriptionFile), description + state);
}

} // namespace irscope::mesa

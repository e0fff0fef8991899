#include "core/engines/mesa/ShaderSteps.h"

#include "core/engines/Structure.h"
#include "core/engines/mesa/Blocks.h"
#include "core/engines/mesa/SpirvText.h"
#include "core/job/Spirv.h"
#include "core/support/Text.h"

#include <set>

namespace irscope::mesa {

using protocol::Change;
using protocol::PartKind;
using protocol::StageKind;
using protocol::UnitKind;

Result<> ShaderSteps::send(protocol::PassDeclared pass, std::vector<std::string> functions,
                           protocol::StepFinished finished) {
    return sender_.send(std::move(pass), {.functions = std::move(functions)}, std::move(finished));
}

/// Gives the lines their ids. False if the part is as it was.
bool ShaderSteps::update(Change& change) {
    Version& version = versions_[{change.kind, change.name}];
    if (version.text == change.text)
        return false;
    if (version.dialect != change.dialect)
        version = {};
    importing::inferIds(change, version.text, version.ids, lastId_);
    version = {.text = change.text,
               .ids = change.layout.value_or(protocol::Layout()).lineIds,
               .dialect = change.dialect};
    return true;
}

std::vector<Change> ShaderSteps::changesIn(const Shader& shader, std::string_view module) {
    std::vector<Change> changes;
    std::set<std::string> functions;
    for (Change& part :
         partsOfModule(instructionsIn(module), shader.stage().model + (u' ' + toQString(shader.entry)),
                       shader.suffix())) {
        if (part.kind == PartKind::Function)
            functions.insert(part.name);
        if (update(part))
            changes.push_back(std::move(part));
    }
    std::erase_if(versions_, [&](const auto& entry) {
        const auto& [kind, name] = entry.first;
        const bool isGone = kind == PartKind::Function && name.ends_with(toBytes(shader.suffix())) &&
                            !functions.contains(name);
        if (isGone)
            changes.push_back({.name = name, .dialect = "spirv-ir"});
        return isGone;
    });
    return changes;
}

Result<> ShaderSteps::sendInput() {
    protocol::StepFinished sources;
    protocol::StepFinished modules{.changes = {{.kind = PartKind::NamedMetadata,
                                                .name = "shader.interface",
                                                .text = "!shader.interface = !{!0}\n"}},
                                   .definitions = pipeline_.metadata};
    for (const Shader& shader : pipeline_.shaders) {
        if (shader.isStandIn()) {
            modules.log.output += "The stand-in for the " + std::string(shader.stage().name) + " shader:\n" +
                                  shader.source + '\n';
            continue;
        }
        if (!shader.source.empty()) {
            sources.changes.push_back({.kind = PartKind::Source, .name = shader.file, .text = shader.source});
            modules.changes.push_back({.kind = PartKind::Source, .name = shader.file});
        }
        std::ranges::move(
            changesIn(shader, TRY(readSpirv({.format = Format::SpirvBinary, .bytes = shader.spirv})).text),
            std::back_inserter(modules.changes));
    }
    protocol::PassDeclared input =
        protocol::withKindsByName({.stage = "Input", .name = "Input", .argument = "input"});
    if (sources.changes.empty())
        return send(input, {}, std::move(modules));
    input.unitKind = UnitKind::None;
    TRY(send(input, {}, std::move(sources)));
    return send({.stage = "Input", .name = "glslang", .stageKind = StageKind::Input}, {}, std::move(modules));
}

Result<> ShaderSteps::sendPass(const PassReference& pass, const Shader& shader, std::string_view module,
                               protocol::StepFinished finished) {
    if (!module.empty())
        finished.changes = changesIn(shader, module);
    return send({.stage = "spirv-opt",
                 .name = toBytes(pass.pass),
                 .argument = toBytes(pass.pass),
                 .occurrence = static_cast<std::uint32_t>(pass.occurrence)},
                {}, std::move(finished));
}

const Shader* ShaderSteps::shaderOf(const ShaderStage* stage) const {
    const auto found =
        std::ranges::find_if(pipeline_.shaders, [&](const Shader& each) { return &each.stage() == stage; });
    return found != pipeline_.shaders.end() ? &*found : nullptr;
}

/// The width of a stage's first executable has the shader's own name, and any other is a function beside it.
std::string ShaderSteps::functionOf(const Shader& shader, int width,
                                    const std::vector<Executable>& executables) {
    const auto first = std::ranges::find(executables, &shader.stage(), &Executable::stage);
    const bool isOwn = width == 0 || (first != executables.end() && first->width == width);
    return toBytes(shader.function()) + (isOwn ? "" : ".simd" + std::to_string(width));
}

Result<> ShaderSteps::sendForm(const std::string& function, const Snapshot& snapshot) {
    Change change{.kind = PartKind::MachineFunction,
                  .name = function,
                  .text = snapshot.text,
                  .dialect = snapshot.dialect};
    readBlocks(change);
    protocol::StepFinished finished;
    if (update(change))
        finished.changes.push_back(std::move(change));
    return send({.stage = snapshot.dialect == "nir" ? "NIR" : "Back end",
                 .name = snapshot.pass,
                 .occurrence = ++runs_[{snapshot.pass, function}],
                 .unitKind = UnitKind::MachineFunction,
                 .stageKind = StageKind::CodeGeneration},
                {function}, std::move(finished));
}

/// The user's own come first.
Result<> ShaderSteps::sendListings(const std::vector<Executable>& executables) {
    std::set<std::string> named;
    for (const bool ofStandIn : {false, true}) {
        for (const Executable& executable : executables) {
            const Shader* shader = shaderOf(executable.stage);
            if (shader == nullptr || shader->isStandIn() != ofStandIn)
                continue;
            // Before NGG, a geometry shader on AMD has a second program, which copies its results.
            std::string function = functionOf(*shader, executable.width, executables);
            function += named.insert(function).second ? "" : ".copy";
            const bool isOfIntel = contains(executable.statistics, "SEND");
            TRY(sendForm(function, {.pass = "emit-assembly",
                                    .dialect = isOfIntel ? "gen" : "amdgpu",
                                    .text = executable.assembly}));
            TRY(listener_.onEvent(protocol::Listing{.kernel = function, .text = executable.assembly}));
            TRY(listener_.onEvent(protocol::Listing{.kind = protocol::ListingKind::Figures,
                                                    .kernel = function,
                                                    .text = "simdWidth " + std::to_string(executable.width) +
                                                            '\n' + executable.statistics}));
        }
    }
    return {};
}

Result<> ShaderSteps::sendDriver(const std::vector<Snapshot>& snapshots,
                                 const std::vector<Executable>& executables,
                                 const std::optional<Ending>& failure) {
    std::string last;
    std::string reached = "the driver's start";
    for (auto snapshot = snapshots.begin(); snapshot != snapshots.end(); ++snapshot) {
        const Shader* shader = shaderOf(snapshot->stage);
        if (shader == nullptr || snapshot->dialect == "llvm")
            continue;
        // ANV lowers a compute shader's NIR anew for each width, which only the back end's next dump names.
        const auto named = std::ranges::find_if(snapshot, snapshots.end(),
                                                [](const Snapshot& each) { return each.width != 0; });
        const bool isForOneWidth =
            shader->suffix().isEmpty() && snapshot->pass != "spirv-to-nir" && named != snapshots.end();
        last = functionOf(*shader, isForOneWidth ? named->width : snapshot->width, executables);
        reached = snapshot->pass + " on " + last;
        TRY(sendForm(last, *snapshot));
    }
    if (!failure)
        return sendListings(executables);
    protocol::StepFinished finished{.status = failure->status, .log = failure->log};
    finished.log.failure += " (the last stage reached was " + reached + ')';
    return send({.stage = last.empty() ? "NIR" : "Back end",
                 .name = last.empty() ? "spirv-to-nir" : "after " + reached.substr(0, reached.find(' ')),
                 .unitKind = UnitKind::None,
                 .stageKind = StageKind::CodeGeneration},
                {}, std::move(finished));
}

} // namespace irscope::mesa

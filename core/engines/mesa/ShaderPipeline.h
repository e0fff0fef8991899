// A whole Vulkan pipeline, made of the user's shaders. A trace keeps it, so that trials and reproducers need
// no file.
#pragma once

#include "core/job/Job.h"
#include "core/job/ShaderStages.h"
#include "core/support/Program.h"

namespace irscope::mesa {

struct Shader {
    std::uint32_t stageIndex = 0; ///< in `kShaderStages`
    std::string entry;
    std::string spirv;
    std::string file;   ///< its name; empty for a stand-in
    std::string source; ///< empty if it came as SPIR-V

    const ShaderStage& stage() const { return kShaderStages.at(stageIndex % kShaderStages.size()); }
    bool isStandIn() const { return file.empty(); }
    /// What follows the names of its functions, to tell them from those of other stages.
    QString suffix() const {
        return &stage() == shaderStageNamed("comp") ? QString() : u'.' + QString(stage().name);
    }
    /// The name that a trace has for its entry point, and for its code.
    QString function() const { return (isStandIn() ? "stand-in" : QString::fromStdString(entry)) + suffix(); }
    QString spirvFile() const { return stage().name + QString(".spv"); }

    static auto fields(auto& self) {
        return std::tie(self.stageIndex, self.entry, self.spirv, self.file, self.source);
    }
};

/// The order of the fields is part of the trace format.
struct ShaderPipeline {
    std::vector<Shader> shaders; ///< in the order in which they run
    std::string state;           ///< see `PipelineState::description`
    std::string metadata;        ///< see `interfaceAsMetadata`

    /// Compiles and checks the job's shaders, and adds what is missing. The job's notes say what that was.
    static Result<> assemble(Job& job, const Limits& limits);
    static Result<ShaderPipeline> of(const Job& job);

    /// Writes `kDescriptionFile`, and the SPIR-V that it names.
    Result<> writeTo(const QString& folder) const;

    static auto fields(auto& self) { return std::tie(self.shaders, self.state, self.metadata); }
};

inline constexpr const char* kDescriptionFile = "pipeline.txt";

} // namespace irscope::mesa

// Sends the steps of a pipeline's compilation: its sources, its SPIR-V, and each snapshot of the driver.
#pragma once

#include "core/engines/Events.h"
#include "core/engines/StepSender.h"
#include "core/engines/mesa/DriverOutput.h"
#include "core/engines/mesa/ShaderPipeline.h"

#include <map>

namespace irscope::mesa {

class ShaderSteps {
public:
    ShaderSteps(const ShaderPipeline& pipeline, const Listener& listener)
        : pipeline_(pipeline), listener_(listener), sender_(listener) {}

    Result<> sendInput();

    /// A pass of spirv-opt, on one shader. Without a module, it has changed nothing.
    Result<> sendPass(const PassReference& pass, const Shader& shader, std::string_view module,
                      protocol::StepFinished finished = {});

    /// With the listings. `failure` becomes the last step, if the driver has not finished.
    Result<> sendDriver(const std::vector<Snapshot>& snapshots, const std::vector<Executable>& executables,
                        const std::optional<Ending>& failure);

private:
    struct Version {
        std::string text;
        std::vector<std::uint32_t> ids;
        std::string dialect;
    };

    std::vector<protocol::Change> changesIn(const Shader& shader, std::string_view module);
    bool update(protocol::Change& change);
    const Shader* shaderOf(const ShaderStage* stage) const;
    static std::string functionOf(const Shader& shader, int width,
                                  const std::vector<Executable>& executables);
    Result<> sendForm(const std::string& function, const Snapshot& snapshot);
    Result<> sendListings(const std::vector<Executable>& executables);
    Result<> send(protocol::PassDeclared pass, std::vector<std::string> functions,
                  protocol::StepFinished finished);

    const ShaderPipeline& pipeline_;
    const Listener& listener_;
    StepSender sender_;
    std::map<std::pair<protocol::PartKind, std::string>, Version> versions_;
    std::map<std::pair<std::string, std::string>, std::uint32_t> runs_; ///< of each pass, on each function
    std::uint32_t lastId_ = 0;
};

} // namespace irscope::mesa

// The stages of Vulkan's pipelines, by all their names.
#pragma once

#include <QString>

#include <array>

namespace irscope {

struct ShaderStage {
    const char* name;   ///< irscope's
    const char* suffix; ///< of a file, and for glslang
    const char* model;  ///< SPIR-V's
    const char* ofNir;  ///< after MESA_SHADER_
    std::uint32_t bit;  ///< Vulkan's
};

/// In the order in which they run.
inline constexpr auto kShaderStages = std::to_array<ShaderStage>({
    {"vertex", "vert", "Vertex", "VERTEX", 0x1},
    {"tess-control", "tesc", "TessellationControl", "TESS_CTRL", 0x2},
    {"tess-evaluation", "tese", "TessellationEvaluation", "TESS_EVAL", 0x4},
    {"geometry", "geom", "Geometry", "GEOMETRY", 0x8},
    {"task", "task", "TaskEXT", "TASK", 0x40},
    {"mesh", "mesh", "MeshEXT", "MESH", 0x80},
    {"fragment", "frag", "Fragment", "FRAGMENT", 0x10},
    {"compute", "comp", "GLCompute", "COMPUTE", 0x20},
});

/// By any of its names; null if there is none.
inline const ShaderStage* shaderStageNamed(const QString& name) {
    for (const ShaderStage& stage : kShaderStages)
        if (name == stage.name || name == stage.suffix || name == stage.model || name == stage.ofNir)
            return &stage;
    return nullptr;
}

} // namespace irscope

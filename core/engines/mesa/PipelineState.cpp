#include "core/engines/mesa/PipelineState.h"

#include "core/support/Text.h"

#include <QFloat16>

#include <bit>

namespace irscope::mesa {
namespace {

constexpr int kMaxSets = 32;
constexpr int kMaxColors = 8;
constexpr int kMaxPushBytes = 256;

/// From SPIR-V's capabilities to the features and extensions that some devices lack.
constexpr auto kNeeds = std::to_array<std::pair<const char*, const char*>>({
    {"Float64", "shaderFloat64"},
    {"Float16", "shaderFloat16"},
    {"Int64", "shaderInt64"},
    {"Int16", "shaderInt16"},
    {"Int8", "shaderInt8"},
    {"Int64Atomics", "shaderBufferInt64Atomics"},
    {"Int64ImageEXT", "VK_EXT_shader_image_atomic_int64"},
    {"AtomicFloat32AddEXT", "VK_EXT_shader_atomic_float"},
    {"AtomicFloat32MinMaxEXT", "VK_EXT_shader_atomic_float2"},
    {"MeshShadingEXT", "VK_EXT_mesh_shader"},
    {"RayQueryKHR", "VK_KHR_ray_query"},
    {"FragmentBarycentricKHR", "VK_KHR_fragment_shader_barycentric"},
    {"FragmentShadingRateKHR", "VK_KHR_fragment_shading_rate"},
    {"FragmentShaderPixelInterlockEXT", "VK_EXT_fragment_shader_interlock"},
    {"FragmentShaderSampleInterlockEXT", "VK_EXT_fragment_shader_interlock"},
    {"ShaderClockKHR", "VK_KHR_shader_clock"},
    {"CooperativeMatrixKHR", "VK_KHR_cooperative_matrix"},
    {"CooperativeMatrixNV", "VK_NV_cooperative_matrix"},
    {"GroupNonUniformPartitionedNV", "VK_NV_shader_subgroup_partitioned"},
    {"ShaderSMBuiltinsNV", "VK_NV_shader_sm_builtins"},
});

/// By a geometry shader's execution mode: a VkPrimitiveTopology.
constexpr auto kTopologies = std::to_array<std::tuple<const char*, int, const char*>>(
    {{"InputPoints", 0, "points"},
     {"InputLines", 1, "lines"},
     {"InputLinesAdjacency", 6, "lines with adjacency"},
     {"InputTrianglesAdjacency", 8, "triangles with adjacency"}});

/// The VkFormat that holds exactly these components.
int formatOf(Scalar scalar, int count) {
    const int kind = scalar.kind == 'f' ? 2 : scalar.kind == 'i' ? 1 : 0;
    return kind + (scalar.bits == 64   ? 110 + 3 * (count - 1)
                   : scalar.bits == 16 ? 74 + 7 * (count - 1)
                                       : 98 + 3 * (count - 1));
}

std::optional<std::uint64_t> bitsOf(const Constant& constant) {
    bool isNumber = false;
    std::uint64_t bits = 0;
    if (constant.scalar.kind == 'b') {
        isNumber = QStringList{"true", "false", "1", "0"}.contains(constant.value);
        bits = constant.value == "true" || constant.value == "1" ? 1 : 0;
    } else if (constant.scalar.kind == 'f') {
        const double value = constant.value.toDouble(&isNumber);
        bits = constant.scalar.bits == 64 ? std::bit_cast<std::uint64_t>(value)
               : constant.scalar.bits == 32
                   ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                   : std::bit_cast<std::uint16_t>(qfloat16(static_cast<float>(value)));
    } else {
        bits = constant.scalar.kind == 'i' ? constant.value.toLongLong(&isNumber, 0)
                                           : constant.value.toULongLong(&isNumber, 0);
    }
    return isNumber ? std::optional(bits) : std::nullopt;
}

class StateBuilder {
public:
    PipelineState state;

    Result<> addLayout(const Interface& shader) {
        for (const auto& [capability, need] : kNeeds)
            if (shader.capabilities.contains(capability))
                state.description << QString("needs ") + need;
        pushBytes_ = std::max(pushBytes_, shader.pushBytes);
        if (pushBytes_ > kMaxPushBytes)
            return fail(QString("the push constants take %1 bytes").arg(pushBytes_),
                        "Mesa's drivers have at most 256.");
        for (const Binding& binding : shader.bindings) {
            if (binding.set >= kMaxSets)
                return fail(QString("%1 is in descriptor set %2").arg(binding.name).arg(binding.set),
                            "Mesa's drivers have at most 32 sets.");
            Binding& known = bindings_.try_emplace({binding.set, binding.number}, binding).first->second;
            known.count = std::max(known.count, binding.count);
            // An image and a sampler at one binding are the two halves of a combined one.
            known.type =
                known.type != binding.type && std::max(known.type, binding.type) <= 2 ? 1 : known.type;
            if (binding.isUnsized)
                state.assumptions << QString("%1 has %2 descriptors").arg(binding.name).arg(binding.count);
        }
        return {};
    }

    Result<> addConstants(const Interface& shader, QStringList& unused) {
        for (const Constant& constant : shader.constants) {
            if (!constant.isGiven)
                continue;
            const std::optional<std::uint64_t> bits = bitsOf(constant);
            if (!bits)
                return fail(
                    QString("'%1' is no value for the constant %2").arg(constant.value).arg(constant.id),
                    "Write a number of its type, or true or false.");
            state.description
                << QString("constant %1 %2 %3").arg(constant.id).arg(constant.scalar.bits / 8).arg(*bits);
            unused.removeIf([&](const QString& each) {
                return each.startsWith(constant.name + u'=') ||
                       each.startsWith(QString("%1=").arg(constant.id));
            });
        }
        return {};
    }

    void finishLayout() {
        for (const auto& [place, binding] : bindings_)
            state.description << QString("binding %1 %2 %3 %4")
                                     .arg(binding.set)
                                     .arg(binding.number)
                                     .arg(binding.type)
                                     .arg(binding.count);
        state.description << QString("push %1").arg(pushBytes_);
        state.assumptions << "the layout has only what the shaders declare" << "no robust access";
    }

    void addGraphics(const Interfaces& stages) {
        const auto interfaceOfStage = [&](const char* suffix) {
            return stages.contains(shaderStageNamed(suffix)) ? stages.at(shaderStageNamed(suffix))
                                                             : Interface();
        };
        std::map<int, Slot> attributes;
        for (const Slot& slot : interfaceOfStage("vert").inputs) {
            Slot& whole = attributes.try_emplace(slot.location, slot).first->second;
            whole.count = std::clamp(slot.component + slot.count, whole.count, 4);
        }
        for (const auto& [location, slot] : attributes)
            state.description
                << QString("attribute %1 %2").arg(location).arg(formatOf(slot.scalar, slot.count));
        if (!attributes.empty())
            state.assumptions << "attributes are in one buffer, as the shader types them";
        addTopology(interfaceOfStage("tese"), interfaceOfStage("geom"),
                    stages.contains(shaderStageNamed("tese")));

        const Interface fragment = interfaceOfStage("frag");
        constexpr int kBytesForColors = 37;
        for (const Slot& slot : fragment.outputs)
            if (slot.location < kMaxColors)
                state.description << QString("color %1 %2")
                                         .arg(slot.location)
                                         .arg(slot.scalar.kind == 'f'
                                                  ? kBytesForColors
                                                  : formatOf({.kind = slot.scalar.kind}, 4));
        const bool writesDepth = fragment.builtIns.contains("FragDepth");
        if (writesDepth)
            state.description << "depth 126";
        state.assumptions << "colours are R8G8B8A8_UNORM, or 32-bit integers" << "one sample"
                          << "no blending or culling" << (writesDepth ? "depth is D32_SFLOAT" : "no depth");
    }

private:
    void addTopology(const Interface& evaluation, const Interface& geometry, bool hasPatches) {
        const int points = evaluation.modes.contains("Quads") ? 4 : 3;
        const auto* named = std::ranges::find_if(
            kTopologies, [&](const auto& each) { return geometry.modes.contains(std::get<0>(each)); });
        const auto [mode, number, name] =
            named != kTopologies.end() ? *named : std::tuple("", 3, "triangles");
        state.description << QString("topology %1 %2").arg(hasPatches ? 10 : number).arg(points);
        state.assumptions << (hasPatches ? QString("patches of %1 points").arg(points)
                                         : QString("a list of ") + name);
    }

    std::map<std::pair<int, int>, Binding> bindings_;
    int pushBytes_ = 0;
};

class TreeWriter {
public:
    std::string text;

    QString node(const QString& name, const QStringList& payload, int number = -1) {
        const QString reference = u'!' + QString::number(number < 0 ? ++last_ : number);
        text += toBytes(reference + " = !{" + (QStringList{quoted(name)} + payload).join(", ") + "}\n");
        return reference;
    }

    QString leaf(const QString& name, const QString& value) { return node(name, {quoted(value)}); }

    QString stage(const QString& name, const Interface& shader) {
        QStringList groups;
        const auto addGroup = [&](const char* title, const auto& items, auto describe) {
            QStringList leaves;
            for (const auto& item : items) {
                const auto [key, value] = describe(item);
                leaves << leaf(key, value);
            }
            if (!leaves.empty())
                groups << node(title, leaves);
        };
        const auto ofSlot = [](const Slot& slot) {
            return std::pair(QString("location %1").arg(slot.location), slot.type() + u' ' + slot.name);
        };
        addGroup("bindings", shader.bindings, [](const Binding& binding) {
            return std::pair(QString("set %1, binding %2").arg(binding.set).arg(binding.number),
                             binding.typeName + (u' ' + binding.name) +
                                 (binding.isUnsized   ? "[]"
                                  : binding.count > 1 ? QString("[%1]").arg(binding.count)
                                                      : ""));
        });
        if (shader.pushBytes > 0)
            groups << leaf("push constants", QString("%1 bytes").arg(shader.pushBytes));
        addGroup("specialisation constants", shader.constants, [](const Constant& constant) {
            return std::pair(QString("%1 %2").arg(constant.id).arg(constant.name).trimmed(),
                             constant.value + (constant.isGiven ? "" : " (default)"));
        });
        addGroup("inputs", shader.inputs, ofSlot);
        addGroup("outputs", shader.outputs, ofSlot);
        if (!shader.builtIns.empty())
            groups << leaf("built-ins", shader.builtIns.join(", "));
        groups << leaf("capabilities", shader.capabilities.join(", "));
        addGroup("execution modes", shader.modes.keys(), [&](const QString& mode) {
            return std::pair(mode, shader.modes[mode].empty() ? "on" : shader.modes[mode].join(u' '));
        });
        return node(name, groups);
    }

private:
    static QString quoted(QString name) {
        return "!\"" + name.replace(u'\\', "\\5C").replace(u'"', "\\22") + u'"';
    }

    int last_ = 0;
};

} // namespace

Result<PipelineState> stateFor(const Interfaces& stages, const QStringList& constants) {
    StateBuilder builder;
    QStringList unused = constants;
    QStringList known;
    for (const auto& [stage, shader] : stages) {
        TRY(builder.addLayout(shader));
        TRY(builder.addConstants(shader, unused));
        for (const Constant& constant : shader.constants)
            known << QString("%1 %2").arg(constant.id).arg(constant.name).trimmed();
    }
    if (!unused.empty())
        return fail("no shader has the specialisation constant '" + unused.front().section(u'=', 0, 0) +
                        u'\'',
                    known.empty() ? "They have none."
                                  : "Write ID=VALUE or NAME=VALUE for one of: " + known.join(", ") + u'.');
    builder.finishLayout();
    if (!stages.contains(shaderStageNamed("comp")))
        builder.addGraphics(stages);
    builder.state.description.removeDuplicates();
    builder.state.assumptions.removeDuplicates();
    return builder.state;
}

std::string interfaceAsMetadata(const Interfaces& stages, const QStringList& assumptions) {
    TreeWriter tree;
    QStringList roots;
    for (const auto& [stage, shader] : stages)
        roots << tree.stage(stage->name, shader);
    QStringList assumed;
    for (const QString& assumption : assumptions)
        assumed << tree.leaf(QString::number(assumed.size() + 1), assumption);
    tree.node("pipeline", roots << tree.node("assumed state", assumed), 0);
    return tree.text;
}

} // namespace irscope::mesa

#include "core/engines/mesa/StandIns.h"

namespace irscope::mesa {
namespace {

using Slots = std::vector<Slot>;

Slots withoutPatches(Slots all) {
    std::erase_if(all, [](const Slot& slot) { return slot.isOfPatch; });
    return all;
}

struct StandIn {
    QString heading;
    Slots inputs, outputs;
    QString inputIndex, outputIndex; ///< for the stages that see arrays of vertices
    QString body;                    ///< it may use `all`, which depends on every input

    QString toGlsl(bool isFragment) const {
        QString text =
            "#version 450\n#extension GL_EXT_shader_explicit_arithmetic_types : require\n" + heading + u'\n';
        const auto declare = [&](const Slot& slot, const QString& direction, const QString& index) {
            const QString name = QString("%1_%2_%3").arg(direction).arg(slot.location).arg(slot.component);
            const bool isArray = !index.isEmpty() && !slot.isOfPatch;
            const bool isFlat =
                isFragment && direction == "in" && (slot.scalar.kind != 'f' || slot.scalar.bits == 64);
            text += QString("layout(location = %1%2) ")
                        .arg(slot.location)
                        .arg(slot.component > 0 ? QString(", component = %1").arg(slot.component) : "") +
                    (slot.isOfPatch ? "patch "
                     : isFlat       ? "flat "
                                    : "") +
                    direction + u' ' + slot.type() + u' ' + name + (isArray ? "[];\n" : ";\n");
            return name + (isArray ? u'[' + index + u']' : QString());
        };
        QString code = "    float all = 1.0;\n";
        std::map<std::tuple<int, int, QString>, QString> passedOn;
        for (const Slot& slot : inputs) {
            const QString name = passedOn[{slot.location, slot.component, slot.type()}] =
                declare(slot, "in", inputIndex);
            for (int lane = 0; lane < slot.count; ++lane)
                code += "    all += float(" + name +
                        (slot.count > 1 ? QString("[%1]").arg(lane) : QString()) + ");\n";
        }
        for (int factor = 1; const Slot& slot : outputs) {
            QStringList lanes;
            for (int lane = 0; lane < slot.count; ++lane)
                lanes << QString("sin(all * %1.0)").arg(++factor) +
                             (slot.scalar.kind == 'f' ? "" : " * 100.0");
            const auto same = passedOn.find({slot.location, slot.component, slot.type()});
            code += "    " + declare(slot, "out", outputIndex) + " = " +
                    (same != passedOn.end() && !isFragment ? same->second
                                                           : slot.type() + u'(' + lanes.join(", ") + u')') +
                    ";\n";
        }
        return text + "void main() {\n" + code + "    " + body + "\n}\n";
    }
};

class StandInWriter {
public:
    explicit StandInWriter(const Interfaces& given) : given_(given) {}

    std::map<const ShaderStage*, QString> write() {
        if (find("comp") != nullptr)
            return {};
        if (find("task") != nullptr || find("mesh") != nullptr)
            add("mesh",
                {.heading = "#extension GL_EXT_mesh_shader : require\nlayout(local_size_x = 3) "
                            "in;\nlayout(triangles, max_vertices = 3, max_primitives = 1) out;",
                 .outputs = inputsAfter("mesh"),
                 .outputIndex = "gl_LocalInvocationIndex",
                 .body = "SetMeshOutputsEXT(3, 1); gl_MeshVerticesEXT[gl_LocalInvocationIndex].gl_Position = "
                         "vec4(gl_GlobalInvocationID, all); "
                         "gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);"});
        else
            addVertexStages();
        add("frag", {.inputs = outputsBefore("frag"), .outputs = {{.count = 4}}});
        return std::move(written_);
    }

private:
    const Interface* find(const char* suffix) const {
        const auto found = given_.find(shaderStageNamed(suffix));
        return found != given_.end() ? &found->second : nullptr;
    }

    /// Of the user's next shader.
    Slots inputsAfter(const char* suffix) const {
        const auto next = given_.upper_bound(shaderStageNamed(suffix));
        return next != given_.end() ? next->second.inputs : Slots();
    }

    Slots outputsBefore(const char* suffix) const {
        const ShaderStage* stage = shaderStageNamed(suffix);
        const auto next = given_.lower_bound(stage);
        const ShaderStage* last = next != given_.begin() ? std::prev(next)->first : nullptr;
        return !written_.empty() && (last == nullptr || written_.rbegin()->first > last) ? lastOutputs_
               : last != nullptr ? given_.at(last).outputs
                                 : Slots();
    }

    void add(const char* suffix, const StandIn& shader) {
        if (find(suffix) != nullptr)
            return;
        written_[shaderStageNamed(suffix)] = shader.toGlsl(suffix == QString("frag"));
        lastOutputs_ = shader.outputs;
    }

    void addVertexStages() {
        const Slots fed = withoutPatches(inputsAfter("vert"));
        add("vert", {.heading = "layout(location = 27) in vec4 position;",
                     .inputs = fed,
                     .outputs = fed,
                     .body = "gl_Position = position;"});
        if (find("tese") != nullptr)
            add("tesc",
                {.heading =
                     QString("layout(vertices = %1) out;").arg(find("tese")->modes.contains("Quads") ? 4 : 3),
                 .inputs = outputsBefore("tesc"),
                 .outputs = inputsAfter("tesc"),
                 .inputIndex = "gl_InvocationID",
                 .outputIndex = "gl_InvocationID",
                 .body = "gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position; "
                         "gl_TessLevelOuter = float[](all, all, all, all); gl_TessLevelInner = float[](all, "
                         "all);"});
        if (const Interface* control = find("tesc"))
            add("tese", {.heading = QString("layout(%1) in;")
                                        .arg(control->modes.contains("Quads")      ? "quads"
                                             : control->modes.contains("Isolines") ? "isolines"
                                                                                   : "triangles"),
                         .inputs = outputsBefore("tese"),
                         .outputs = inputsAfter("tese"),
                         .inputIndex = "int(gl_TessCoord.x * 2.0)",
                         .body = "gl_Position = gl_in[0].gl_Position * all;"});
    }

    const Interfaces& given_;
    std::map<const ShaderStage*, QString> written_;
    Slots lastOutputs_;
};

} // namespace

std::map<const ShaderStage*, QString> standInsFor(const Interfaces& given) {
    return StandInWriter(given).write();
}

} // namespace irscope::mesa

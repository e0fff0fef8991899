#include "core/engines/mesa/Reflection.h"

#include <QSet>

namespace irscope::mesa {
namespace {

constexpr int kAssumedArraySize = 64;
constexpr int kMaxLocations = 64;
constexpr int kMaxTypeDepth = 32;
constexpr qint64 kMaxSize = 1 << 20;

class Reflector {
public:
    Reflector(const std::vector<Instruction>& module, const EntryPoint& entry, const QStringList& constants)
        : module_(module), entry_(entry) {
        for (const Instruction& instruction : module)
            index(instruction);
        for (const Instruction& instruction : module)
            if (instruction.opcode.startsWith("OpSpecConstant") &&
                decorations_.contains(instruction.result + " SpecId"))
                addConstant(instruction, constants);
    }

    Interface reflect() {
        const QSet<QString> used = idsUsedBy(function_);
        for (const bool isUsed : {true, false})
            for (const Instruction& instruction : module_)
                if (instruction.opcode == "OpVariable" &&
                    (used.contains(instruction.result) || listed_.contains(instruction.result)) == isUsed)
                    addVariable(instruction);
        for (const Instruction& instruction : module_)
            if (instruction.opcode.startsWith("OpExecutionMode") &&
                instruction.operands.value(0) == function_)
                interface_.modes[instruction.operands.value(1)] = instruction.operands.mid(2);
        return std::move(interface_);
    }

private:
    void index(const Instruction& instruction) {
        const QStringList& operands = instruction.operands;
        if (!instruction.result.isEmpty())
            definitions_[instruction.result] = &instruction;
        if (instruction.opcode == "OpName")
            names_[operands.value(0)] = withoutQuotes(operands.value(1));
        else if (instruction.opcode == "OpDecorate")
            decorations_[operands.mid(0, 2).join(u' ')] = operands.value(2);
        else if (instruction.opcode == "OpMemberDecorate")
            decorations_[operands.mid(0, 3).join(u' ')] = operands.value(3);
        else if (instruction.opcode == "OpCapability")
            interface_.capabilities << operands.value(0);
        if (instruction.opcode == "OpEntryPoint" && operands.value(0) == entry_.model &&
            withoutQuotes(operands.value(2)) == entry_.name) {
            function_ = operands.value(1);
            listed_ = operands.mid(3);
        }
    }

    const Instruction& definitionOf(const QString& id) const {
        static const Instruction none;
        return *definitions_.value(id, &none);
    }

    int decoration(const QString& target, const char* name, int fallback = 0) const {
        return std::clamp(decorations_.value(target + u' ' + name, QString::number(fallback)).toInt(), 0,
                          static_cast<int>(kMaxSize));
    }

    QSet<QString> idsUsedBy(const QString& entry) const {
        QSet<QString> used{entry};
        for (QStringList open{entry}; !open.empty();)
            for (const Instruction* at = definitions_.value(open.takeLast());
                 at != nullptr && at <= &module_.back() && at->opcode != "OpFunctionEnd"; ++at)
                for (const QString& operand : at->operands) {
                    if (!used.contains(operand) && definitionOf(operand).opcode == "OpFunction")
                        open << operand;
                    used << operand;
                }
        return used;
    }

    static Scalar scalarOf(const Instruction& type) {
        if (type.opcode == "OpTypeBool")
            return {.kind = 'b'};
        return {.kind = type.opcode == "OpTypeFloat"    ? 'f'
                        : type.operands.value(1) == "1" ? 'i'
                                                        : 'u',
                .bits = std::clamp(type.operands.value(0).toInt(), 8, 64)};
    }

    void addConstant(const Instruction& instruction, const QStringList& given) {
        Constant constant{
            .name = names_.value(instruction.result),
            .id = decorations_.value(instruction.result + " SpecId").toInt(),
            .scalar = scalarOf(definitionOf(instruction.operands.value(0))),
            .value = instruction.operands.value(1, instruction.opcode.endsWith("True") ? "true" : "false")};
        for (const QString& each : given)
            if (const QString key = each.section(u'=', 0, 0);
                key == QString::number(constant.id) || (key == constant.name && !key.isEmpty())) {
                constant.value = each.section(u'=', 1);
                constant.isGiven = true;
            }
        values_[instruction.result] = constant.value;
        interface_.constants.push_back(std::move(constant));
    }

    /// It is assumed where it is not known before the driver has specialised the shader.
    std::optional<int> lengthOf(const Instruction& array) const {
        const QString id = array.operands.value(1);
        const int length =
            values_
                .value(id, definitionOf(id).opcode == "OpConstant" ? definitionOf(id).operands.value(1) : "")
                .toInt(nullptr, 0);
        return length > 0 ? std::optional(std::min(length, static_cast<int>(kMaxSize))) : std::nullopt;
    }

    qint64 sizeOf(const Instruction& type, int depth = 0) const {
        const Instruction& element = definitionOf(type.operands.value(0));
        qint64 size = type.opcode == "OpTypePointer" ? 8 : scalarOf(type).bits / 8;
        if (depth > kMaxTypeDepth)
            return 0;
        if (type.opcode == "OpTypeVector")
            size = sizeOf(element, depth + 1) * type.operands.value(1).toShort();
        else if (type.opcode == "OpTypeMatrix")
            size = std::max<qint64>(sizeOf(element, depth + 1), 16) * type.operands.value(1).toShort();
        else if (type.opcode == "OpTypeArray")
            size = qint64{lengthOf(type).value_or(1)} * decoration(type.result, "ArrayStride");
        if (type.opcode == "OpTypeStruct" && !type.operands.empty()) {
            const auto offsetOf = [&](qsizetype member) {
                return decoration(type.result + u' ' + QString::number(member), "Offset");
            };
            qsizetype last = 0;
            for (qsizetype member = 1; member < type.operands.size(); ++member)
                last = offsetOf(member) > offsetOf(last) ? member : last;
            size = offsetOf(last) + sizeOf(definitionOf(type.operands[last]), depth + 1);
        }
        return std::clamp<qint64>(size, 0, kMaxSize);
    }

    void addVariable(const Instruction& variable) {
        const QString storage = variable.operands.value(1);
        const Instruction* type = &definitionOf(definitionOf(variable.operands.value(0)).operands.value(1));
        if (storage == "PushConstant")
            interface_.pushBytes =
                std::max(interface_.pushBytes, static_cast<int>(sizeOf(*type) + 3) / 4 * 4);
        else if (decorations_.contains(variable.result + " Binding"))
            addBinding(variable, type, storage);
        else if ((storage == "Input" || storage == "Output") && listed_.contains(variable.result))
            addVarying(variable, type, storage == "Input");
    }

    void addBinding(const Instruction& variable, const Instruction* type, const QString& storage) {
        Binding binding{.set = decoration(variable.result, "DescriptorSet"),
                        .number = decoration(variable.result, "Binding")};
        if (type->opcode.endsWith("Array")) {
            binding.isUnsized = !lengthOf(*type);
            binding.count = lengthOf(*type).value_or(kAssumedArraySize);
            type = &definitionOf(type->operands.value(0));
        }
        binding.name = names_.value(variable.result).isEmpty() ? names_.value(type->result)
                                                               : names_.value(variable.result);
        std::tie(binding.type, binding.typeName) = descriptorFor(*type, storage);
        interface_.bindings.push_back(std::move(binding));
    }

    std::pair<int, const char*> descriptorFor(const Instruction& type, const QString& storage) const {
        if (type.opcode == "OpTypeSampler")
            return {0, "sampler"};
        if (type.opcode.startsWith("OpTypeAccelerationStructure"))
            return {1000150000, "acceleration structure"};
        if (type.opcode == "OpTypeStruct")
            return storage == "StorageBuffer" || decorations_.contains(type.result + " BufferBlock")
                       ? std::pair(7, "storage buffer")
                       : std::pair(6, "uniform buffer");
        const bool isCombined = type.opcode == "OpTypeSampledImage";
        const QStringList& image = (isCombined ? definitionOf(type.operands.value(0)) : type).operands;
        const bool isStorage = image.value(5) == "2";
        if (image.value(1) == "Buffer")
            return isStorage ? std::pair(5, "storage texel buffer") : std::pair(4, "uniform texel buffer");
        if (image.value(1) == "SubpassData")
            return {10, "input attachment"};
        return isCombined  ? std::pair(1, "combined image and sampler")
               : isStorage ? std::pair(3, "storage image")
                           : std::pair(2, "sampled image");
    }

    void addVarying(const Instruction& variable, const Instruction* type, bool isInput) {
        if (decorations_.contains(variable.result + " BuiltIn")) {
            interface_.builtIns << decorations_.value(variable.result + " BuiltIn");
            return;
        }
        const Instruction& innermost =
            type->opcode == "OpTypeArray" ? definitionOf(type->operands.value(0)) : *type;
        Slot slot{.name = names_.value(variable.result),
                  .location = decoration(variable.result, "Location"),
                  .component = decoration(variable.result, "Component"),
                  .isOfPatch = decorations_.contains(variable.result + " Patch") ||
                               decorations_.contains(innermost.result + " 0 Patch")};
        // Some stages see an array, with an element for each vertex.
        const bool seesVertices =
            isInput ? entry_.model.startsWith("Tessellation") || entry_.model == "Geometry" ||
                          decorations_.contains(variable.result + " PerVertexKHR")
                    : entry_.model == "TessellationControl" || entry_.model == "MeshEXT";
        flatten(seesVertices && !slot.isOfPatch ? innermost : *type, slot,
                isInput ? interface_.inputs : interface_.outputs, 0);
    }

    /// Moves `next` past the locations that the type takes.
    void flatten(const Instruction& type, Slot& next, std::vector<Slot>& all, int depth) {
        if (depth > kMaxTypeDepth || next.location >= kMaxLocations || ++visits_ > kMaxSize)
            return;
        const Instruction& element = definitionOf(type.operands.value(0));
        if (type.opcode == "OpTypeStruct") {
            for (qsizetype index = 0; index < type.operands.size(); ++index) {
                const QString member = type.result + u' ' + QString::number(index);
                next.location = decoration(member, "Location", next.location);
                if (decorations_.contains(member + " BuiltIn"))
                    interface_.builtIns << decorations_.value(member + " BuiltIn");
                else
                    flatten(definitionOf(type.operands[index]), next, all, depth + 1);
            }
        } else if (type.opcode == "OpTypeArray" || type.opcode == "OpTypeMatrix") {
            const int length =
                type.opcode == "OpTypeArray" ? lengthOf(type).value_or(1) : type.operands.value(1).toInt();
            for (int index = 0; index < std::min(length, kMaxLocations); ++index)
                flatten(element, next, all, depth + 1);
        } else {
            const bool isVector = type.opcode == "OpTypeVector";
            next.scalar = scalarOf(isVector ? element : type);
            next.count = isVector ? std::clamp(type.operands.value(1).toInt(), 1, 4) : 1;
            all.push_back(next);
            next.location += next.scalar.bits * next.count > 128 ? 2 : 1;
        }
    }

    const std::vector<Instruction>& module_;
    const EntryPoint& entry_;
    QString function_;
    QStringList listed_; ///< the variables that the entry point names
    QHash<QString, const Instruction*> definitions_;
    QHash<QString, QString> names_;
    QHash<QString, QString> values_;      ///< of specialisation constants
    QHash<QString, QString> decorations_; ///< their first operands, by "%id Name" or "%id member Name"
    qint64 visits_ = 0;
    Interface interface_;
};

} // namespace

QString Slot::type() const {
    const QString size = QString::number(scalar.bits);
    if (count > 1)
        return QChar(scalar.kind) + size + "vec" + QString::number(count);
    return (scalar.kind == 'f' ? "float" : scalar.kind == 'i' ? "int" : "uint") + size + "_t";
}

std::vector<EntryPoint> entryPointsOf(const std::vector<Instruction>& module) {
    std::vector<EntryPoint> entries;
    for (const Instruction& instruction : module)
        if (instruction.opcode == "OpEntryPoint")
            entries.push_back({.model = instruction.operands.value(0),
                               .name = withoutQuotes(instruction.operands.value(2))});
    return entries;
}

Interface interfaceOf(const std::vector<Instruction>& module, const EntryPoint& entry,
                      const QStringList& constants) {
    return Reflector(module, entry, constants).reflect();
}

} // namespace irscope::mesa

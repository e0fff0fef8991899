#include "core/engines/mesa/SpirvText.h"

#include "core/engines/Structure.h"
#include "core/support/Text.h"

#include <QRegularExpression>

namespace irscope::mesa {
namespace {

bool isNumber(const QString& id) {
    return id.size() > 1 && id[1].isDigit();
}

/// The disassembler names a type after its parts, and so some names have the number of a part in them.
bool holdsNumber(const Instruction& declaration, const QHash<QString, QString>& renamed) {
    return isNumber(declaration.result) ||
           (declaration.opcode.startsWith("OpType") && declaration.opcode != "OpTypeStruct" &&
            std::ranges::any_of(declaration.operands,
                                [&](const QString& each) { return renamed.contains(each); })) ||
           declaration.result.startsWith("%_struct_");
}

/// The name is the opcode and a hash of the definition, so it lasts while the number may not.
void nameDeclarations(std::vector<Instruction>& module) {
    QHash<QString, QString> names;
    QSet<QString> taken;
    bool isInFunction = false;
    for (Instruction instruction : module) {
        if (!isInFunction && holdsNumber(instruction, names)) {
            for (QString& operand : instruction.operands)
                operand = names.value(operand, isNumber(operand) ? "%" : operand);
            const QString stem =
                u'%' + instruction.opcode.mid(2).toLower().remove("constant").remove("type") + u'_';
            auto hash = static_cast<std::uint16_t>(qChecksum(instruction.operands.join(u' ').toUtf8()));
            while (taken.contains(stem + QString::number(hash, 16)) && taken.size() < 0xffff)
                ++hash;
            taken << (names[instruction.result] = stem + QString::number(hash, 16));
        }
        isInFunction =
            instruction.opcode == "OpFunction" || (isInFunction && instruction.opcode != "OpFunctionEnd");
    }
    for (Instruction& instruction : module) {
        instruction.result = names.value(instruction.result, instruction.result);
        for (QString& operand : instruction.operands)
            operand = names.value(operand, operand);
    }
}

} // namespace

QString Instruction::toString() const {
    return (result.isEmpty() ? QString() : result + " = ") + (QStringList{opcode} + operands).join(u' ');
}

std::vector<Instruction> instructionsIn(std::string_view text) {
    // A string may run over many lines, as a source in OpSource does.
    static const QRegularExpression token(R"("(?:[^"\\]++|\\[\s\S])*+"|;.*|\n|[^\s";]+)");
    std::vector<Instruction> module;
    QStringList words;
    for (const QRegularExpressionMatch& match : token.globalMatch(toQString(text) + u'\n')) {
        if (match.captured() != "\n") {
            if (!match.captured().startsWith(u';'))
                words << match.captured().replace(u'\n', u' ');
            continue;
        }
        const qsizetype opcode = words.value(1) == "=" ? 2 : 0;
        if (words.value(opcode).startsWith("Op"))
            module.push_back({.result = opcode > 0 ? words.front() : QString(),
                              .opcode = words[opcode],
                              .operands = words.mid(opcode + 1)});
        words.clear();
    }
    return module;
}

QString withoutQuotes(const QString& operand) {
    static const QRegularExpression escape(R"(\\(.))");
    return operand.mid(1, operand.size() - 2).replace(escape, "\\1");
}

std::vector<protocol::Change> partsOfModule(std::vector<Instruction> module, const QString& entry,
                                            const QString& suffix) {
    nameDeclarations(module);
    QHash<QString, QString> entries;
    QHash<QString, QString> models;
    for (const Instruction& instruction : module)
        if (instruction.opcode == "OpEntryPoint") {
            entries[instruction.operands.value(1)] = withoutQuotes(instruction.operands.value(2));
            models[instruction.operands.value(1)] = instruction.operands.value(0);
        }
    // Entry points of different stages may have one name. Only the one that is compiled has to keep it.
    const auto nameOf = [&](const QString& id) {
        const bool isChosen =
            entries.value(id) == entry.section(u' ', 1) && models.value(id) == entry.section(u' ', 0, 0);
        return toBytes(
            (isChosen ? entries[id] : id.mid(1) + (id.mid(1) == entry.section(u' ', 1) ? "_" : "")) + suffix);
    };

    std::vector<protocol::Change> parts{
        {.kind = protocol::PartKind::Header, .name = toBytes(suffix.mid(1)), .dialect = "spirv-ir"}};
    protocol::Calls calls;
    bool isInFunction = false;
    for (const Instruction& instruction : module) {
        if (instruction.opcode == "OpFunction") {
            parts.push_back({.name = nameOf(instruction.result), .dialect = "spirv-ir"});
            calls = {.convention = models.contains(instruction.result)
                                       ? "OpEntryPoint " + toBytes(models[instruction.result])
                                       : ""};
            isInFunction = true;
        }
        const bool isAtMargin =
            !isInFunction ||
            QStringList{"OpFunction", "OpLabel", "OpFunctionEnd"}.contains(instruction.opcode);
        (isInFunction ? parts.back() : parts.front()).text +=
            (isAtMargin ? "" : "  ") + toBytes(instruction.toString()) + '\n';
        if (const std::string callee =
                instruction.opcode == "OpFunctionCall" ? nameOf(instruction.operands.value(1)) : "";
            !callee.empty() && std::ranges::count(calls.callees, callee) == 0)
            calls.callees.push_back(callee);
        if (instruction.opcode == "OpFunctionEnd" && std::exchange(isInFunction, false)) {
            importing::readStructure(parts.back());
            parts.back().calls = calls;
        }
    }
    return parts;
}

} // namespace irscope::mesa

// LLVM IR, as LLVM prints it.
#include "core/ir/Dialects.h"
#include "core/ir/llvm/Phrases.h"
#include "core/support/Text.h"

namespace irscope {
namespace {

constexpr std::string_view kAttributesComment = "; Function Attrs: ";

bool isTailMarker(std::string_view word) {
    return isAmong(word, {"tail", "musttail", "notail"});
}

class LlvmIrDialect final : public Dialect {
public:
    LlvmIrDialect() : Dialect("llvm", "LLVM IR") {}

    bool startsFunction(std::string_view line) const override { return line.starts_with("define "); }

    /// The further lines of a `switch` or a `landingpad` are indented more.
    bool isInstruction(std::string_view line) const override {
        return Dialect::isInstruction(line) && line[2] != ' ' && line[2] != ']';
    }

    bool isPseudo(std::string_view line) const override { return contains(line, "@llvm.dbg."); }

    std::vector<std::string_view> targetsIn(std::string_view line) const override {
        std::vector<std::string_view> targets;
        if (contains(line, "label %"))
            for (Cursor at{.line = line, .tokens = tokensOf(line)}; !at.isAtEnd(); ++at.at)
                if (at.word(-1) == "label" && at.kind() == TokenKind::Local)
                    targets.push_back(at.word().substr(1));
        return targets;
    }

    std::string_view opcodeIn(std::string_view line, const Tokens& tokens) const override {
        const std::size_t start = contains(line, " = ") ? line.find(" = ") : 0;
        const auto opcode = std::ranges::find_if(tokens, [&](const Token& token) {
            return token.begin >= start && token.kind == TokenKind::Word && !isTailMarker(token.in(line));
        });
        if (opcode == tokens.end())
            return {};
        const auto callee = std::ranges::find(opcode, tokens.end(), TokenKind::Global, &Token::kind);
        return (opcode->in(line) == "call" && callee != tokens.end() ? callee : opcode)->in(line);
    }

    /// The names of types and blocks are among them. How large a value is, only the compiler knows.
    std::vector<RegisterOperand> registersIn(std::string_view line) const override {
        std::vector<RegisterOperand> found;
        const bool isPhi = contains(line, " = phi ");
        for (Cursor at{.line = line, .tokens = tokensOf(line)}; !at.isAtEnd(); ++at.at) {
            if (at.kind() != TokenKind::Local)
                continue;
            const bool writes = at.at == 0 && at.word(1) == "=";
            found.push_back({.span = {.begin = at.token().begin, .end = at.token().end()},
                             .file = toQString(at.word()),
                             .reads = !writes,
                             .writes = writes,
                             .isVirtual = true,
                             .fromBlock = isPhi && at.word(1) == "," && at.kind(2) == TokenKind::Local
                                              ? at.word(2).substr(1)
                                              : ""});
        }
        return found;
    }

    Edits minorPhrasesIn(std::string_view line, const Repeats& /*repeats*/) const override {
        return minorPhrasesInIr({.line = line, .tokens = tokensOf(line)});
    }

    std::vector<Definition> definitionsIn(std::string_view module) const override {
        std::vector<Definition> definitions;
        bool isOpen = false;
        for (const std::string_view whole : splitLines(module)) {
            const bool isAttributes = whole.starts_with(kAttributesComment);
            const std::string_view line = isAttributes ? trimmed(whole) : codeIn(whole);
            if (line.empty() || line.starts_with("source_filename"))
                continue;
            if (!isOpen)
                definitions.emplace_back();
            Definition& definition = definitions.back();
            definition.lines.push_back(line);
            if (startsFunction(line))
                definition.function = firstGlobalIn(line);
            isOpen = isAttributes || (!definition.function.isEmpty() && whole != "}");
        }
        return definitions;
    }

private:
    Style styleOfWord(Styling& at) const override {
        if (isNumbered(at.word(), "i") || isAmong(at.word(), {"void", "half", "bfloat", "float", "double",
                                                              "ptr", "label", "metadata", "addrspace", "x"}))
            return Style::Type;
        if (isAmong(at.word(), {"true", "false", "null", "undef", "poison", "zeroinitializer"}))
            return Style::Number;
        return isTailMarker(at.word()) ? Style::Keyword : at.opcodeOrKeyword();
    }
};

} // namespace

const Dialect& llvmIr() {
    static const LlvmIrDialect dialect;
    return dialect;
}

std::string_view defineLineOf(std::string_view function) {
    const std::size_t start = function.starts_with("define ") ? 0 : function.find("\ndefine ") + 1;
    return function.substr(start, function.find('\n', start) - start);
}

bool isNumberedName(std::string_view name) {
    return name.size() > 1 && name.find_first_not_of("0123456789", 1) == std::string_view::npos;
}

bool isDebugStatement(std::string_view line) {
    return line.starts_with(' ') &&
           (contains(line, "#dbg_") || contains(line, "@llvm.dbg.") || contains(line, " DBG_"));
}

QString firstGlobalIn(std::string_view line) {
    for (const Token& token : llvmIr().tokensOf(line))
        if (token.in(line).starts_with('@'))
            return unescapedName(token.in(line));
    return {};
}

} // namespace irscope

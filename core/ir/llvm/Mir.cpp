// LLVM's machine code, as it is printed between passes and as it is written in a `.mir` file.
#include "core/ir/Dialects.h"
#include "core/ir/llvm/MirRegisters.h"
#include "core/ir/llvm/Phrases.h"
#include "core/support/Text.h"

namespace irscope {
namespace {

bool isCapital(char letter) {
    return letter >= 'A' && letter <= 'Z';
}

class MirDialect final : public Dialect {
public:
    MirDialect()
        : Dialect("mir", "machine code",
                  {.spelling = {.hasSigils = true, .hasColonLabels = true, .isMachineCode = true},
                   .hasRegisters = true,
                   .inheritsIds = false}) {}

    bool startsFunction(std::string_view line) const override { return line.starts_with("# Machine code"); }

    std::string_view labelIn(std::string_view line) const override {
        return line.starts_with("bb.") ? line.substr(0, line.find_first_not_of("0123456789", 3)) : "";
    }

    bool isInstruction(std::string_view line) const override {
        return Dialect::isInstruction(line) && !trimmed(line).starts_with("successors:") &&
               !trimmed(line).starts_with("liveins:");
    }

    bool isPseudo(std::string_view line) const override {
        return trimmed(line).starts_with("DBG_") || trimmed(line).starts_with("BUNDLE");
    }

    std::vector<std::string_view> targetsIn(std::string_view line) const override {
        std::vector<std::string_view> targets;
        if (trimmed(line).starts_with("successors:"))
            for (const Token& token : tokensOf(line))
                if (token.kind == TokenKind::Local)
                    targets.push_back(token.in(line).substr(1));
        return targets;
    }

    /// A subregister or a class may follow the name, as in `%5.sub0:vreg_64`.
    std::string_view resultIn(std::string_view line) const override {
        const std::string_view results = Dialect::resultIn(line);
        return results.substr(0, results.find_first_of(":. ,"));
    }

    std::string_view opcodeIn(std::string_view line, const Tokens& tokens) const override {
        const std::size_t start = contains(line, " = ") ? line.find(" = ") : 0;
        const auto opcode = std::ranges::find_if(tokens, [&](const Token& token) {
            return token.begin >= start && token.kind == TokenKind::Word && isCapital(line[token.begin]);
        });
        return opcode != tokens.end() ? opcode->in(line) : "";
    }

    /// The code generator notes these about liveness as it goes.
    bool isBookkeeping(std::string_view word) const override {
        return isAmong(word, {"killed", "dead", "renamable", "undef"});
    }

    std::vector<RegisterOperand> registersIn(std::string_view line) const override {
        return registersInMir(line);
    }

    Edits minorPhrasesIn(std::string_view line, const Repeats& repeats) const override {
        return minorPhrasesInMir({.line = line, .tokens = tokensOf(line)}, repeats);
    }

    /// Only the machine functions, and not the IR before them.
    std::vector<Definition> definitionsIn(std::string_view module) const override {
        std::vector<Definition> definitions;
        bool inBody = false;
        for (const std::string_view line : splitLines(module)) {
            if (line.starts_with("name:"))
                definitions.push_back({.function = toQString(trimmed(line.substr(5))).remove(u'\'')});
            if (!line.empty() && !line.starts_with(' '))
                inBody = line.starts_with("body:") && !definitions.empty();
            else if (const std::string_view code = codeIn(line); inBody && !code.empty())
                definitions.back().lines.push_back(code);
        }
        return definitions;
    }

private:
    Style styleOfWord(Styling& at) const override {
        if (at.word(-1) == ":" && at.kind(-2) == TokenKind::Local)
            return Style::Type; // a register class
        return at.line.starts_with(' ') && std::ranges::any_of(at.word(), isCapital) ? at.opcodeOrKeyword()
                                                                                     : Style::Keyword;
    }
};

} // namespace

const Dialect& mir() {
    static const MirDialect dialect;
    return dialect;
}

} // namespace irscope

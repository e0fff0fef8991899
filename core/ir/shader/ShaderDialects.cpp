// The forms that a shader passes through: SPIR-V, Mesa's NIR, and the IRs of its back ends for AMD and Intel.
#include "core/ir/Dialects.h"
#include "core/support/Text.h"

namespace irscope {
namespace {

/// Only functions and blocks start at the margin. What a function uses of its module has a name, and no
/// number.
class SpirvIr final : public Dialect {
public:
    SpirvIr() : Dialect("spirv-ir", "SPIR-V", {.numbersTypes = false}) {}

    bool startsFunction(std::string_view line) const override { return contains(line, " = OpFunction "); }
    std::string_view labelIn(std::string_view line) const override {
        return line.starts_with('%') && line.ends_with(" = OpLabel") ? line.substr(1, line.find(' ') - 1)
                                                                     : std::string_view();
    }
    std::vector<std::string_view> targetsIn(std::string_view line) const override {
        return line.starts_with("  OpBranch") || line.starts_with("  OpSwitch")
                   ? Dialect::targetsIn(line)
                   : std::vector<std::string_view>();
    }
    bool isPseudo(std::string_view line) const override {
        return line.starts_with("  OpLine") || line.starts_with("  OpNoLine");
    }
};

/// What Mesa's three have in common: a result may have its type before it, and comments are C's.
class MesaIr : public Dialect {
public:
    MesaIr(QString id, QString title, std::span<const std::string_view> numberedNames)
        : Dialect(std::move(id), std::move(title),
                  {.spelling = {.hasSigils = true, .numberedNames = numberedNames},
                   .comment = "//",
                   .renamesAllValues = true}) {}

    bool startsFunction(std::string_view line) const override { return line.starts_with("impl "); }
    bool isInstruction(std::string_view line) const override {
        const std::string_view content = trimmed(line);
        return Dialect::isInstruction(line) && labelIn(line).empty() && !content.starts_with('/') &&
               !content.starts_with('}') && !content.ends_with('{');
    }
    std::string_view resultIn(std::string_view line) const override {
        const std::string_view left = line.substr(0, line.find(" = "));
        return left.size() < line.size() ? firstLocalIn(left) : std::string_view();
    }
    std::string_view opcodeIn(std::string_view line, const Tokens& tokens) const override {
        const std::size_t start = resultIn(line).empty() ? 0 : line.find(" = ");
        int depth = 0;
        for (const Token& token : tokens) {
            const std::string_view word = token.in(line);
            depth += word == "(" ? 1 : word == ")" ? -1 : 0;
            if (token.begin >= start && depth == 0 && word != "intrinsic" &&
                (token.kind == TokenKind::Word || token.kind == TokenKind::Global))
                return word.substr(word.starts_with('@') ? 1 : 0);
        }
        return {};
    }

protected:
    std::string_view firstLocalIn(std::string_view text) const {
        const Tokens tokens = tokensOf(text);
        const auto local = std::ranges::find(tokens, TokenKind::Local, &Token::kind);
        return local != tokens.end() ? local->in(text) : std::string_view();
    }

    Style styleOfWord(Styling& at) const override {
        const std::size_t assignment = at.line.find(" = ");
        if (assignment != std::string_view::npos && at.token().begin < assignment &&
            !resultIn(at.line).empty())
            return Style::Type;
        if (at.word(-1) == ":")
            return Style::Type;
        return at.depth > 0 || at.word() == "intrinsic" ? Style::Keyword : at.opcodeOrKeyword();
    }
};

constexpr std::array<std::string_view, 3> kNamesOfNir{"ssa_", "block_", "b"};
constexpr std::array<std::string_view, 1> kNamesOfAco{"BB"};
constexpr std::array<std::string_view, 2> kNamesOfBrw{"vgrf", "v"};

/// Before Mesa 23 it has `ssa_5` and `block_2`, and since then `%5` and `b2`.
class Nir final : public MesaIr {
public:
    Nir() : MesaIr("nir", "NIR", kNamesOfNir) {}

    std::string_view labelIn(std::string_view line) const override {
        const std::size_t block = line.find("block ");
        return block < line.find(':') && contains(line, ":") && line.starts_with(' ') &&
                       !contains(line, " = ")
                   ? firstLocalIn(line)
                   : std::string_view();
    }
    std::vector<std::string_view> targetsIn(std::string_view line) const override {
        std::vector<std::string_view> names;
        const std::string_view successors = textAfter(line, "succs:");
        for (const Token& token : tokensOf(successors))
            names.push_back(token.in(successors));
        return names;
    }
};

class Aco final : public MesaIr {
public:
    Aco() : MesaIr("aco", "ACO IR", kNamesOfAco) {}

    std::string_view labelIn(std::string_view line) const override {
        return line.starts_with("BB") ? trimmed(line) : std::string_view();
    }
    std::vector<std::string_view> targetsIn(std::string_view /*line*/) const override { return {}; }
    bool isPseudo(std::string_view line) const override { return contains(line, "p_logical_"); }
};

/// It has no labels, and the first operand is the result.
class Brw final : public MesaIr {
public:
    Brw() : MesaIr("brw", "Intel's back-end IR", kNamesOfBrw) {}

    std::string_view labelIn(std::string_view /*line*/) const override { return {}; }
    std::vector<std::string_view> targetsIn(std::string_view /*line*/) const override { return {}; }
    std::string_view resultIn(std::string_view line) const override {
        return firstLocalIn(line.substr(0, line.find(',')));
    }
    std::string_view opcodeIn(std::string_view line, const Tokens& /*tokens*/) const override {
        const std::string_view rest = trimmed(trimmed(line).starts_with('(') ? textAfter(line, ")") : line);
        return rest.substr(0, rest.find_first_of("(."));
    }
    bool isPseudo(std::string_view line) const override { return line.starts_with("  undef("); }
};

} // namespace

std::vector<std::unique_ptr<Dialect>> makeShaderDialects() {
    std::vector<std::unique_ptr<Dialect>> dialects;
    dialects.push_back(std::make_unique<SpirvIr>());
    dialects.push_back(std::make_unique<Nir>());
    dialects.push_back(std::make_unique<Aco>());
    dialects.push_back(std::make_unique<Brw>());
    return dialects;
}

} // namespace irscope

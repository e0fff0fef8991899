// MLIR, in whichever of its own dialects, and XLA's HLO, which reads much like it.
#include "core/ir/Dialects.h"
#include "core/support/Text.h"

namespace irscope {
namespace {

class MlirDialect final : public Dialect {
public:
    MlirDialect(QString id, QString title)
        : Dialect(std::move(id), std::move(title),
                  {.renamesAllValues = true, .reusesNames = true, .isOfJit = true}) {}

    std::string_view labelIn(std::string_view line) const override {
        return line.starts_with('^') ? line.substr(1, line.find_first_of("(:") - 1) : std::string_view();
    }

    bool isInstruction(std::string_view line) const override {
        const std::string_view content = trimmed(line);
        return Dialect::isInstruction(line) && !content.starts_with('}') && !content.starts_with('^') &&
               !content.starts_with("//");
    }

    std::string_view resultIn(std::string_view line) const override {
        return trimmed(line).starts_with('%') ? Dialect::resultIn(line) : std::string_view();
    }

    std::string_view opcodeIn(std::string_view line, const Tokens& tokens) const override {
        const std::size_t start = resultIn(line).empty() ? 0 : line.find(" = ");
        const auto opcode = std::ranges::find_if(tokens, [&](const Token& token) {
            return token.begin >= start && (token.kind == TokenKind::Word || token.kind == TokenKind::String);
        });
        return opcode != tokens.end() ? opcode->in(line) : std::string_view();
    }

    /// The folders of the files in locations.
    Edits minorPhrasesIn(std::string_view line, const Repeats& /*repeats*/) const override {
        constexpr std::string_view kStart = " loc(\"";
        Edits edits;
        for (std::size_t at = line.find(kStart); at != std::string_view::npos;
             at = line.find(kStart, at + 1)) {
            const std::size_t begin = at + kStart.size();
            const std::string_view path = line.substr(begin, line.find('"', begin) - begin);
            if (const std::size_t slash = path.rfind('/'); slash != std::string_view::npos)
                edits.push_back({.span = {.begin = static_cast<std::uint32_t>(begin),
                                          .end = static_cast<std::uint32_t>(begin + slash + 1)}});
        }
        return edits;
    }

    std::string stylesOf(std::string_view line) const override {
        std::string styles = Dialect::stylesOf(line);
        for (std::size_t at = line.find(" loc("); at != std::string_view::npos;
             at = line.find(" loc(", at + 1))
            for (std::size_t index = at; index <= std::min(line.find(')', at), line.size() - 1); ++index)
                styles[index] = static_cast<char>(Style::Comment);
        return styles;
    }

private:
    Style styleOfWord(Styling& at) const override {
        if (at.word(-1) == "^")
            return Style::Label;
        if (at.word().starts_with('#'))
            return Style::Metadata;
        if (isNumbered(at.word(), "ifsu") ||
            isAmong(at.word(), {"bf16", "index", "tensor", "memref", "vector", "pred"}))
            return Style::Type;
        return at.opcodeOrKeyword();
    }
};

} // namespace

std::vector<std::unique_ptr<Dialect>> makeMlirDialects() {
    std::vector<std::unique_ptr<Dialect>> dialects;
    dialects.push_back(std::make_unique<MlirDialect>("mlir", "MLIR"));
    dialects.push_back(std::make_unique<MlirDialect>("hlo", "HLO"));
    return dialects;
}

} // namespace irscope

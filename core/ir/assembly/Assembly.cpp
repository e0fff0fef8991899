#include "core/ir/assembly/Assembly.h"

#include "core/support/Text.h"

namespace irscope {

std::vector<std::string_view> withoutComments(std::string_view assembly) {
    std::vector<std::string_view> lines;
    for (std::string_view line : splitLines(assembly)) {
        line = line.substr(0, line.find("//"));
        // Xe regions have a semicolon too, as in r1.0<8;8,1>, and PTX ends its statements with one.
        line =
            trimmed(line.starts_with(';') ? "" : line.substr(0, std::min(line.find(" ;"), line.find("\t;"))));
        if (!line.empty())
            lines.push_back(line);
    }
    return lines;
}

std::string_view instructionIn(std::string_view line) {
    const std::vector<std::string_view> code = withoutComments(line);
    const std::string_view text = code.empty() ? "" : code.front();
    // Of PTX, this also leaves out brackets and the further lines of a call.
    const bool startsLikeOne = !text.empty() && (std::isalpha(static_cast<unsigned char>(text[0])) != 0 ||
                                                 contains("(@%", text.substr(0, 1)));
    const bool isFragment = text.ends_with(':') || text == "(" || text.starts_with("param") ||
                            (text.ends_with(',') && !text.starts_with("call"));
    return startsLikeOne && !isFragment ? text : "";
}

InstructionParts partsOf(std::string_view line) {
    const std::string_view text = instructionIn(line);
    const std::size_t prefixEnd = text.starts_with('(')   ? text.find(')')
                                  : text.starts_with('@') ? text.find_first_of(" \t")
                                  : text.starts_with('%') ? text.find('=')
                                                          : std::string_view::npos;
    const std::size_t prefixLength = prefixEnd == std::string_view::npos ? 0 : prefixEnd + 1;
    const std::string_view rest = trimmed(text.substr(prefixLength));
    const std::size_t opcodeLength = std::min(rest.find_first_of(" \t;("), rest.size());
    return {.prefix = text.substr(0, prefixLength),
            .opcode = rest.substr(0, opcodeLength),
            .operands = rest.substr(opcodeLength)};
}

AssemblyDialect::AssemblyDialect(QString id, QString title, std::string_view comment, bool inheritsIds)
    : Dialect(std::move(id), std::move(title),
              {.spelling = {},
               .comment = comment,
               .movesShowInText = false,
               .isAssembly = true,
               .inheritsIds = inheritsIds}) {}

std::string_view AssemblyDialect::opcodeIn(std::string_view line, const Tokens& /*tokens*/) const {
    return partsOf(line).opcode;
}

Style AssemblyDialect::styleOfWord(Styling& at) const {
    if (at.word(1) == ":" && at.at <= 1 && at.tokens[0].begin == 0)
        return Style::Label;
    if (at.word(-1) == "%" || (isNumbered(at.word(), "rvsafVPAT") && (at.sawOpcode || at.depth > 0)))
        return Style::Value;
    if (at.word(-1) == ":")
        return Style::Type;
    if (at.word().starts_with('.') && !std::exchange(at.sawOpcode, true))
        return Style::Metadata;
    return at.depth == 0 ? at.opcodeOrKeyword() : Style::Keyword;
}

} // namespace irscope

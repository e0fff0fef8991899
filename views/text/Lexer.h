// Syntax colours for LLVM IR, machine code, the assembly languages and OpenCL C.
#pragma once

#include <Qsci/qscilexercustom.h>

#include <string_view>

namespace irscope {

enum class Syntax : std::uint8_t {
    None,
    Ir,
    Mir,
    SlashAssembly,     ///< with // comments: Xe ISA, vISA and PTX
    SemicolonAssembly, ///< with ; comments: AMDGPU ISA and SPIR-V
    OpenClC,
};

enum class Style : char {
    Plain,
    Opcode,
    Keyword,
    Type,
    Value,
    Global,
    Label,
    Number,
    String,
    Metadata,
    Comment,
    Heading,
    OutOfReach, ///< too far to the right to be seen, and so not measured
};

/// A style for each byte of the line.
std::string styleLine(std::string_view line, Syntax syntax);

/// Styles only what comes into view. Each line can have a syntax of its own, as a unified diff needs.
class Lexer : public QsciLexerCustom {
public:
    /// Nothing stands for a heading.
    using SyntaxOfLine = std::function<std::optional<Syntax>(int line)>;

    /// Gives a style for each byte of a line, for text whose lines cannot be read one by one.
    using Styler = std::function<std::string(int line)>;

    using QsciLexerCustom::QsciLexerCustom;

    void setSyntax(SyntaxOfLine syntaxOfLine) { syntaxOfLine_ = std::move(syntaxOfLine); }
    /// Unless it is empty, it takes the place of the syntax.
    void setStyler(Styler styler) { styler_ = std::move(styler); }
    void applyTheme();

    const char* language() const override { return "irscope"; }
    QString description(int style) const override;
    const char* wordCharacters() const override;
    void styleText(int start, int end) override;

    void styleLinesInSight();

private:
    void styleRange(int start, int end);
    std::size_t columnsInReach() const;

    SyntaxOfLine syntaxOfLine_ = [](int) { return Syntax::None; };
    Styler styler_;
};

} // namespace irscope

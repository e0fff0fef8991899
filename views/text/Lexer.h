// Gives Scintilla the styles that a dialect finds in a line, and the theme's colours for them.
#pragma once

#include "core/ir/Dialects.h"

#include <Qsci/qscilexercustom.h>

#include <string_view>

namespace irscope {

/// Styles only what comes into view. Each line can have a dialect of its own.
class Lexer : public QsciLexerCustom {
public:
    /// Null stands for a heading.
    using DialectOfLine = std::function<const Dialect*(int line)>;

    /// Gives a style for each byte of a line, for text whose lines cannot be read one by one.
    using Styler = std::function<std::string(int line)>;

    using QsciLexerCustom::QsciLexerCustom;

    void setDialects(DialectOfLine dialectOfLine) { dialectOfLine_ = std::move(dialectOfLine); }
    /// Unless it is empty, it takes the place of the dialects.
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

    DialectOfLine dialectOfLine_ = [](int) { return &plainText(); };
    Styler styler_;
};

} // namespace irscope

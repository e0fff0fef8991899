#include "views/text/Lexer.h"

#include "core/ir/Tokenizer.h"
#include "core/support/Text.h"
#include "views/theme/Theme.h"

#include <Qsci/qsciscintilla.h>

#include <array>
#include <bit>

namespace irscope {
namespace {

constexpr int kBytesToStyleUnseen = 16 << 10;
constexpr long kMinColumnsInReach = 256;

bool isAmong(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

/// One of these letters, and then a digit: i32, or r12 and v3.
bool isNumbered(std::string_view word, std::string_view letters) {
    return word.size() > 1 && letters.find(word[0]) != std::string_view::npos && word[1] >= '0' &&
           word[1] <= '9';
}

Style styleOfKind(TokenKind kind) {
    switch (kind) {
    case TokenKind::Number: return Style::Number;
    case TokenKind::String: return Style::String;
    case TokenKind::Local: return Style::Value;
    case TokenKind::Register:
    case TokenKind::Global: return Style::Global;
    case TokenKind::Metadata:
    case TokenKind::Group: return Style::Metadata;
    case TokenKind::Label: return Style::Label;
    case TokenKind::Comment: return Style::Comment;
    default: return Style::Keyword;
    }
}

class LineStyler {
public:
    LineStyler(std::string_view line, Syntax syntax)
        : line_(line), styles_(line.size(), static_cast<char>(Style::Comment)) {
        const bool isLlvm = syntax == Syntax::Ir || syntax == Syntax::Mir;
        if (!isLlvm)
            line_ = line.substr(0, syntax == Syntax::SemicolonAssembly
                                       ? line.find(';')
                                       : std::min(line.find("//"), line.find("/*")));
        tokenize(line_,
                 !isLlvm                ? Dialect::Plain
                 : syntax == Syntax::Ir ? Dialect::Ir
                                        : Dialect::Mir,
                 tokens_);
        for (index_ = 0; index_ < tokens_.size(); ++index_) {
            const Token& token = tokens_[index_];
            depth_ += word() == "(" ? 1 : word() == ")" ? -1 : 0;
            const Style style = token.kind != TokenKind::Word ? styleOfKind(token.kind)
                                : syntax == Syntax::Ir        ? styleIrWord()
                                : syntax == Syntax::Mir       ? styleMirWord()
                                : syntax == Syntax::OpenClC   ? styleSourceWord()
                                                              : styleAssemblyWord();
            styles_.replace(token.begin, token.length, token.length, static_cast<char>(style));
        }
    }

    std::string take() { return std::move(styles_); }

private:
    std::string_view word(int offset = 0) const {
        return index_ + offset < tokens_.size() ? tokens_[index_ + offset].in(line_) : "";
    }

    Style styleIrWord() {
        if (isNumbered(word(), "i") || isAmong(word(), {"void", "half", "bfloat", "float", "double", "ptr",
                                                        "label", "metadata", "addrspace", "x"}))
            return Style::Type;
        if (isAmong(word(), {"true", "false", "null", "undef", "poison", "zeroinitializer"}))
            return Style::Number;
        return !isAmong(word(), {"tail", "musttail", "notail"}) && !std::exchange(sawOpcode_, true)
                   ? Style::Opcode
                   : Style::Keyword;
    }

    Style styleMirWord() {
        if (word(-1) == ":" && index_ > 1 && tokens_[index_ - 2].kind == TokenKind::Local)
            return Style::Type; // a register class
        const bool isCapital = line_.starts_with(' ') &&
                               std::ranges::any_of(word(), [](char c) { return c >= 'A' && c <= 'Z'; });
        return isCapital && !std::exchange(sawOpcode_, true) ? Style::Opcode : Style::Keyword;
    }

    Style styleAssemblyWord() {
        if (word(1) == ":" && index_ <= 1 && tokens_[0].begin == 0)
            return Style::Label;
        if (word(-1) == "%" || (isNumbered(word(), "rvsafVPAT") && (sawOpcode_ || depth_ > 0)))
            return Style::Value;
        if (word(-1) == ":")
            return Style::Type;
        if (word().starts_with('.') && !sawOpcode_) {
            sawOpcode_ = true;
            return Style::Metadata;
        }
        return depth_ == 0 && !std::exchange(sawOpcode_, true) ? Style::Opcode : Style::Keyword;
    }

    Style styleSourceWord() const {
        const std::string_view bare = word().substr(std::min(word().find_first_not_of('_'), word().size()));
        const std::string_view scalar = bare.substr(0, bare.find_first_of("123456789"));
        if (word(-1) == "#" || isAmong(bare, {"kernel", "if", "else", "for", "while", "do", "return",
                                              "switch", "case", "break", "continue", "struct", "typedef"}))
            return Style::Opcode;
        if (isAmong(scalar, {"void", "bool", "char", "uchar", "short", "ushort", "int", "uint", "long",
                             "ulong", "half", "float", "double"}) ||
            bare.ends_with("_t"))
            return Style::Type;
        if (isAmong(bare, {"global", "local", "constant", "private", "const", "static", "inline", "read_only",
                           "write_only", "restrict"}))
            return Style::Metadata;
        return word(1) == "(" ? Style::Global : Style::Value;
    }

    std::string_view line_;
    std::string styles_;
    std::vector<Token> tokens_;
    std::size_t index_ = 0;
    int depth_ = 0;
    bool sawOpcode_ = false;
};

} // namespace

std::string styleLine(std::string_view line, Syntax syntax) {
    return syntax == Syntax::None ? std::string(line.size(), static_cast<char>(Style::Plain))
                                  : LineStyler(line, syntax).take();
}

QString Lexer::description(int style) const {
    return style <= static_cast<int>(Style::OutOfReach) ? QString::number(style) : QString();
}

const char* Lexer::wordCharacters() const {
    return "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.%@$";
}

void Lexer::applyTheme() {
    const theme::Colors& colors = theme::colors();
    setDefaultPaper(colors.paper);
    setDefaultFont(theme::codeFont());
    setPaper(colors.paper);
    setFont(theme::codeFont());
    using enum Style;
    for (const auto& [style, color] : {std::pair(Plain, colors.text),
                                       {Opcode, colors.opcode},
                                       {Keyword, colors.keyword},
                                       {Type, colors.type},
                                       {Value, colors.value},
                                       {Global, colors.global},
                                       {Label, colors.global},
                                       {Number, colors.number},
                                       {String, colors.string},
                                       {Metadata, colors.metadata},
                                       {Comment, colors.faint},
                                       {Heading, colors.accent}})
        setColor(color, static_cast<int>(style));
    editor()->SendScintilla(QsciScintillaBase::SCI_STYLESETVISIBLE, static_cast<int>(OutOfReach), 0L);
}

/// Scintilla asks for all lines above those in sight too. A text that can be edited gets them.
void Lexer::styleText(int start, int end) {
    if (end - start <= kBytesToStyleUnseen || !editor()->isReadOnly()) {
        styleRange(start, end);
    } else {
        styleLinesInSight();
        startStyling(end);
    }
}

void Lexer::styleLinesInSight() {
    const QsciScintilla& view = *editor();
    const int first = view.firstVisibleLine();
    const long last =
        std::min<long>(first + view.SendScintilla(QsciScintillaBase::SCI_LINESONSCREEN) + 2, view.lines());
    const long styledEnd = view.SendScintilla(QsciScintillaBase::SCI_GETENDSTYLED);
    const long end = view.SendScintilla(QsciScintillaBase::SCI_POSITIONFROMLINE, last);
    styleRange(static_cast<int>(view.SendScintilla(QsciScintillaBase::SCI_POSITIONFROMLINE, first)),
               static_cast<int>(end));
    startStyling(static_cast<int>(std::max(styledEnd, end)));
}

/// Scintilla measures the whole of each line in sight, which takes seconds for a table of constants. The
/// reach doubles as the view or the caret moves right, so that a line is seldom measured again.
std::size_t Lexer::columnsInReach() const {
    using Sci = QsciScintillaBase;
    const QsciScintilla& view = *editor();
    if (!view.isReadOnly() || view.wrapMode() != QsciScintilla::WrapNone)
        return std::string_view::npos;
    const long caret = view.SendScintilla(Sci::SCI_GETCURRENTPOS);
    const long caretColumn = caret - view.SendScintilla(Sci::SCI_POSITIONFROMLINE,
                                                        view.SendScintilla(Sci::SCI_LINEFROMPOSITION, caret));
    const long width = std::max(QFontMetrics(font(0)).horizontalAdvance(u'x') - 1, 1); // rather too narrow
    const long left = std::max(view.SendScintilla(Sci::SCI_GETXOFFSET) / width, caretColumn);
    return std::bit_ceil(
        static_cast<std::size_t>(std::max(left + 2 * view.width() / width, kMinColumnsInReach)));
}

void Lexer::styleRange(int start, int end) {
    using Sci = QsciScintillaBase;
    const QsciScintilla& view = *editor();
    const std::string_view text(
        static_cast<const char*>(view.SendScintillaPtrResult(Sci::SCI_GETCHARACTERPOINTER)), view.length());
    int line = static_cast<int>(view.SendScintilla(Sci::SCI_LINEFROMPOSITION, start));
    const std::size_t reach = columnsInReach();
    std::string styles;
    for (std::size_t at = start; std::cmp_less(at, end) && at < text.size(); ++line) {
        const std::string_view content =
            text.substr(at, std::min(text.find('\n', at), text.size() - 1) + 1 - at);
        const std::optional<Syntax> syntax = syntaxOfLine_(line);
        const std::string_view reached = content.substr(0, reach);
        const std::size_t styled = styles.size();
        styles += styler_ ? styler_(line) : syntax ? styleLine(reached, *syntax) : std::string();
        styles.resize(styled + reached.size(), static_cast<char>(Style::Heading));
        styles.append(content.size() - reached.size(), static_cast<char>(Style::OutOfReach));
        if (content.ends_with('\n'))
            styles.back() = static_cast<char>(Style::Plain); // the caret skips what is hidden
        at += content.size();
    }
    startStyling(start);
    view.SendScintilla(Sci::SCI_SETSTYLINGEX, static_cast<uintptr_t>(styles.size()), styles.c_str());
}

} // namespace irscope

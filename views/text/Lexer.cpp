#include "views/text/Lexer.h"

#include "views/theme/Theme.h"

#include <Qsci/qsciscintilla.h>

#include <bit>

namespace irscope {
namespace {

constexpr int kBytesToStyleUnseen = 16 << 10;
constexpr long kMinColumnsInReach = 256;

} // namespace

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
        const Dialect* dialect = dialectOfLine_(line);
        const std::string_view reached = content.substr(0, reach);
        const std::size_t styled = styles.size();
        styles += styler_ ? styler_(line) : dialect != nullptr ? dialect->stylesOf(reached) : std::string();
        styles.resize(styled + reached.size(), static_cast<char>(Style::Heading));
        // Scintilla lays out and draws each run of one style by itself, and a space has no colour of its own.
        for (std::size_t column = 1; column < reached.size(); ++column)
            if (reached[column] == ' ')
                styles[styled + column] = styles[styled + column - 1];
        styles.append(content.size() - reached.size(), static_cast<char>(Style::OutOfReach));
        if (content.ends_with('\n'))
            styles.back() = static_cast<char>(Style::Plain); // the caret skips what is hidden
        at += content.size();
    }
    startStyling(start);
    view.SendScintilla(Sci::SCI_SETSTYLINGEX, static_cast<uintptr_t>(styles.size()), styles.c_str());
}

} // namespace irscope

#include "core/support/Result.h"

#include "core/support/Text.h"

namespace irscope {
namespace {

constexpr qsizetype kMaxQuoteLength = 300;

QString quote(const Place& place) {
    const std::vector<std::string_view> lines = splitLines(place.text);
    if (place.line < 1 || std::cmp_greater(place.line, lines.size()))
        return {};
    const std::string_view bytes = lines[place.line - 1];
    const QString line = toQString(bytes).remove(u'\r').replace(u'\t', u' ');
    if (line.size() > kMaxQuoteLength)
        return {};
    if (place.column < 1)
        return line + u'\n';
    return line + u'\n' + QString(toQString(bytes.substr(0, place.column - 1)).size(), u' ') + "^\n";
}

} // namespace

QString toString(const Place& place) {
    QString text = place.file;
    if (place.line > 0)
        text += u':' + QString::number(place.line);
    if (place.line > 0 && place.column > 0)
        text += u':' + QString::number(place.column);
    return text;
}

QString toString(const Error& error) {
    QString text = "error: " + error.cause + u'\n';
    if (error.place)
        text = toString(*error.place) + ": " + text + quote(*error.place);
    for (const QString& program : error.programs)
        text += "  " + program + u'\n';
    return error.remedy.isEmpty() ? text : text + error.remedy + u'\n';
}

QString toSentences(const Error& error) {
    const QString cause = error.cause.left(1).toUpper() + error.cause.mid(1);
    return (cause +
            (cause.contains(u'\n')  ? "\n"
             : cause.endsWith(u'.') ? " "
                                    : ". ") +
            error.remedy)
        .trimmed();
}

} // namespace irscope

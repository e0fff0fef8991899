#include "core/repro/Markdown.h"

#include <QStringList>

namespace irscope::repro {
namespace {

/// More backticks than the text has in a row.
QString fenceFor(const QString& text, int atLeast) {
    QString fence(atLeast, u'`');
    while (text.contains(fence))
        fence += u'`';
    return fence;
}

} // namespace

QString code(const QString& text) {
    const QString padding = text.contains(u'`') ? " " : "";
    return fenceFor(text, 1) + padding + text.simplified() + padding + fenceFor(text, 1);
}

QString block(const QString& text, const QString& language) {
    const QStringList lines = text.trimmed().split(u'\n');
    return fenceFor(text, 3) + language + u'\n' + lines.mid(0, kMaxQuotedLines).join(u'\n') +
           (lines.size() > kMaxQuotedLines ? "\n...\n" : "\n") + fenceFor(text, 3);
}

} // namespace irscope::repro

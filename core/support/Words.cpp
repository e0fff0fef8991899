#include "core/support/Words.h"

#include <QProcess>
#include <QRegularExpression>

namespace irscope {

QStringList splitOptions(const QString& text) {
    return QProcess::splitCommand(text);
}

QString joinOptions(const QStringList& options) {
    QStringList quoted;
    for (QString option : options)
        quoted << (option.replace(u'"', R"(""")").contains(u' ') ? u'"' + option + u'"' : option);
    return quoted.join(u' ');
}

QString shellQuoted(const QString& word) {
    static const QRegularExpression harmless(R"(\A[\w@%+=:,./-]+\z)");
    return word.contains(harmless) ? word : u'\'' + QString(word).replace(u'\'', R"('\'')") + u'\'';
}

QString shellQuoted(const QStringList& words) {
    QStringList quoted;
    for (const QString& word : words)
        quoted << shellQuoted(word);
    return quoted.join(u' ');
}

std::optional<QStringList> splitShellWords(QStringView text) {
    QStringList words;
    bool isInWord = false;
    QChar quote;
    for (qsizetype at = 0; at < text.size(); ++at) {
        QChar character = text[at];
        const QChar next = at + 1 < text.size() ? text[at + 1] : QChar();
        const bool escapes = character == u'\\' && quote != u'\'' && !next.isNull() &&
                             (quote.isNull() || QStringView(u"\"\\$`\n").contains(next));
        character = escapes ? text[++at] : character;
        if (escapes && character == u'\n')
            continue;
        if (!escapes && quote.isNull() && character.isSpace()) {
            isInWord = false;
            continue;
        }
        if (!std::exchange(isInWord, true))
            words.emplace_back();
        if (!escapes && (quote.isNull() ? character == u'"' || character == u'\'' : character == quote))
            quote = quote.isNull() ? character : QChar();
        else
            words.back() += character;
    }
    return quote.isNull() ? std::optional(words) : std::nullopt;
}

} // namespace irscope

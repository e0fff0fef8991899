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

} // namespace irscope

#include "core/analysis/PassDescriptions.h"

#include <QDir>
#include <QRegularExpression>
#include <QResource>

namespace irscope {
namespace {

/// Engines, logs and IGC's dumps spell one name with different case, spaces and punctuation.
QString lookupKey(const QString& name) {
    QString key;
    for (const QChar character : name)
        if (character.isLetterOrNumber())
            key += character.toLower();
    return key;
}

/// Each line of a table has a pass's names, separated by `|`, then a tab and the sentence.
QHash<QString, QString> readTables() {
    QHash<QString, QString> sentences;
    for (const QFileInfo& table : QDir(":/passes").entryInfoList(QDir::Files, QDir::Name)) {
        const QString text = QString::fromUtf8(QResource(table.filePath()).uncompressedData());
        for (const QString& line : text.split(u'\n', Qt::SkipEmptyParts))
            if (!line.startsWith(u'#'))
                for (const QString& name : line.section(u'\t', 0, 0).split(u'|'))
                    sentences.insert(lookupKey(name), line.section(u'\t', 1));
    }
    return sentences;
}

/// Removes what varies from run to run: a pass's parameters, a tool's version, the pass that a step is about.
QString genericName(QString name) {
    static const QRegularExpression variable(
        R"(<.*>$|-\d+$|(?<=^\(required by).*|^\(.*(?=on a declaration\)$))");
    return name.remove(variable);
}

} // namespace

QString descriptionOf(const Pass& pass) {
    static const QHash<QString, QString> sentences = readTables();
    for (const QString& name : {pass.argument, pass.name})
        if (const auto found = sentences.constFind(lookupKey(genericName(name))); found != sentences.cend())
            return *found;
    return {};
}

} // namespace irscope

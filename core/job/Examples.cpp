#include "core/job/Examples.h"

#include <QCoreApplication>
#include <QDir>

namespace irscope {

QString folderOfExamples() {
    return QDir::cleanPath(QCoreApplication::applicationDirPath() + "/../share/irscope/examples");
}

std::vector<Example> bundledExamples() {
    const QDir folder(folderOfExamples());
    std::vector<Example> examples;
    for (const QFileInfo& entry : folder.entryInfoList(QDir::Files, QDir::Name))
        if (QFile file(entry.filePath()); file.open(QFile::ReadOnly))
            examples.push_back(
                {.path = entry.filePath(), .summary = QString(file.readLine()).section(u' ', 1).trimmed()});
    return examples;
}

bool isBundledExample(const QString& path) {
    return path.startsWith(folderOfExamples() + u'/');
}

} // namespace irscope

#include "core/source/SourceFile.h"

#include "core/job/Examples.h"
#include "core/support/Files.h"

#include <QDir>

namespace irscope {

bool isEditableFile(const QString& path) {
    const QFileInfo file(path);
    return file.isFile() && file.isWritable() && !isBundledExample(path);
}

QString editableFileAt(const Place& place, const QString& inputPath) {
    if (inputPath.isEmpty() || place.text.empty())
        return {};
    for (const QString& path : {inputPath, QFileInfo(inputPath).dir().filePath(place.file)})
        if (isEditableFile(path) && QFileInfo(path).size() == std::ssize(place.text) &&
            contentOf(path) == place.text)
            return path;
    return {};
}

} // namespace irscope

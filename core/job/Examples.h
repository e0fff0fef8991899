// The examples that come with irscope.
#pragma once

#include <QString>

#include <vector>

namespace irscope {

struct Example {
    QString path;
    QString summary; ///< the comment in its first line
};

QString folderOfExamples();

/// Those at the top of that folder, which all compile as they are.
std::vector<Example> bundledExamples();
bool isBundledExample(const QString& path);

} // namespace irscope

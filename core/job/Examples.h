// The examples that come with irscope.
#pragma once

#include <QString>

#include <vector>

namespace irscope {

struct Example {
    QString path;
    QString summary; ///< the comment in its first line
};

std::vector<Example> bundledExamples();
bool isBundledExample(const QString& path);

} // namespace irscope

// The files that were opened last, as far as they still exist. The examples have a list of their own.
#pragma once

#include <QStringList>

namespace irscope {

QStringList recentFiles();
void addRecentFile(const QString& path);

} // namespace irscope

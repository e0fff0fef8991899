// Suggestions for a misspelt name.
#pragma once

#include <QStringList>

namespace irscope {

/// "Did you mean 'x'?", with up to three of the nearest names; empty if there are no names.
QString didYouMean(const QString& wrong, const QStringList& valid);

} // namespace irscope

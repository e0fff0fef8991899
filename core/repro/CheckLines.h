// FileCheck's directives for what a pass did. They capture values, and so do not depend on their names.
#pragma once

#include <QStringList>

#include <string_view>

namespace irscope::repro {

/// They cover the given functions if one of those differs, or nothing does. Otherwise they cover what
/// differs.
QStringList checkLinesFor(std::string_view before, std::string_view after, const QStringList& functions);

} // namespace irscope::repro

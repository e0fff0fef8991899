#include "core/job/Options.h"

namespace irscope {

bool JobOptions::followsRunLines() const {
    return !ignoresRunLines && target.isEmpty() && optLevel == JobOptions().optLevel && !passes && codegen &&
           !debugify && !needsConsent() && skips.empty() && !throughLog;
}

QStringList preprocessorOptions(const JobOptions& options) {
    QStringList words;
    for (const QString& folder : options.includeFolders)
        words << "-I" + folder;
    for (const QString& macro : options.macros)
        words << "-D" + macro;
    return words;
}

Result<PassReference> PassReference::parse(const QString& text) {
    const qsizetype mark = text.lastIndexOf(u'#');
    if (mark < 0)
        return PassReference{.pass = text};
    const int occurrence = text.sliced(mark + 1).toInt();
    if (occurrence < 1)
        return fail("'" + text + "' names no occurrence of a pass",
                    "Occurrences count from 1, as in sroa#1.");
    return PassReference{.pass = text.first(mark), .occurrence = occurrence};
}

} // namespace irscope

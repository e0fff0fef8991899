#include "core/job/Choice.h"

#include <QRegularExpression>

namespace irscope {

Result<std::size_t> chooseProgram(std::vector<Candidate> candidates, const LoadOptions& options,
                                  const QString& path) {
    const QString wanted = options.program.isEmpty() ? options.device : options.program;
    // A device's name may be followed by its features, as in gfx90a:xnack+.
    const QRegularExpression piece("(^|[-/])" + QRegularExpression::escape(wanted) + "($|[-:/])");
    QSet<QString> taken;
    QStringList listed;
    std::vector<std::size_t> matching;
    for (std::size_t index = 0; index < candidates.size(); ++index) {
        QString& name = candidates[index].name;
        name = name.simplified();
        name += taken.contains(name) ? u'#' + QString::number(index + 1) : QString();
        taken << name;
        listed << (name + "  " + candidates[index].description).trimmed();
        if (name == wanted && !wanted.isEmpty())
            return index;
        if (name.contains(piece) && !wanted.isEmpty())
            matching.push_back(index);
    }
    if (matching.size() == 1)
        return matching.front();
    if (candidates.size() == 1 && (options.program.isEmpty() || candidates.front().name.isEmpty()))
        return 0;
    return fail({.cause = candidates.size() == 1 ? "this holds no program '" + wanted + u'\''
                                                 : QString("this holds %1 programs").arg(candidates.size()),
                 .remedy = "Pick one with --program, by its name or its device.",
                 .place = Place{.file = path},
                 .programs = listed});
}

} // namespace irscope

#include "core/support/NearestName.h"

#include <numeric>

namespace irscope {
namespace {

constexpr qsizetype kMaxSuggestions = 3;

/// Insertions, deletions, replacements and swaps of neighbours, each of which counts one.
int editDistance(const QString& from, const QString& to) {
    std::vector<int> previous(to.size() + 1);
    std::iota(previous.begin(), previous.end(), 0);
    std::vector<int> beforePrevious = previous;
    std::vector<int> current = previous;
    for (qsizetype i = 1; i <= from.size(); ++i) {
        current[0] = static_cast<int>(i);
        for (qsizetype j = 1; j <= to.size(); ++j) {
            const int replacement = previous[j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1);
            current[j] = std::min({previous[j] + 1, current[j - 1] + 1, replacement});
            if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1])
                current[j] = std::min(current[j], beforePrevious[j - 2] + 1);
        }
        std::swap(beforePrevious, previous);
        std::swap(previous, current);
    }
    return previous.back();
}

/// People often type only part of a long name, so that counts as near.
int distance(const QString& wrong, const QString& name) {
    const int edits = editDistance(wrong.toLower(), name.toLower());
    return wrong.size() > 2 && name.contains(wrong, Qt::CaseInsensitive) ? std::min(edits, 2) : edits;
}

} // namespace

QString didYouMean(const QString& wrong, const QStringList& valid) {
    QStringList nearest;
    int least = std::numeric_limits<int>::max();
    for (const QString& name : valid) {
        const int away = distance(wrong, name);
        if (away < least)
            nearest.clear();
        least = std::min(least, away);
        if (away == least && nearest.size() < kMaxSuggestions && !nearest.contains(name))
            nearest << name;
    }
    return nearest.empty() ? QString() : "Did you mean '" + nearest.join("' or '") + "'?";
}

} // namespace irscope

#include "core/assembly/MovedFigures.h"

#include <QRegularExpression>

namespace irscope {
namespace {

/// A phrase of `KernelStatistics`, taken apart.
struct WordedFigure {
    QString phrase;
    QString number;
    QString kind; ///< the phrase without its number, and the same in the singular and the plural
};

std::vector<WordedFigure> figuresOf(const KernelStatistics& statistics) {
    static const QRegularExpression number(R"(\d+(?:[,.]\d+)*)");
    static const QRegularExpression plural(R"(s\b)");
    std::vector<WordedFigure> figures;
    for (const QString& phrase : statistics.phrases())
        if (const QRegularExpressionMatch match = number.match(phrase); match.hasMatch())
            figures.push_back({.phrase = phrase,
                               .number = match.captured(),
                               .kind = QString(phrase).remove(number).remove(plural)});
    return figures;
}

} // namespace

QStringList movedFigures(const KernelStatistics& before, const KernelStatistics& after) {
    const std::vector<WordedFigure> old = figuresOf(before);
    const std::vector<WordedFigure> now = figuresOf(after);
    const auto moved = [](const WordedFigure& figure, const QString& from, const QString& to) {
        const qsizetype at = figure.phrase.indexOf(figure.number);
        const QString prefix = figure.phrase.first(at);
        return prefix + from + " → " + (prefix.endsWith(u' ') ? "" : prefix) + to +
               figure.phrase.sliced(at + figure.number.size());
    };
    // A figure that is zero has no phrase.
    QStringList phrases;
    for (const WordedFigure& figure : now) {
        const auto earlier = std::ranges::find(old, figure.kind, &WordedFigure::kind);
        if (const QString from = earlier != old.end() ? earlier->number : "0"; from != figure.number)
            phrases << moved(figure, from, figure.number);
    }
    for (const WordedFigure& figure : old)
        if (std::ranges::count(now, figure.kind, &WordedFigure::kind) == 0)
            phrases << moved(figure, figure.number, "0");
    return phrases;
}

} // namespace irscope

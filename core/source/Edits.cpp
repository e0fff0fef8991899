#include "core/source/Edits.h"

#include "core/diff/LineMatcher.h"
#include "core/ir/names/ShortNames.h"
#include "core/support/Text.h"
#include "core/trace/Properties.h"

#include <QRegularExpression>

namespace irscope {
namespace {

std::vector<Hash> hashesOfLines(std::string_view text) {
    std::vector<Hash> hashes;
    for (const std::string_view line : splitLines(text))
        hashes.push_back(hashOfText(trimmed(line)));
    return hashes;
}

/// A phrase of `KernelStatistics`, taken apart.
struct Figure {
    QString phrase;
    QString number;
    QString kind; ///< the phrase without its number, and the same in the singular and the plural
};

std::vector<Figure> figuresOf(const KernelStatistics& statistics) {
    static const QRegularExpression number(R"(\d+(?:[,.]\d+)*)");
    static const QRegularExpression plural(R"(s\b)");
    std::vector<Figure> figures;
    for (const QString& phrase : statistics.phrases())
        if (const QRegularExpressionMatch match = number.match(phrase); match.hasMatch())
            figures.push_back({.phrase = phrase,
                               .number = match.captured(),
                               .kind = QString(phrase).remove(number).remove(plural)});
    return figures;
}

} // namespace

std::optional<int> sameLineIn(std::string_view to, std::string_view from, int line) {
    if (to == from)
        return line;
    const std::vector<Match> matches = matchInOrder(hashesOfLines(from), hashesOfLines(to));
    const auto match = std::ranges::find(matches, line, &Match::before);
    return match != matches.end() ? std::optional(match->after) : std::nullopt;
}

std::optional<int> lineThatDefines(const QString& symbol, std::string_view source) {
    const QString function =
        ShortNames({symbol})(symbol).section(QRegularExpression("[<(]"), 0, 0).section("::", -1);
    const QRegularExpression definition(R"(\A(?![\s/#*]).*\b)" + QRegularExpression::escape(function) +
                                        R"(\s*\((?!.*;\s*\z))");
    const std::string name = toBytes(function);
    for (int number = 0; const std::string_view line : splitLines(source)) {
        if (contains(line, name) && toQString(line).contains(definition))
            return number;
        ++number;
    }
    return std::nullopt;
}

bool isEditOf(const Job& later, const Job& earlier) {
    Job sameText = earlier;
    sameText.input = later.input;
    return later.input.path == earlier.input.path && later.input.bytes != earlier.input.bytes &&
           toJson(sameText) == toJson(later);
}

QStringList movedFigures(const KernelStatistics& before, const KernelStatistics& after) {
    const std::vector<Figure> old = figuresOf(before);
    const std::vector<Figure> now = figuresOf(after);
    const auto moved = [](const Figure& figure, const QString& from, const QString& to) {
        const qsizetype at = figure.phrase.indexOf(figure.number);
        const QString prefix = figure.phrase.first(at);
        return prefix + from + " → " + (prefix.endsWith(u' ') ? "" : prefix) + to +
               figure.phrase.sliced(at + figure.number.size());
    };
    // A figure that is zero has no phrase.
    QStringList phrases;
    for (const Figure& figure : now) {
        const auto earlier = std::ranges::find(old, figure.kind, &Figure::kind);
        if (const QString from = earlier != old.end() ? earlier->number : "0"; from != figure.number)
            phrases << moved(figure, from, figure.number);
    }
    for (const Figure& figure : old)
        if (std::ranges::count(now, figure.kind, &Figure::kind) == 0)
            phrases << moved(figure, figure.number, "0");
    return phrases;
}

} // namespace irscope

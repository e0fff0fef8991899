#include "core/ir/names/Lookup.h"

#include "core/ir/names/Generated.h"
#include "core/ir/names/Signature.h"
#include "core/support/Demangling.h"
#include "core/support/NearestName.h"

#include <map>

namespace irscope {
namespace {

constexpr qsizetype kMaxListed = 12;

enum class Fit : std::uint8_t { WholeName, Identifier, Part, PartInAnyCase, None };

QString squeezed(QString text) {
    return text.remove(u' ').replace("...", "…");
}

Fit fitOf(const QString& typed, const QString& symbol, const ShortNames& names) {
    const QStringList spellings{squeezed(names(symbol)), squeezed(demangled(symbol)), symbol};
    const auto anyHas = [&](Qt::CaseSensitivity sensitivity) {
        return std::ranges::any_of(spellings,
                                   [&](const QString& each) { return each.contains(typed, sensitivity); });
    };
    if (spellings.contains(typed))
        return Fit::WholeName;
    if (anyHas(Qt::CaseSensitive))
        return Signature::of(symbol).identifier() == typed ? Fit::Identifier : Fit::Part;
    return anyHas(Qt::CaseInsensitive) ? Fit::PartInAnyCase : Fit::None;
}

} // namespace

QStringList symbolsMatching(const QString& typed, const QStringList& symbols, const ShortNames& names) {
    const QString bare = typed.startsWith(u'@') && !symbols.contains(typed) ? typed.sliced(1) : typed;
    if (symbols.contains(bare))
        return {bare};
    const QString wanted = squeezed(bare);
    std::map<std::pair<Fit, bool>, QStringList> ranking;
    for (const QString& symbol : wanted.isEmpty() ? QStringList() : symbols)
        if (const Fit fit = fitOf(wanted, symbol, names); fit != Fit::None)
            ranking[{fit, isLibraryName(symbol) || !kernelOfTwin(symbol).isEmpty()}] << symbol;
    return ranking.empty() ? QStringList() : ranking.begin()->second;
}

Result<QString> findSymbol(const QString& typed, const QStringList& symbols, const ShortNames& names,
                           const QString& absence) {
    const QStringList found = symbolsMatching(typed, symbols, names);
    if (found.size() == 1)
        return found.front();
    QStringList candidates;
    for (const QString& symbol : found.empty() ? symbols : found)
        candidates << names(symbol);
    if (found.empty())
        return fail(absence + " '" + typed + "'", didYouMean(typed, candidates));
    if (const qsizetype rest = candidates.size() - kMaxListed; rest > 1)
        candidates = candidates.first(kMaxListed) << QString("and %1 more").arg(rest);
    return fail(QString("'%1' is part of %2 names").arg(typed, QString::number(found.size())),
                "Give more of the one that you mean:\n  " + candidates.join("\n  "));
}

} // namespace irscope

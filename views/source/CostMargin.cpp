#include "views/source/CostMargin.h"

#include "core/assembly/Listings.h"
#include "views/pressure/Bars.h"
#include "views/text/CodeView.h"

namespace irscope {

void CostMargin::clear() {
    loading_.cancel();
    requested_.clear();
    kernel_.clear();
    costs_.reset();
    failure_.reset();
}

void CostMargin::load(const std::shared_ptr<const SourceMap>& map, const QStringList& kernels) {
    if (std::exchange(requested_, kernels) == kernels)
        return;
    using Loaded = std::pair<QString, LineCosts>;
    loading_.start(
        [map, kernels](const std::stop_token&) -> Result<Loaded> {
            const Trace& trace = map->trace();
            if (!hasAssembly(trace))
                return fail(explainMissingAssembly(trace));
            const bool hasSass = trace.hasArtifact(toString(ListingKind::Sass));
            for (const QString& kernel : kernels)
                if (const Result<Artifact> listing = listingOf(
                        trace, hasSass ? ListingKind::Sass : listingKindsOf(trace.job()).front(), kernel))
                    return Loaded(kernel, TRY(lineCostsOf(*map, *listing)));
            return fail("no kernel's assembly holds this function", "Select a kernel.");
        },
        [this](Result<Loaded> loaded) {
            failure_ = loaded ? std::nullopt : std::optional(loaded.error());
            kernel_ = loaded ? loaded->first : QString();
            costs_ = loaded ? std::make_shared<const LineCosts>(std::move(loaded->second)) : nullptr;
            onLoaded_();
        });
}

void CostMargin::showIn(CodeView& view, const QString& file) {
    if (!costs_ || file.isEmpty()) {
        if (labelled_.remove(&view))
            view.numberLines();
        return;
    }
    LineCost most;
    for (const auto& [place, cost] : *costs_)
        most = {.instructions = std::max(most.instructions, cost.instructions),
                .spills = std::max(most.spills, cost.spills),
                .peak = std::max(most.peak, cost.peak)};
    const auto digitsOf = [](int number) { return static_cast<int>(QString::number(number).size()); };
    const auto column = [&](int width, auto textOf) {
        return MarginColumn{.width = width, .textAt = [costs = costs_, file, textOf](int line) {
                                const auto found = costs->find({file, line + 1});
                                return found != costs->end() ? textOf(found->second) : QString();
                            }};
    };
    labelled_ << &view;
    view.setMargin({column(digitsOf(most.instructions),
                           [](const LineCost& cost) { return QString::number(cost.instructions); }),
                    column(most.spills > 0 ? digitsOf(most.spills) + 2 : 0,
                           [](const LineCost& cost) {
                               return cost.spills > 0 ? u'!' + QString::number(cost.spills) : QString();
                           }),
                    column(digitsOf(most.peak) + 2,
                           [most](const LineCost& cost) {
                               return QString::number(cost.peak) + barOf(cost.peak, most.peak);
                           }),
                    {.width = digitsOf(view.lines()) + 1,
                     .textAt = [](int line) { return QString::number(line + 1); }}});
}

} // namespace irscope

#include "views/assembly/ListingEditor.h"

#include "core/assembly/Compact.h"
#include "core/assembly/Statistics.h"

namespace irscope {

ListingEditor::ListingEditor(const QString& name) : CodeView(name) {
    connect(this, &CodeView::caretMoved, this, [this](int line) {
        if (line < std::ssize(origins_))
            Q_EMIT linePicked(origins_[line]);
    });
}

void ListingEditor::setListing(std::string_view listing, Syntax syntax, bool compact) {
    ListingView shown = compact ? compactView(listing) : fullView(listing);
    origins_.clear();
    setContent(shown.text, syntax);
    origins_ = std::move(shown.origins);
    const std::vector<bool> spills = spillLinesOf(syntax != Syntax::Ir ? shown.text : "");
    for (int line = 0; line < std::ssize(spills); ++line)
        if (spills[line])
            shade(line, Shade::Changed);
    const int digits = static_cast<int>(std::to_string(origins_.empty() ? 0 : origins_.back() + 1).size());
    // The sign marks a spill without colour.
    setMarginLabels(
        [this](int line) {
            return line < std::ssize(origins_)
                       ? std::to_string(origins_[line] + 1) + (hasShade(line, Shade::Changed) ? "!" : " ")
                       : "";
        },
        digits + 1);
}

void ListingEditor::pickNextSpill() {
    for (int distance = 1; distance <= lines(); ++distance) {
        if (const int line = (caret().line + distance) % lines(); hasShade(line, Shade::Changed)) {
            reveal(line);
            Q_EMIT caretMoved(line);
            return;
        }
    }
}

void ListingEditor::setLinked(const std::vector<int>& lines, bool scroll) {
    clear(Shade::Linked);
    for (const int line : lines) {
        const auto shown = std::ranges::lower_bound(origins_, line);
        if (shown == origins_.end() || *shown != line)
            continue;
        shade(static_cast<int>(shown - origins_.begin()), Shade::Linked);
        if (std::exchange(scroll, false))
            reveal(static_cast<int>(shown - origins_.begin()));
    }
}

} // namespace irscope

#include "core/assembly/ReadableListing.h"

namespace irscope {

ReadableListing ReadableListing::of(std::string_view listing, const Dialect& dialect, bool compact) {
    ReadableListing readable{.view = compact ? compactView(listing) : fullView(listing), .dialect = &dialect};
    if (dialect.traits().isAssembly) {
        readable.branches = Branches(readable.view.text, dialect);
        // The compact view lacks the comments that tell spills from the saves of a function's prologue.
        readable.spillGroups = spillGroupsOf(listing);
        const std::vector<int>& origins = readable.view.origins;
        for (std::vector<int>& group : readable.spillGroups)
            for (int& line : group)
                line = static_cast<int>(std::ranges::lower_bound(origins, line) - origins.begin());
    }
    return readable;
}

} // namespace irscope

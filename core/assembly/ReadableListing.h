// A listing as a pane shows it, with all that is worked out from its text. Lines are those of `view.text`.
#pragma once

#include "core/assembly/Branches.h"
#include "core/assembly/Compact.h"
#include "core/assembly/SpillGroups.h"

namespace irscope {

struct ReadableListing {
    ListingView view;
    const Dialect* dialect = &plainText();
    Branches branches;
    std::vector<std::vector<int>> spillGroups;

    static ReadableListing of(std::string_view listing, const Dialect& dialect, bool compact);
};

} // namespace irscope

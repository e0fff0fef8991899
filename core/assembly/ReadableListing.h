// A listing as a pane shows it, with all that is worked out from its text. Lines are those of `view.text`.
#pragma once

#include "core/assembly/Branches.h"
#include "core/assembly/Compact.h"
#include "core/assembly/SpillGroups.h"

namespace irscope {

struct ReadableListing {
    ListingView view;
    std::optional<InstructionSet> set; ///< nothing for LLVM IR
    Branches branches;
    std::vector<std::vector<int>> spillGroups;

    static ReadableListing of(std::string_view listing, std::optional<InstructionSet> set, bool compact);
};

} // namespace irscope

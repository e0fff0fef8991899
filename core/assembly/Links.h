// Which lines of a kernel's assembly, its vISA and its final IR were made from which.
#pragma once

#include "core/assembly/Listings.h"

#include <array>
#include <set>

namespace irscope {

struct Links {
    enum Level : std::uint8_t { Assembly, Visa, Ir, LevelCount };

    /// A line of the assembly, or of vISA, with the lines that it was made from; -1 where there is none.
    using Lineage = std::array<int, LevelCount>;

    std::vector<Lineage> lineages;
    std::string visa; ///< for SASS it is the PTX; for LLVM's own listings it is empty
    bool isOfSass = false;
    std::string ir; ///< the function just before code was made from it; empty if the compiler links to none
    int irStep = 0;
    QString warning;
    /// The lines of each level whose link to the IR is irscope's inference, and not the compiler's word.
    std::array<std::set<int>, LevelCount> inferred;

    /// The lines of each level that have to do with this one.
    std::array<std::vector<int>, LevelCount> relatedTo(Level level, int line) const;
};

/// `assembly` is one of `listingsByKernel`. Needs the fact `AssemblyLinks`.
Result<Links> linksOf(const Trace& trace, const Artifact& assembly);

} // namespace irscope

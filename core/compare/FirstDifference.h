// Where two runs first make different things of the same code.
#pragma once

#include "core/compare/Alignment.h"

namespace irscope::comparison {

struct FirstDifference {
    PartKind kind = PartKind::Function;
    QString name;
    Side side = Before;       ///< the run whose step made the difference
    std::array<int, 2> steps; ///< the two states that differ
    int row = 0;

    int step() const { return steps[side]; }
};

struct FirstDifferences {
    std::vector<FirstDifference> all; ///< one for each part that ever differs, the earliest first

    /// The runs start from different attributes or metadata, as for another device or LLVM, so those were
    /// left out.
    bool onlyCode = false;
};

inline constexpr const char* kOnlyCodeCaveat =
    "The runs start from different targets, attributes or metadata, so only the functions' code is compared.";

Result<FirstDifferences> findFirstDifferences(const Alignment& alignment, const QString& function = {},
                                              const std::stop_token& stop = {});

/// "@blur parts at sroa#2, step 41 of the first run, which the second run skips"
QString describe(const Alignment& alignment, const FirstDifference& difference);

/// The diff that shows a difference.
Result<std::vector<Section>> diffOf(const Alignment& alignment, const FirstDifference& difference,
                                    bool onlyCode);

/// The function, or all that differ, after a row's pass in each run.
Result<std::vector<Section>> diffAtRow(const Alignment& alignment, int row, const QString& function,
                                       bool onlyCode, const std::stop_token& stop = {});

} // namespace irscope::comparison

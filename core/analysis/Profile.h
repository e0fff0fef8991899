// What each pass cost, and what it did to the number of instructions.
#pragma once

#include "core/trace/Timeline.h"

namespace irscope {

struct PassCost {
    QString pass;
    int runs = 0;
    int changes = 0;
    int growth = 0;
    std::int64_t nanoseconds = 0; ///< the clock stands while the recorder looks at the module
    double share = 0;             ///< of the time of all, in percent
    int slowestStep = 0;
};

/// The slowest first. With `byName`, all occurrences of a pass count as one.
std::vector<PassCost> profileOf(const Timeline& timeline, const QString& function, bool byName);

} // namespace irscope

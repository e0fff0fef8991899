// The joint-matrix pass's own search for each function's entry, as its remarks tell it.
#pragma once

#include "core/analysis/CallGraph.h"

namespace irscope {

struct SearchEvent {
    QString text;
    QStringList path; ///< the calls that it is about, from the callee up; the last is where the search stands
};

/// In order. Empty for a step of any other pass.
Result<std::vector<SearchEvent>> entrySearchAt(const Trace& trace, int step);

} // namespace irscope

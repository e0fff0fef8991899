// Finds the steps at which breakpoints stop.
#pragma once

#include "core/analysis/SourceLocation.h"
#include "core/breakpoints/Breakpoint.h"
#include "core/replay/Replay.h"

namespace irscope {

struct Hit {
    int step = 0;
    QString event; ///< "appears", "disappears", "runs", ...
    QString part;  ///< the function or other part of the module that it is about, if any
    QString detail;
    std::optional<LinePointer> line;

    /// "appears: blur: %m = fmul ..."
    QString describe() const;
};

/// The steps from `first` to `last`, both included. If `first` is the greater, it goes backwards.
struct Stretch {
    int first = 0;
    int last = 0;
    bool stopsAtFirstHit = false;

    int direction() const { return first <= last ? 1 : -1; }
};

/// Only pressure, and a path into IGC's own metadata, need replays.
Result<std::vector<Hit>> findHits(const Trace& trace, const Breakpoint& breakpoint, Stretch stretch,
                                  const ReplayOptions& options = {});

/// The nearest step beyond `step` at which an enabled breakpoint stops. `direction` is 1 or -1.
Result<std::optional<Hit>> continueFrom(const Trace& trace, std::vector<Breakpoint> breakpoints, int step,
                                        int direction, const ReplayOptions& options = {});

bool needsReplays(const Trace& trace, const Breakpoint& breakpoint);

} // namespace irscope

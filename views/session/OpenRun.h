// A run that a window has open, with what the user has done in it.
#pragma once

#include "core/analysis/Functions.h"
#include "core/analysis/Outline.h"
#include "core/replay/Consent.h"
#include "core/support/ScratchFolder.h"
#include "core/trace/Trace.h"

namespace irscope {

struct OpenRun {
    Trace trace;
    std::shared_ptr<const Functions> functions;
    std::shared_ptr<ScratchFolder> folder; ///< holds the trace of a run made here
    QString inputPath;                     ///< empty if the input comes from no file
    int number = 0;                        ///< from 1, in the order in which they were opened
    std::optional<Permit> permit;          ///< without one, nothing is replayed
    bool isSaved = false;
    bool holdsWork = false; ///< the user has put something into it that no file has
    Selection selection;
    std::vector<Selection> back, forward;

    /// "2: blur.cl, intel:dg2 without sroa"
    QString title() const;
};

} // namespace irscope

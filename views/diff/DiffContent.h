// What the diff pane shows for a selection, worked out off the UI thread.
#pragma once

#include "core/analysis/StepDiff.h"
#include "core/diff/DiffLayout.h"
#include "views/diff/DiffMargins.h"

namespace irscope {

/// All that decides which diffs the pane shows.
struct DiffRequest {
    Selection selection;
    DiffOptions options;
    std::size_t runs = 0; ///< of a whole pass, which grow while recording
    DiffMargins::Wanted margins;
    bool isRecording = false; ///< a pass gets its "#1" only once its second occurrence is known
    bool changesIgcMetadata = false;

    bool operator==(const DiffRequest&) const = default;
};

struct DiffContent {
    StepDiff diff; ///< without its sections, which the layout has
    DiffLayout layout;
    DiffMargins margins;
    int revision = 0; ///< of the facts that the margins show; see `KernelFollower::revision`

    /// Compares parts until they add up to `instructionLimit`.
    static Result<DiffContent> load(const Trace& trace, const Functions& functions,
                                    const DiffRequest& request, int instructionLimit,
                                    const DiffLayout::Options& options, const std::stop_token& stop);
};

} // namespace irscope

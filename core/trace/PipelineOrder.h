// The order of a pipeline's passes, worked out from the steps.
//
// A pass's first step does not give it: a loop pass first runs when the first function with a loop comes,
// long after the passes that follow it have run on other functions.
#pragma once

#include "core/trace/Timeline.h"

namespace irscope {

/// Each pass has one position, counted from 0. An interlude has one before each pass that it has preceded.
class PipelineOrder {
public:
    PipelineOrder() = default;
    explicit PipelineOrder(const Timeline& timeline);

    int positionCount() const { return positionCount_; }

    /// A step that was recorded after the order was worked out comes last.
    int positionOf(const Timeline& timeline, int step) const;

    /// The indices of the passes that ran, each at its first position.
    const std::vector<int>& passes() const { return passes_; }

private:
    int positionCount_ = 0;
    std::vector<int> positionOfPass_;
    QHash<int, int> positionOfInterlude_; ///< by step
    std::vector<int> passes_;
};

/// The steps that have the same position as this one.
std::vector<int> stepsAtPositionOf(const Timeline& timeline, int step);

} // namespace irscope

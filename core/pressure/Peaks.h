// How the peak of a function's pressure moves over the pipeline. It is that of the vector registers.
#pragma once

#include "core/pressure/Pressure.h"

#include <stop_token>

namespace irscope {

struct Peaks {
    /// One version of the function.
    struct Point {
        int step = 0;
        std::optional<int> peak;   ///< nothing before inlining, and where the compiler did not say
        std::optional<int> change; ///< from the last version that has one
        bool isEstimate = false;
        bool changesBasis =
            false; ///< it is the first that is no estimate, so `change` is not the pass's doing
    };

    QString function;
    QString registers; ///< what the target calls them
    std::vector<Point> points;

    /// Its IR has points as far as the trace has the fact `Uniformity`.
    static Result<Peaks> of(const Trace& trace, const QString& function, const std::stop_token& stop = {});

    /// The version after that step; null if the function has none yet.
    const Point* at(int step) const;
    /// What that step did to the peak.
    int changeAt(int step) const;
    /// Null if no pass raised it.
    const Point* largestRise() const;
};

} // namespace irscope

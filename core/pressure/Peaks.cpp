#include "core/pressure/Peaks.h"

namespace irscope {

Result<Peaks> Peaks::of(const Trace& trace, const QString& function, const std::stop_token& stop) {
    TRY(Pressure::check(trace.job()));
    const Timeline& timeline = trace.timeline();
    std::map<int, const Change*> versions;
    for (const int part : timeline.formsOf(function))
        for (const int index : timeline.parts()[part].changes)
            if (const Change& version = timeline.change(index);
                timeline.codeAt(function, version.step) == &version)
                versions[version.step] = &version;

    Peaks peaks{.function = function, .registers = trace.job().plan.target.vendor->registerClasses.front()};
    Point last;
    for (const auto& [step, version] : versions) {
        if (stop.stop_requested())
            return fail("cancelled");
        Point& point = peaks.points.emplace_back(Point{.step = step});
        if (timeline.passOf(step).isReload())
            last = {};
        // IGC leaves one instruction of a kernel that it has emitted.
        const Pressure::Ptr pressure =
            version->instructions > 1 ? Pressure::of(trace, *version).value_or(nullptr) : nullptr;
        if (!pressure)
            continue;
        point.peak = pressure->peak().front();
        point.isEstimate = pressure->basis() == Pressure::Basis::Estimate;
        point.changesBasis = last.isEstimate && !point.isEstimate;
        if (last.peak)
            point.change = *point.peak - *last.peak;
        last = point;
    }
    return peaks;
}

const Peaks::Point* Peaks::at(int step) const {
    const auto later = std::ranges::upper_bound(points, step, {}, &Point::step);
    return later != points.begin() ? &*std::prev(later) : nullptr;
}

int Peaks::changeAt(int step) const {
    const Point* point = at(step);
    return point != nullptr && point->step == step && !point->changesBasis ? point->change.value_or(0) : 0;
}

const Peaks::Point* Peaks::largestRise() const {
    const auto found =
        std::ranges::max_element(points, {}, [this](const Point& point) { return changeAt(point.step); });
    return found != points.end() && changeAt(found->step) > 0 ? &*found : nullptr;
}

} // namespace irscope

#include "core/breakpoints/Search.h"

#include "core/analysis/DebugLosses.h"
#include "core/analysis/Functions.h"
#include "core/breakpoints/MetadataSearch.h"
#include "core/breakpoints/TextSearch.h"
#include "core/pressure/Peaks.h"
#include "core/replay/Uniformity.h"
#include "core/support/Text.h"

namespace irscope {
namespace {

using Kind = Breakpoint::Kind;
using Hits = std::vector<Hit>;

bool isWanted(const Breakpoint& breakpoint, const Part& part) {
    return part.isCode() && (breakpoint.function.isEmpty() || breakpoint.function == part.name);
}

/// Of one step, for the kinds that need to know nothing of the others.
class StepTest {
public:
    StepTest(const Trace& trace, const Breakpoint& breakpoint) : trace_(trace), breakpoint_(breakpoint) {}

    Result<Hits> operator()(int step) const {
        switch (breakpoint_.kind) {
        case Kind::Pass: return passAt(step);
        case Kind::LocationLost: return lossesAt(step);
        case Kind::Diagnostic: return diagnosticsAt(step);
        default: return functionsAt(step);
        }
    }

private:
    Hits passAt(int step) const {
        const Pass& pass = timeline_.passOf(step);
        if ((pass.argument != pass_.pass && pass.name != pass_.pass) ||
            (pass_.occurrence != 0 && pass_.occurrence != pass.occurrence) ||
            timeline_.steps()[step].status == Status::Skipped ||
            !timeline_.concerns(step, breakpoint_.function))
            return {};
        return {{.step = step, .event = "runs", .part = breakpoint_.function}};
    }

    /// A function counts from when it has a body.
    Hits functionsAt(int step) const {
        Hits hits;
        for (const Subject& subject : changedBy(timeline_, std::array{step}, breakpoint_.function)) {
            const Part& part = timeline_.parts()[subject.part];
            if (!isWanted(breakpoint_, part))
                continue;
            const int before = timeline_.instructionsAt(part.name, step - 1);
            const int after = timeline_.instructionsAt(part.name, step);
            const Kind kind = before == 0 ? Kind::Created : after == 0 ? Kind::Deleted : Kind::Changed;
            const bool jumps = breakpoint_.kind == Kind::Jump && kind == Kind::Changed &&
                               100.0 * std::abs(after - before) > breakpoint_.argument.toDouble() * before;
            if (before + after > 0 && (kind == breakpoint_.kind || jumps))
                hits.push_back({.step = step,
                                .event = breakpointKinds()[static_cast<std::size_t>(breakpoint_.kind)].name,
                                .part = part.name,
                                .detail = QString("%1 to %2 instructions").arg(before).arg(after)});
        }
        return hits;
    }

    Result<Hits> lossesAt(int step) const {
        Hits hits;
        if (!timeline_.steps()[step].changed() || !hasDebugInfo(timeline_, step - 1))
            return hits;
        for (const DebugLoss& loss :
             TRY(debugLosses(trace_, changedBy(timeline_, std::array{step}, breakpoint_.function))))
            if (loss.kind == DebugLoss::Kind::LocationDropped ||
                loss.kind == DebugLoss::Kind::LocationMissing)
                hits.push_back({.step = step,
                                .event = toString(loss.kind),
                                .part = loss.pointer.function,
                                .detail = loss.instruction,
                                .line = loss.pointer});
        return hits;
    }

    Result<Hits> diagnosticsAt(int step) const {
        Hits hits;
        if (timeline_.steps()[step].log == 0 || !timeline_.concerns(step, breakpoint_.function))
            return hits;
        const protocol::StepLog log = TRY(trace_.log(step));
        const auto consider = [&](const char* event, std::string_view text) {
            for (const std::string_view line : splitLines(text))
                if (hits.empty() && !trimmed(line).empty() && toQString(line).contains(breakpoint_.argument))
                    hits.push_back({.step = step, .event = event, .detail = toQString(trimmed(line))});
        };
        consider("error", log.failure);
        consider("message", log.output);
        for (const protocol::Remark& remark : log.remarks)
            if (!breakpoint_.argument.isEmpty())
                consider("remark", remark.message);
        return hits;
    }

    const Trace& trace_;
    const Breakpoint& breakpoint_;
    const Timeline& timeline_ = trace_.timeline();
    PassReference pass_ = PassReference::parse(breakpoint_.argument).value_or(PassReference());
};

Result<Hits> scan(const std::function<Result<Hits>(int)>& test, Stretch stretch,
                  const std::stop_token& stop) {
    Hits hits;
    for (int step = stretch.first; step != stretch.last + stretch.direction(); step += stretch.direction()) {
        if (stop.stop_requested())
            return fail("cancelled");
        std::ranges::move(TRY(test(step)), std::back_inserter(hits));
        if (stretch.stopsAtFirstHit && !hits.empty())
            break;
    }
    return hits;
}

/// The breakpoint's function, or else all kernels.
QStringList watchedFunctions(const Trace& trace, const Breakpoint& breakpoint) {
    return breakpoint.function.isEmpty() ? Functions(trace).kernels() : QStringList{breakpoint.function};
}

Result<Hits> findPressureHits(const Trace& trace, const Breakpoint& breakpoint, Stretch stretch,
                              const ReplayOptions& options) {
    std::map<int, Hits> byStep;
    const int limit = breakpoint.argument.toInt();
    for (const QString& function : watchedFunctions(trace, breakpoint)) {
        TRY(Uniformity(function).fetch(trace, options));
        const Peaks peaks = TRY(Peaks::of(trace, function, options.stop));
        for (const Peaks::Point& point : peaks.points) {
            const int peak = point.peak.value_or(0);
            if (const int before = peak - point.change.value_or(peak); peak > limit && before <= limit)
                byStep[point.step].push_back(
                    {.step = point.step,
                     .event = "pressure",
                     .part = function,
                     .detail = (point.change ? QString::number(before) + " to " : QString()) +
                               QString::number(peak) + u' ' + peaks.registers +
                               (point.isEstimate ? " (an estimate)" : "")});
        }
    }
    return scan([&](int step) -> Result<Hits> { return byStep.contains(step) ? byStep[step] : Hits(); },
                stretch, options.stop);
}

} // namespace

QString Hit::describe() const {
    return event + (part.isEmpty() ? QString() : (event == "runs" ? " on " : ": ") + part) +
           (detail.isEmpty() ? QString() : ": " + detail);
}

bool needsReplays(const Trace& trace, const Breakpoint& breakpoint) {
    if (breakpoint.kind == Kind::Pressure)
        return breakpoint.function.isEmpty() || Uniformity(breakpoint.function).isFetchableIn(trace);
    return breakpoint.kind == Kind::Metadata && isInStaleMetadata(trace, breakpoint.argument);
}

Result<Hits> findHits(const Trace& trace, const Breakpoint& breakpoint, Stretch stretch,
                      const ReplayOptions& options) {
    if (breakpoint.kind == Kind::Pressure)
        return findPressureHits(trace, breakpoint, stretch, options);
    if (needsReplays(trace, breakpoint))
        return bisectMetadata(trace, breakpoint.argument, stretch, options);
    if (breakpoint.kind == Kind::Metadata)
        return scan([&](int step) { return metadataHitsAt(trace, breakpoint.argument, step); }, stretch,
                    options.stop);
    if (breakpoint.kind == Kind::Text || breakpoint.kind == Kind::Pattern) {
        TextSearch search = TRY(TextSearch::in(trace, breakpoint));
        if (!stretch.stopsAtFirstHit)
            search.readAhead(stretch, options.stop);
        return scan(std::ref(search), stretch, options.stop);
    }
    return scan(StepTest(trace, breakpoint), stretch, options.stop);
}

Result<std::optional<Hit>> continueFrom(const Trace& trace, std::vector<Breakpoint> breakpoints, int step,
                                        int direction, const ReplayOptions& options) {
    // Each hit shortens the way for the rest, so the dear ones come last.
    std::ranges::stable_partition(breakpoints,
                                  [&](const Breakpoint& each) { return !needsReplays(trace, each); });
    std::optional<Hit> nearest;
    int last = direction > 0 ? trace.timeline().stepCount() - 1 : 0;
    for (const Breakpoint& breakpoint : breakpoints) {
        if (!breakpoint.enabled || (last - step) * direction <= 0)
            continue;
        Hits hits = TRY(findHits(
            trace, breakpoint, {.first = step + direction, .last = last, .stopsAtFirstHit = true}, options));
        if (!hits.empty()) {
            last = hits.front().step - direction;
            nearest = std::move(hits.front());
        }
    }
    return nearest;
}

} // namespace irscope

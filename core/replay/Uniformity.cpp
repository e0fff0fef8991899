#include "core/replay/Uniformity.h"

#include "core/protocol/Wire.h"
#include "core/replay/Rerun.h"

#include <ranges>

namespace irscope {
namespace {

/// One is named for the function, and says that the replay has been made. The others have the step too.
constexpr const char* kUniformityArtifact = "uniformity";

QString nameOfFacts(const QString& function, int step) {
    return function + u'\n' + QString::number(step);
}

/// Those with a body.
std::vector<const Change*> irVersionsOf(const Timeline& timeline, const QString& function) {
    std::vector<const Change*> versions;
    if (const std::optional<int> part = timeline.findPart(PartKind::Function, function))
        for (const int index : timeline.parts()[*part].changes)
            if (timeline.change(index).layout != 0)
                versions.push_back(&timeline.change(index));
    return versions;
}

} // namespace

Result<bool> isTooEarlyToAnalyze(const Trace& trace, const Change& version) {
    const Timeline& timeline = trace.timeline();
    const std::vector<const Change*> versions = irVersionsOf(timeline, timeline.parts()[version.part].name);
    const auto promoted = std::ranges::find_if(versions, [&](const Change* each) {
        return QStringList{"sroa", "mem2reg"}.contains(timeline.passOf(each->step).key());
    });
    if (promoted != versions.end() && version.step < (*promoted)->step)
        return true;
    // IGC leaves one instruction of a kernel that it has emitted.
    const auto last = std::ranges::find_if(versions | std::views::reverse,
                                           [](const Change* each) { return each->instructions > 1; });
    const std::vector<std::string> kept =
        TRY(trace.calls(last != versions.rend() ? **last : version)).callees;
    return std::ranges::any_of(TRY(trace.calls(version)).callees, [&](const std::string& callee) {
        return std::ranges::count(kept, callee) == 0 && !irVersionsOf(timeline, toQString(callee)).empty();
    });
}

Result<std::optional<protocol::FunctionFacts>> factsOf(const Trace& trace, const Change& version) {
    const QString& function = trace.timeline().parts()[version.part].name;
    const std::optional<Artifact> kept =
        TRY(trace.artifact(kUniformityArtifact, nameOfFacts(function, version.step)));
    return kept ? protocol::decode<protocol::FunctionFacts>(kept->text) : std::nullopt;
}

QString Uniformity::offer() const {
    return "The trace does not say which values are divergent. Running the compiler again gives that.";
}

QString Uniformity::activity() const {
    return "Running the compiler again, for what it knows of this function's values and loops…";
}

bool Uniformity::isMissingFrom(const Trace& trace) const {
    const Vendor* vendor = trace.job().plan.target.vendor;
    return vendor != nullptr && !vendor->registerClasses.empty() && !trace.job().plan.vectorCompiler &&
           !irVersionsOf(trace.timeline(), function_).empty() &&
           !trace.hasArtifact(kUniformityArtifact, function_);
}

Result<> Uniformity::replay(const Trace& trace, const ReplayOptions& options,
                            std::vector<Artifact>& fetched) const {
    std::map<std::uint32_t, const Change*> awaited;
    for (const Change* version : irVersionsOf(trace.timeline(), function_))
        if (!trace.timeline().steps()[version->step].failed() && !TRY(isTooEarlyToAnalyze(trace, *version)))
            awaited[pauseOf(trace.timeline(), version->step)] = version;
    RunRequest request{.task = protocol::Task::Analyze, .function = function_};
    std::ranges::copy(awaited | std::views::keys, std::back_inserter(request.pauses));

    if (!awaited.empty())
        TRY(rerun(trace, std::move(request), options, [&](const protocol::Event& event) {
            const auto* analyzed = std::get_if<protocol::FunctionAnalyzed>(&event);
            if (analyzed != nullptr && awaited.contains(analyzed->pause))
                fetched.push_back({.kind = kUniformityArtifact,
                                   .name = nameOfFacts(function_, awaited[analyzed->pause]->step),
                                   .text = protocol::encode(analyzed->facts)});
        }));
    fetched.push_back({.kind = kUniformityArtifact, .name = function_});
    return {};
}

} // namespace irscope

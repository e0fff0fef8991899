#include "core/replay/TrueModules.h"

#include "core/diff/Footnotes.h"
#include "core/replay/Rerun.h"
#include "core/support/Text.h"

#include <map>

namespace irscope {
namespace {

/// Of the instructions, whatever the order of the functions and the numbers of their metadata.
std::size_t digestOf(std::string_view ir) {
    std::size_t digest = 0;
    for (const std::string_view line : splitLines(ir))
        if (line.starts_with("  "))
            digest += std::hash<std::string>()(withoutReferences(line));
    return digest;
}

Result<std::size_t> recordedDigest(const Trace& trace, int step) {
    std::size_t digest = 0;
    for (const int part : trace.timeline().partsAt(step))
        if (trace.timeline().parts()[part].kind == PartKind::Function)
            digest += digestOf(TRY(trace.text(*trace.timeline().versionAt(part, step))));
    return digest;
}

} // namespace

Result<> replayTrueModules(const Trace& trace, const std::vector<int>& steps, const ReplayOptions& options,
                           const std::function<void(Artifact)>& onModule) {
    if (steps.empty())
        return {};
    std::map<std::uint32_t, std::vector<int>> awaited;
    for (const int step : steps)
        awaited[pauseOf(trace.timeline(), step)].push_back(step);
    RunRequest request{.task = protocol::Task::ShowTrueModules};
    for (const auto& [pause, waiting] : awaited)
        request.pauses.push_back(pause);

    TRY(rerun(trace, std::move(request), options, [&](const protocol::Event& event) {
        const auto* printed = std::get_if<protocol::ModulePrinted>(&event);
        const auto waiting =
            printed != nullptr ? awaited.extract(printed->pause) : decltype(awaited)::node_type();
        if (waiting.empty())
            return;
        for (const int step : waiting.mapped()) {
            const bool agrees = recordedDigest(trace, step).value_or(1) == digestOf(printed->text);
            onModule({.kind = kModuleArtifact,
                      .name = QString::number(step),
                      .text = printed->text,
                      .warning = agrees ? "" : "the replay differs from the recording in its instructions"});
        }
    }));
    if (!awaited.empty())
        return fail(QString("IGC did not give its metadata at step %1").arg(awaited.begin()->second.front()),
                    "Try a neighbouring step.");
    return {};
}

std::string igcMetadataOf(std::string module) {
    const std::size_t start = module.find("\n!IGCMetadata = ");
    if (start == std::string::npos)
        return "!IGCMetadata = !{}\n";
    std::array sides{Excerpt::of(module.substr(start + 1, module.find('\n', start + 1) - start)), Excerpt()};
    const DefinitionLookup definitions = definitionsIn(std::move(module));
    addFootnotes(sides, {definitions, definitions}, Order::AsReached);
    return sides[0].text();
}

} // namespace irscope

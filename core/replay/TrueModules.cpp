#include "core/replay/TrueModules.h"

#include "core/diff/Footnotes.h"
#include "core/replay/Rerun.h"
#include "core/support/Memo.h"
#include "core/support/Text.h"

#include <map>
#include <set>

namespace irscope {
namespace {

constexpr qsizetype kTreesRemembered = 4;
constexpr const char* kDiffers = "the replay differs from the recording in its instructions";

/// For each function with a body, one of its instructions, whatever the numbers of their metadata.
std::multiset<std::size_t> digestsOf(std::string_view ir) {
    std::multiset<std::size_t> digests;
    std::size_t digest = 0;
    for (const std::string_view line : splitLines(ir)) {
        if (line.starts_with("  "))
            digest += std::hash<std::string>()(withoutReferences(line));
        else if (line == "}")
            digests.insert(std::exchange(digest, 0));
    }
    return digests;
}

std::vector<const Change*> functionsAt(const Timeline& timeline, int step) {
    std::vector<const Change*> versions;
    for (const int part : timeline.partsAt(step))
        if (timeline.parts()[part].kind == PartKind::Function)
            versions.push_back(timeline.versionAt(part, step));
    return versions;
}

/// The line of `!IGCMetadata`, and then the nodes that it leads to.
std::string igcMetadataOf(std::string module) {
    const std::size_t start = module.find("\n!IGCMetadata = ");
    if (start == std::string::npos)
        return "!IGCMetadata = !{}\n";
    std::array sides{Excerpt::of(module.substr(start + 1, module.find('\n', start + 1) - start)), Excerpt()};
    const DefinitionLookup definitions = definitionsIn(std::move(module));
    addFootnotes(sides, {definitions, definitions}, Order::AsReached);
    return sides[0].text();
}

/// Calls `onText` for each step, with what the worker has printed there.
Result<> replayPausing(const Trace& trace, protocol::Task task, const std::vector<int>& steps,
                       const ReplayOptions& options,
                       const std::function<void(int, const std::string&)>& onText) {
    if (steps.empty())
        return {};
    std::map<std::uint32_t, std::vector<int>> awaited;
    for (const int step : steps)
        awaited[pauseOf(trace.timeline(), step)].push_back(step);
    RunRequest request{.task = task};
    for (const auto& [pause, waiting] : awaited)
        request.pauses.push_back(pause);

    TRY(rerun(trace, std::move(request), options, [&](const protocol::Event& event) {
        const auto* printed = std::get_if<protocol::ModulePrinted>(&event);
        if (const auto waiting =
                printed != nullptr ? awaited.extract(printed->pause) : decltype(awaited)::node_type())
            for (const int step : waiting.mapped())
                onText(step, printed->text);
    }));
    if (!awaited.empty())
        return fail(QString("IGC did not give its metadata at step %1").arg(awaited.begin()->second.front()),
                    "Try a neighbouring step.");
    return {};
}

} // namespace

Result<Artifact> replayTrueModule(const Trace& trace, int step, const ReplayOptions& options) {
    Artifact module{.kind = kModuleArtifact, .name = QString::number(step)};
    TRY(replayPausing(trace, protocol::Task::ShowTrueModules, {step}, options,
                      [&](int, const std::string& text) { module.text = text; }));
    std::multiset<std::size_t> recorded;
    for (const Change* version : functionsAt(trace.timeline(), step))
        recorded.merge(digestsOf(TRY(trace.text(*version))));
    const std::multiset<std::size_t> replayed = digestsOf(module.text);
    if (trace.job().options.only.empty() ? replayed != recorded : !std::ranges::includes(replayed, recorded))
        module.warning = kDiffers;
    return module;
}

Result<> replayTrueMetadata(const Trace& trace, const std::vector<int>& steps, const ReplayOptions& options,
                            std::vector<Artifact>& fetched) {
    Memo<std::size_t, std::string> trees(kTreesRemembered); // most steps leave the metadata alone
    return replayPausing(
        trace, protocol::Task::ShowTrueMetadata, steps, options, [&](int step, const std::string& text) {
            int instructions = 0;
            for (const Change* version : functionsAt(trace.timeline(), step))
                instructions += version->instructions;
            const std::string_view nodes = textAfter(text, "\n");
            fetched.push_back(
                {.kind = kMetadataArtifact,
                 .name = QString::number(step),
                 .text = trees.get(std::hash<std::string_view>()(nodes), [&] { return igcMetadataOf(text); }),
                 .warning = text.starts_with("; " + std::to_string(instructions) + ' ') ? "" : kDiffers});
        });
}

} // namespace irscope

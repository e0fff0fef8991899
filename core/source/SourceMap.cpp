#include "core/source/SourceMap.h"

#include "core/engines/Registry.h"
#include "core/engines/clang/Build.h"
#include "core/replay/Recording.h"
#include "core/source/InstructionPairs.h"
#include "core/support/Text.h"
#include "core/trace/StepNames.h"

namespace irscope {
namespace {

/// Debug info can make a pass change a function one step sooner or later, so these versions are tried too.
constexpr std::array kNeighbours{0, -1, 1, -2, 2};

Result<Excerpt> codeOf(const Trace& trace, const Change& version) {
    const protocol::Layout layout = TRY(trace.layout(version));
    return Excerpt::of(TRY(trace.text(version)), trace.timeline().dialectOf(version), layout.lineIds);
}

Result<FunctionSources> ownSourcesOf(const Trace& trace, const Change& version) {
    const Excerpt code = TRY(codeOf(trace, version));
    const metadata::Nodes nodes(TRY(trace.definitionsAt(version.step)));
    FunctionSources sources{.lines = std::vector<std::vector<SourceLocation>>(code.lines.size())};
    QHash<QString, QString> names;
    for (const Excerpt::Line& line : code.lines) {
        if (line.id == 0 || !isRealInstruction(line.text))
            continue;
        sources.lines[line.origin] = inlinedLocationsOf(lineWithAttachments(code, line.origin), nodes);
        for (SourceLocation& location : sources.lines[line.origin]) {
            if (!names.contains(location.file))
                names[location.file] = sourceNameOf(trace.job(), location.file);
            location.file = names[location.file];
        }
    }
    return sources;
}

} // namespace

std::span<const SourceLocation> FunctionSources::at(int line) const {
    return line >= 0 && line < std::ssize(lines) ? std::span(lines[line]) : std::span<const SourceLocation>();
}

std::vector<int> FunctionSources::linesFrom(const SourceLocation& location) const {
    std::vector<int> found;
    for (int line = 0; line < std::ssize(lines); ++line)
        if (std::ranges::any_of(lines[line],
                                [&](const SourceLocation& each) { return each.isOnLineOf(location); }))
            found.push_back(line);
    return found;
}

SourceMap::Basis SourceMap::basisOf(const Trace& trace) {
    if (trace.timeline().findPart(PartKind::NamedMetadata, "llvm.dbg.cu"))
        return Basis::DebugInfo;
    return trace.job().input.isSource() && !trace.job().plan.isShader && !capabilitiesOf(trace.job()).imports
               ? Basis::LineTables
               : Basis::None;
}

Result<std::shared_ptr<const SourceMap>> SourceMap::of(const Trace& trace, const ReplayOptions& options) {
    auto map = std::make_shared<SourceMap>(trace);
    if (basisOf(trace) == Basis::LineTables) {
        TRY(options.permit.check(trace, "the source lines need another compilation"));
        TRY(map->recordWithLineTables(options.stop));
    }
    return map;
}

Result<> SourceMap::recordWithLineTables(const std::stop_token& stop) {
    Job job = withLineTables(trace_.job());
    job.options.verifyEach = false;
    // A run that the user cancelled, or that hung, need not be followed much further than it got.
    if (trace_.run().outcome != Outcome::Succeeded)
        job.options.timeoutSeconds = 10 + 2 * static_cast<int>(trace_.run().seconds);
    folder_ = std::make_unique<ScratchFolder>();
    const QString path = folder_->filePath("line-tables.irscope");
    TRY(record(job, path, {.stop = stop}));
    const Trace& copy = copy_.emplace(TRY(Trace::open(path)));
    if (stop.stop_requested())
        return fail("the search for source lines was cancelled");
    if (basisOf(copy) != Basis::DebugInfo)
        return fail("this compiler gave no line tables, so nothing links its code to the source");
    stepInCopy_ = counterpartsOf(trace_.timeline(), copy.timeline());
    return {};
}

Result<std::shared_ptr<const FunctionSources>> SourceMap::sourcesOf(const Change& version) const {
    const std::pair key(version.part, version.step);
    if (std::optional<std::shared_ptr<const FunctionSources>> known = memo_.find(key))
        return *std::move(known);
    return memo_.keep(key, std::make_shared<const FunctionSources>(
                               TRY(copy_ ? borrowSources(version) : ownSourcesOf(trace_, version))));
}

Result<FunctionSources> SourceMap::borrowSources(const Change& version) const {
    const Part& part = trace_.timeline().parts()[version.part];
    const std::optional<int> partInCopy =
        copy_ ? copy_->timeline().findPart(part.kind, part.name) : std::nullopt;
    if (!copy_ || !partInCopy || version.step >= std::ssize(stepInCopy_))
        return FunctionSources();
    const Timeline& timeline = copy_->timeline();
    const std::vector<int>& changes = timeline.parts()[*partInCopy].changes;
    const auto later = std::ranges::upper_bound(changes, stepInCopy_[version.step], {},
                                                [&](int change) { return timeline.change(change).step; });
    const Excerpt code = TRY(codeOf(trace_, version));

    const Change* lender = nullptr;
    InstructionPairs best;
    for (const int distance : kNeighbours) {
        const auto index = later - changes.begin() - 1 + distance;
        if (best.identical || index < 0 || index >= std::ssize(changes) ||
            timeline.change(changes[index]).layout == 0)
            continue;
        const Change& candidate = timeline.change(changes[index]);
        InstructionPairs pairs = pairInstructions(code, TRY(codeOf(*copy_, candidate)));
        if (pairs.identical || pairs.lines.size() > best.lines.size()) {
            best = std::move(pairs);
            lender = &candidate;
        }
    }
    if (lender == nullptr)
        return FunctionSources();
    FunctionSources lent = TRY(ownSourcesOf(*copy_, *lender));
    FunctionSources sources{.lines = std::vector<std::vector<SourceLocation>>(code.lines.size()),
                            .inferred = !best.identical};
    for (const Match& pair : best.lines)
        sources.lines[pair.before] = std::move(lent.lines[pair.after]);
    return sources;
}

} // namespace irscope

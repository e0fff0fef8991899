#include "core/assembly/Links.h"

#include "core/assembly/PhiCopies.h"
#include "core/assembly/Statistics.h"
#include "core/diff/LineMatcher.h"
#include "core/engines/imports/DumpedKernels.h"
#include "core/replay/AssemblyLinks.h"
#include "core/support/Text.h"

#include <map>
#include <sstream>

namespace irscope {
namespace {

using Lines = std::vector<std::string_view>;

/// Notes on bank conflicts may follow the id. On a spill or a fill, it follows the comment that says so.
int visaIdOf(std::string_view isaLine) {
    const int id = numberAfter(isaLine, "// $");
    return id >= 0 ? id : numberAfter(isaLine, "; $");
}

/// For each line of `from`, the line of `to` that has the same key, in order; -1 if none. Empty keys match
/// nothing.
std::vector<int> align(const Lines& from, const Lines& to, std::string (*keyOf)(std::string_view)) {
    std::array<std::vector<Hash>, 2> keys;
    std::array<std::vector<int>, 2> numbers;
    for (const int side : {0, 1}) {
        for (int number = 0; const std::string_view line : side == 0 ? from : to) {
            if (const std::string key = keyOf(line); !key.empty()) {
                keys[side].push_back(std::hash<std::string>()(key));
                numbers[side].push_back(number);
            }
            ++number;
        }
    }
    std::vector<int> partners(from.size(), -1);
    for (const Match& match : matchInOrder(keys[0], keys[1]))
        partners[numbers[0][match.before]] = numbers[1][match.after];
    return partners;
}

std::string irKey(std::string_view line) {
    return line.starts_with("  ") ? withoutReferences(trimmed(line.substr(0, line.find("; visa id:"))))
                                  : std::string();
}

/// Debug info brings labels of its own, which renumbers those that instructions name.
std::string assemblyKey(std::string_view line) {
    const std::string_view instruction = instructionIn(line);
    return std::string(instruction.substr(0, instruction.find("tmp")));
}

Result<> linkThroughVisa(const Trace& trace, const Artifact& assembly, Links& links) {
    const Artifact visa =
        TRY(trace.artifact(toString(ListingKind::Visa), assembly.name)).value_or(Artifact());
    const Artifact annotated =
        TRY(trace.artifact(toString(ListingKind::VisaIr), assembly.name)).value_or(Artifact());
    links.visa = visa.text;
    links.warning = visa.warning;

    // A retry loads the module anew, so the kernel's code is from the last try that emitted it and was kept.
    const Timeline& timeline = trace.timeline();
    const bool isOfFirstTry =
        contains(TRY(trace.artifact(toString(ListingKind::Figures), assembly.name)).value_or(Artifact()).text,
                 importing::kRetryWasDiscarded);
    for (int step = 0;
         step < timeline.stepCount() && !(isOfFirstTry && timeline.passOf(step).stage.contains("(retry"));
         ++step)
        if (const QString& pass = timeline.passOf(step).name;
            (pass == "EmitPass" || pass == "codegen") && timeline.concerns(step, assembly.name) &&
            timeline.instructionsAt(assembly.name, step) > 0)
            links.irStep = step;
    const Change* code = timeline.codeAt(assembly.name, links.irStep);
    if (code != nullptr && !annotated.text.empty())
        links.ir = TRY(trace.text(*code));

    const std::vector<int> irLineOf = align(splitLines(annotated.text), splitLines(links.ir), irKey);
    const EmittedCode emitted(links.visa, annotated.text);
    const std::map<int, int> moves = originsOfMovesBeforeBranches(emitted);
    std::map<int, Links::Lineage> byId;
    for (const auto& [id, instruction] : emitted.visa) {
        const EmittedCode::IrInstruction* marked = emitted.markedFor(id);
        const int origin = moves.contains(id) ? moves.at(id) : marked != nullptr ? marked->line : -1;
        links.lineages.push_back(byId[id] = {-1, instruction.line, origin >= 0 ? irLineOf[origin] : -1});
        if (moves.contains(id))
            links.inferred[Links::Visa].insert(instruction.line);
    }
    // The prologs load a thread's arguments. They come from no vISA, but carry the id of its last
    // instruction.
    bool isInProlog = false;
    for (int number = 0; const std::string_view line : splitLines(assembly.text)) {
        if (line.ends_with(':'))
            isInProlog = line.ends_with("_prolog:");
        if (const auto origin = byId.find(visaIdOf(line)); origin != byId.end() && !isInProlog) {
            links.lineages.push_back({number, origin->second[Links::Visa], origin->second[Links::Ir]});
            if (moves.contains(origin->first))
                links.inferred[Links::Assembly].insert(number);
        }
        ++number;
    }
    return {};
}

Result<> linkByLineNumbers(const Trace& trace, const Artifact& assembly, Links& links) {
    const Timeline& timeline = trace.timeline();
    const std::optional<int> machineCode = timeline.findPart(PartKind::MachineFunction, assembly.name);
    const std::vector<Artifact> all = TRY(listingsByKernel(trace, ListingKind::Located));
    const auto located = std::ranges::find(all, assembly.name, &Artifact::name);
    if (!machineCode || located == all.end())
        return {};
    while (timeline.versionAt(*machineCode, links.irStep + 1) == nullptr &&
           links.irStep + 1 < timeline.stepCount())
        ++links.irStep;
    const Change* code = timeline.versionAt(PartKind::Function, assembly.name, links.irStep);
    if (code == nullptr)
        return {};
    links.ir = TRY(trace.text(*code));
    std::vector<int> lineOfOrdinal{-1};
    for (const Excerpt::Line& line : Excerpt::of(links.ir, llvmIr(), TRY(trace.layout(*code)).lineIds).lines)
        if (line.id != 0 && line.text.starts_with(' '))
            lineOfOrdinal.push_back(line.origin);

    // What is shown is always the recorded listing. An instruction that the replay made differently gets no
    // link.
    const Lines locatedLines = splitLines(located->text);
    const std::vector<int> recordedLineOf = align(locatedLines, splitLines(assembly.text), assemblyKey);
    const std::vector<bool> spills = spillLinesOf(assembly.text);
    int irLine = -1;
    for (std::size_t index = 0; index < locatedLines.size(); ++index) {
        if (const std::string_view line = trimmed(locatedLines[index]);
            line.starts_with(".loc\t") || line.starts_with(".loc ")) {
            std::size_t file = 0;
            std::size_t ordinal = 0;
            unsigned column = 0;
            std::istringstream(std::string(line.substr(4))) >> file >> ordinal >> column;
            irLine = column == protocol::kSyntheticColumn && ordinal < lineOfOrdinal.size()
                         ? lineOfOrdinal[ordinal]
                         : -1;
        } else if (recordedLineOf[index] >= 0) {
            links.lineages.push_back({recordedLineOf[index], -1, irLine});
            // A spill takes the location of the instruction beside it, which need not be that of its value.
            if (spills[recordedLineOf[index]])
                links.inferred[Links::Assembly].insert(recordedLineOf[index]);
        } else if (!instructionIn(line).empty()) {
            links.warning = "the replay made some instructions differently; those have no link";
        }
    }
    return {};
}

/// PTX stands between SASS and the IR, as vISA does for Intel.
Result<> linkThroughPtx(const Trace& trace, const Artifact& sass, Links& links) {
    const Artifact ptx = TRY(listingOf(trace, ListingKind::Ptx, sass.name));
    TRY(linkByLineNumbers(trace, ptx, links));
    links.visa = ptx.text;
    links.isOfSass = true;
    std::map<int, int> irLineOf;
    for (Links::Lineage& lineage : links.lineages) {
        irLineOf[lineage[Links::Assembly]] = lineage[Links::Ir];
        std::swap(lineage[Links::Assembly], lineage[Links::Visa]);
    }

    const Artifact module = TRY(listingOf(trace, ListingKind::Ptx, {}));
    const Lines whole = splitLines(module.text);
    const Lines own = splitLines(ptx.text);
    const auto first = own.empty() ? 0 : std::ranges::find(whole, own.front()) - whole.begin();
    const std::vector<bool> spills = spillLinesOf(sass.text);
    for (int number = 0; const std::string_view line : splitLines(sass.text)) {
        // ptxas inlines, so a line may be from another function.
        if (const auto origin = static_cast<int>(visaIdOf(line) - 1 - first);
            origin >= 0 && origin < std::ssize(own)) {
            links.lineages.push_back({number, origin, irLineOf.contains(origin) ? irLineOf[origin] : -1});
            if (spills[number])
                links.inferred[Links::Assembly].insert(number);
        }
        ++number;
    }
    return {};
}

} // namespace

std::array<std::vector<int>, Links::LevelCount> Links::relatedTo(Level level, int line) const {
    std::array<std::vector<int>, LevelCount> related;
    for (const Lineage& lineage : lineages)
        for (int other = 0; lineage[level] == line && other < LevelCount; ++other)
            if (lineage[other] >= 0 && std::ranges::count(related[other], lineage[other]) == 0)
                related[other].push_back(lineage[other]);
    return related;
}

Result<Links> linksOf(const Trace& trace, const Artifact& assembly) {
    Links links;
    TRY(assembly.kind == toString(ListingKind::Sass) ? linkThroughPtx(trace, assembly, links)
        : hasVisa(trace.job())                       ? linkThroughVisa(trace, assembly, links)
                                                     : linkByLineNumbers(trace, assembly, links));
    return links;
}

} // namespace irscope

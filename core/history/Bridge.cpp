#include "core/history/Bridge.h"

#include "core/assembly/Links.h"
#include "core/assembly/Listings.h"
#include "core/assembly/Statistics.h"
#include "core/diff/LineMatcher.h"
#include "core/engines/Registry.h"
#include "core/support/Text.h"

namespace irscope::history {
namespace {

/// Much the same for an opcode of machine code and for its mnemonic: `V_FMAC_F32_e32` and `v_fmac_f32`.
Hash keyOfMnemonic(std::string_view word) {
    std::string key;
    for (const char letter : word)
        if (std::isalpha(static_cast<unsigned char>(letter)) != 0)
            key += static_cast<char>(std::tolower(letter));
    return std::hash<std::string>()(key.substr(0, word.find('_') == 1 ? 5 : 2));
}

bool emitsNothing(std::string_view opcode) {
    return opcode.starts_with("DBG_") || opcode == "BUNDLE" || opcode == "KILL" || opcode == "IMPLICIT_DEF" ||
           opcode == "CFI_INSTRUCTION" || opcode.starts_with("LIFETIME_");
}

} // namespace

Result<Bridge> Bridge::of(const Trace& trace, const QString& kernel) {
    Bridge bridge;
    if (!hasAssembly(trace))
        return bridge;
    const Timeline& timeline = trace.timeline();
    for (Artifact& listing : TRY(listingsByKernel(trace, listingKindsOf(trace.job()).front())))
        if (listing.name == kernel)
            bridge.listing_ = std::move(listing);
    if (bridge.listing_.text.empty())
        return bridge;

    const Links links = TRY(linksOf(trace, bridge.listing_));
    bridge.inferredLines = links.inferred[Links::Assembly];
    bridge.step = bridge.emission =
        capabilitiesOf(trace.job()).deletesEmittedIr ? links.irStep : timeline.stepCount() - 1;
    if (const Change* version = timeline.versionAt(PartKind::Function, kernel, links.irStep);
        version != nullptr && !links.ir.empty())
        bridge.ir.code = TRY(Code::load(trace, *version));
    for (const Links::Lineage& lineage : links.lineages)
        if (bridge.ir.code && lineage[Links::Assembly] >= 0 && lineage[Links::Ir] >= 0)
            bridge.ir.lineOf[lineage[Links::Assembly]] = lineage[Links::Ir];
    if (const Change* version =
            timeline.versionAt(PartKind::MachineFunction, kernel, timeline.stepCount() - 1)) {
        bridge.step = std::max(bridge.step, version->step);
        bridge.machine.code = TRY(Code::load(trace, *version));
        bridge.alignMachineCode();
    }
    return bridge;
}

std::optional<Line> Bridge::LineMap::behind(int assemblyLine) const {
    const auto found = lineOf.find(assemblyLine);
    return found != lineOf.end() ? std::optional(Line{.code = code, .number = found->second}) : std::nullopt;
}

std::vector<int> Bridge::LineMap::assemblyOf(const Line& line) const {
    std::vector<int> made;
    for (const auto& [assemblyLine, number] : lineOf)
        if (&line.code->dialect() == &code->dialect() && line.id() == code->idOf(number))
            made.push_back(assemblyLine);
    return made;
}

QString Bridge::textOf(int assemblyLine) const {
    const std::vector<std::string_view> lines = splitLines(listing_.text);
    return assemblyLine >= 0 && assemblyLine < std::ssize(lines)
               ? toQString(instructionIn(lines[assemblyLine])).simplified()
               : QString();
}

/// Both have the same instructions in the same order, but for a few pseudo instructions.
void Bridge::alignMachineCode() {
    std::array<std::vector<Hash>, 2> keys;
    std::array<std::vector<int>, 2> numbers;
    for (int number = 0; const std::string_view line : splitLines(listing_.text)) {
        if (const std::string_view opcode = partsOf(line).opcode; !opcode.empty()) {
            keys[0].push_back(keyOfMnemonic(opcode));
            numbers[0].push_back(number);
        }
        ++number;
    }
    for (const int line : machine.code->instructions()) {
        if (const std::string_view opcode = machine.code->read(line).opcode; !emitsNothing(opcode)) {
            keys[1].push_back(keyOfMnemonic(opcode));
            numbers[1].push_back(line);
        }
    }
    const Match end{.before = static_cast<int>(keys[0].size()), .after = static_cast<int>(keys[1].size())};
    std::vector<Match> matches =
        end.before == end.after ? std::vector<Match>() : matchInOrder(keys[0], keys[1]);
    matches.push_back(end);
    for (Match next{.before = 0, .after = 0}; const Match match : matches) {
        const bool gapsAreEqual = match.before - next.before == match.after - next.after;
        for (Match at = gapsAreEqual ? next : match; at.before <= match.before && at.before < end.before;)
            machine.lineOf[numbers[0][at.before++]] = numbers[1][at.after++];
        next = {.before = match.before + 1, .after = match.after + 1};
    }
}

} // namespace irscope::history

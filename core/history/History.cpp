#include "core/history/History.h"

#include "core/Text.h"
#include "core/assembly/Links.h"
#include "core/assembly/Statistics.h"
#include "core/diff/LineMatcher.h"
#include "core/engine/Replay.h"
#include "core/history/Walk.h"

#include <map>
#include <ranges>

namespace irscope::history {
namespace {

using Kind = Event::Kind;

constexpr qsizetype kMaxLinesToQuote = 4;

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

/// A kernel's assembly, with the last IR and the last machine code that it was made from.
class Bridge {
public:
    static Result<Bridge> of(const Trace& trace, const QString& kernel) {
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
        bridge.step = trace.job().target.usesIgc() ? links.irStep : timeline.stepCount() - 1;
        if (const Change* version = timeline.versionAt(PartKind::Function, kernel, links.irStep);
            version != nullptr && !links.ir.empty())
            bridge.ir.code = TRY(Code::load(trace, *version));
        for (const Links::Lineage& lineage : links.lineages)
            if (bridge.ir.code && lineage[Links::Assembly] >= 0 && lineage[Links::Ir] >= 0)
                bridge.ir.lineOf[lineage[Links::Assembly]] = lineage[Links::Ir];
        if (const Change* version = timeline.versionAt(PartKind::MachineFunction, kernel, bridge.step)) {
            bridge.machine.code = TRY(Code::load(trace, *version));
            bridge.alignMachineCode();
        }
        return bridge;
    }

    struct Shore {
        Code::Ptr code;
        std::map<int, int> lineOf; ///< by the line of the assembly

        std::optional<Line> behind(int assemblyLine) const {
            const auto found = lineOf.find(assemblyLine);
            return found != lineOf.end() ? std::optional(Line{.code = code, .number = found->second})
                                         : std::nullopt;
        }

        std::vector<int> assemblyOf(const Line& line) const {
            std::vector<int> made;
            for (const auto& [assemblyLine, number] : lineOf)
                if (line.code->isMachineCode() == code->isMachineCode() && line.id() == code->idOf(number))
                    made.push_back(assemblyLine);
            return made;
        }
    };

    QString textOf(int assemblyLine) const {
        const std::vector<std::string_view> lines = splitLines(listing_.text);
        return assemblyLine >= 0 && assemblyLine < std::ssize(lines)
                   ? toQString(instructionIn(lines[assemblyLine])).simplified()
                   : QString();
    }

    int step = 0; ///< the one that emitted the kernel
    Shore ir;
    Shore machine;

private:
    /// Both have the same instructions in the same order, but for a few pseudo instructions.
    void alignMachineCode() {
        std::array<std::vector<Hash>, 2> keys;
        std::array<std::vector<int>, 2> numbers;
        for (int number = 0; const std::string_view line : splitLines(listing_.text)) {
            if (std::string_view text = instructionIn(line); !text.empty()) {
                text.remove_prefix(text.starts_with('@') ? text.find_first_of(" \t") + 1 : 0); // a predicate
                keys[0].push_back(keyOfMnemonic(text.substr(0, text.find_first_of(" \t"))));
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
        const Match end{.before = static_cast<int>(keys[0].size()),
                        .after = static_cast<int>(keys[1].size())};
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

    Artifact listing_;
};

void append(History& history, const History& later) {
    history.events.insert(history.events.end(), later.events.begin(), later.events.end());
    history.trail.insert(history.trail.end(), later.trail.begin(), later.trail.end());
}

/// IR, then machine code where there is any, then the assembly.
History joined(History ir, History machine, const Bridge& bridge, const std::vector<int>& assembly) {
    if (!ir.events.empty() && !machine.events.empty() && machine.events.front().kind == Kind::Created)
        machine.events.front().detail = "with the location of the IR above";
    const bool passesMachineCode = !machine.events.empty();
    append(ir, machine);
    if (assembly.empty())
        return ir;
    QStringList lines;
    for (const int line : assembly | std::views::take(kMaxLinesToQuote))
        lines << bridge.textOf(line);
    ir.events.push_back({.kind = Kind::Emitted,
                         .step = bridge.step,
                         .spot = ir.trail.empty() ? Spot() : ir.trail.back(),
                         .text = lines.join("; "),
                         .detail = assembly.size() > 1
                                       ? QString("%1 lines of assembly").arg(assembly.size())
                                       : QString("line %1 of the assembly").arg(assembly[0] + 1),
                         .inferred = passesMachineCode});
    return ir;
}

Result<History> walkBackFrom(const Trace& trace, const std::optional<Line>& line,
                             const std::stop_token& stop) {
    return line ? walkBack(trace, *line, stop) : History();
}

constexpr const char* kLacksLinks = "The trace has nothing yet that links its IR to its assembly.";

const char* caveatOf(const Trace& trace) {
    return trace.job().origin == Origin::Worker
               ? ""
               : "Dumps and logs do not tell which instruction is which, so all of this is inferred.";
}

} // namespace

QString toString(Event::Kind kind) {
    return QStringList{"input",   "created", "replaced", "inlined", "copied",
                       "changed", "moved",   "selected", "removed", "emitted"}
        .at(static_cast<int>(kind));
}

std::optional<Spot> History::spotAt(const Timeline& timeline, int step) const {
    for (const Spot& spot : trail | std::views::reverse) {
        const Change* version = timeline.codeAt(spot.function, step);
        if (version != nullptr && version->step == spot.step &&
            (timeline.parts()[version->part].kind == PartKind::MachineFunction) == spot.inMachineCode)
            return spot;
    }
    return std::nullopt;
}

Result<History> historyOf(const Trace& trace, const Spot& spot, const std::stop_token& stop) {
    const Change* version = trace.timeline().versionAt(
        spot.inMachineCode ? PartKind::MachineFunction : PartKind::Function, spot.function, spot.step);
    if (version == nullptr)
        return fail(
            QString("'%1' does not exist after step %2").arg(spot.function, QString::number(spot.step)));
    Line line{.code = TRY(Code::load(trace, *version)), .number = spot.line};
    if (spot.line < 0 || spot.line >= line.code->lineCount() || !line.code->isInstruction(spot.line))
        return fail(QString("line %1 is no instruction").arg(spot.line + 1), "Pick one inside a function.");

    History own = TRY(walkBack(trace, line, stop));
    const History later = TRY(walkOn(trace, line, stop));
    if (!later.trail.empty())
        std::erase_if(own.events, [&](const Event& event) { return event.step >= later.trail.front().step; });
    append(own, later);
    own.note = caveatOf(trace);
    if (own.events.empty() || (own.events.back().kind == Kind::Removed && !trace.job().target.usesIgc()))
        return own;

    const Bridge bridge = TRY(Bridge::of(trace, line.code->function()));
    const std::vector<int> assembly = (spot.inMachineCode ? bridge.machine : bridge.ir).assemblyOf(line);
    const int first = assembly.empty() ? kNone : assembly.front();
    const History other =
        TRY(walkBackFrom(trace, (spot.inMachineCode ? bridge.ir : bridge.machine).behind(first), stop));
    // IGC deletes a kernel's IR once it has emitted it.
    if (!assembly.empty())
        std::erase_if(own.events, [&](const Event& event) { return event.step > bridge.step; });
    const bool lacksEnd = own.events.back().kind != Kind::Removed && lacksLinks(trace);
    History history =
        joined(spot.inMachineCode ? other : own, spot.inMachineCode ? own : other, bridge, assembly);
    history.lacksLinks = lacksEnd;
    history.note = lacksEnd ? kLacksLinks : caveatOf(trace);
    return history;
}

Result<History> historyOfAssembly(const Trace& trace, const QString& kernel, int line,
                                  const std::stop_token& stop) {
    const Bridge bridge = TRY(Bridge::of(trace, kernel));
    if (bridge.textOf(line).isEmpty())
        return fail(QString("line %1 of the assembly of '%2' is no instruction")
                        .arg(QString::number(line + 1), kernel));
    const History ir = TRY(walkBackFrom(trace, bridge.ir.behind(line), stop));
    const History machine = TRY(walkBackFrom(trace, bridge.machine.behind(line), stop));
    History history = joined(ir, machine, bridge, {line});
    history.lacksLinks = lacksLinks(trace);
    history.note = history.lacksLinks  ? kLacksLinks
                   : ir.events.empty() ? "The compiler links this instruction to no IR."
                                       : caveatOf(trace);
    return history;
}

Result<std::vector<int>> blame(const Trace& trace, const QString& function, int step,
                               const std::stop_token& stop) {
    const Timeline& timeline = trace.timeline();
    const Change* version = timeline.codeAt(function, step);
    if (version == nullptr)
        return std::vector<int>();
    const Code::Ptr last = TRY(Code::load(trace, *version));
    std::vector<int> steps(last->lineCount(), -1);
    std::vector<int> open = last->instructions();
    for (Code::Ptr after = last; !open.empty() && !stop.stop_requested();) {
        version = timeline.versionAt(version->part, after->step() - 1);
        const Code::Ptr before = version != nullptr ? TRY(Code::load(trace, *version)) : nullptr;
        std::erase_if(open, [&](int line) {
            const Id id = last->idOf(line);
            steps[line] = after->step();
            return !before || before->lineOf(id) == kNone ||
                   !saysTheSame(*before, before->lineOf(id), *after, after->lineOf(id));
        });
        after = before;
    }
    return steps;
}

} // namespace irscope::history

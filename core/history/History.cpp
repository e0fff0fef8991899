#include "core/history/History.h"

#include "core/engines/Registry.h"
#include "core/history/Bridge.h"
#include "core/history/Walk.h"
#include "core/replay/Replay.h"
#include "core/support/Text.h"

#include <ranges>

namespace irscope::history {
namespace {

using Kind = Event::Kind;

constexpr qsizetype kMaxLinesToQuote = 4;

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
                         .inferred = passesMachineCode || std::ranges::any_of(assembly, [&](int line) {
                                         return bridge.inferredLines.contains(line);
                                     })});
    return ir;
}

Result<History> walkBackFrom(const Trace& trace, const std::optional<Line>& line,
                             const std::stop_token& stop) {
    return line ? walkBack(trace, *line, stop) : History();
}

constexpr const char* kLacksLinks = "The trace has nothing yet that links its IR to its assembly.";

const char* caveatOf(const Trace& trace) {
    return capabilitiesOf(trace.job()).tracksInstructions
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
        if (version != nullptr && version->step == spot.step && &timeline.dialectOf(*version) == spot.dialect)
            return spot;
    }
    return std::nullopt;
}

Result<History> historyOf(const Trace& trace, const Spot& spot, const std::stop_token& stop) {
    const Change* version = trace.timeline().versionAt(spot.function, *spot.dialect, spot.step);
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
    if (own.events.empty() ||
        (own.events.back().kind == Kind::Removed && !capabilitiesOf(trace.job()).deletesEmittedIr))
        return own;

    const Bridge bridge = TRY(Bridge::of(trace, line.code->function()));
    const bool isLowered = line.code->isLowered();
    const std::vector<int> assembly = (isLowered ? bridge.machine : bridge.ir).assemblyOf(line);
    const int first = assembly.empty() ? kNone : assembly.front();
    const History other =
        TRY(walkBackFrom(trace, (isLowered ? bridge.ir : bridge.machine).behind(first), stop));
    // IGC deletes a kernel's IR once it has emitted it.
    if (!assembly.empty())
        std::erase_if(own.events, [&](const Event& event) {
            return event.step > (isLowered ? bridge.step : bridge.emission);
        });
    const bool lacksEnd = own.events.back().kind != Kind::Removed && AssemblyLinks().isFetchableIn(trace);
    History history = joined(isLowered ? other : own, isLowered ? own : other, bridge, assembly);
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
    history.lacksLinks = AssemblyLinks().isFetchableIn(trace);
    history.note = history.lacksLinks ? kLacksLinks
                   : ir.events.empty()
                       ? "This instruction has no sure origin: the compiler links it to no IR."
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

#include "core/history/Walk.h"

#include "core/support/Text.h"

namespace irscope::history {
namespace {

using Kind = Event::Kind;

QString shown(const Line& line) {
    return toQString(trimmed(line.code->textOf(line.number)));
}

Spot spotOf(const Line& line) {
    return {.function = line.code->function(),
            .step = line.code->step(),
            .line = line.number,
            .dialect = &line.code->dialect()};
}

Event eventAt(Kind kind, const Line& line) {
    return {.kind = kind, .step = line.code->step(), .spot = spotOf(line), .text = shown(line)};
}

/// For an instruction that both versions have.
std::optional<Event> changeBetween(const Line& old, const Line& now) {
    if (old.code->part() != now.code->part()) {
        Event event = eventAt(Kind::Selected, now);
        event.detail = "for " + shown(old);
        return event;
    }
    const bool moved = hasMoved(*old.code, *now.code, now.id());
    if (saysTheSame(*old.code, old.number, *now.code, now.number))
        return moved ? std::optional(eventAt(Kind::Moved, now)) : std::nullopt;
    Event event = eventAt(Kind::Changed, now);
    event.detail = (moved ? "and moved; was " : "was ") + shown(old);
    return event;
}

Event eventOf(const Source& source, const Line& now) {
    const QString& from = source.line.code->function();
    Event event = eventAt(Kind::Moved, now);
    event.inferred = source.kind != Source::Kind::Transferred;
    event.detail = "from @" + from;
    if (source.kind == Source::Kind::Inlined) {
        event.kind = Kind::Inlined;
    } else if (source.kind == Source::Kind::Replaced) {
        event.kind = Kind::Replaced;
        event.detail = "in place of " + shown(source.line);
    } else if (source.kind == Source::Kind::Copied) {
        event.kind = Kind::Copied;
        event.detail = from == now.code->function() ? "from " + shown(source.line) : event.detail;
    }
    return event;
}

/// For a retry, IGC goes back to an earlier state. This is the line in that.
Result<std::optional<Source>> sourceOfReloaded(const Trace& trace, const Line& line) {
    const Timeline& timeline = trace.timeline();
    const Code& code = *line.code;
    const int instructions = timeline.instructionsAt(code.function(), code.step());
    for (int step = code.step() - 1; step >= 0; --step) {
        const Change* version = timeline.versionAt(PartKind::Function, code.function(), step);
        step = version != nullptr ? version->step : step;
        if (version == nullptr || version->instructions != instructions)
            continue;
        const Line old{.code = TRY(Code::load(trace, *version)), .number = line.number};
        if (old.code->lineCount() == code.lineCount() && old.read().shape == line.read().shape)
            return Source{.kind = Source::Kind::Copied, .line = old};
    }
    return std::nullopt;
}

/// It got its body from a step that links or imports.
bool isOfLibrary(const Timeline& timeline, const QString& function) {
    for (const int index :
         timeline.parts()[timeline.findPart(PartKind::Function, function).value_or(0)].changes)
        if (const Change& version = timeline.change(index); version.instructions > 0)
            return timeline.passOf(version.step).name.contains("import", Qt::CaseInsensitive) ||
                   timeline.passOf(version.step).kind == StepKind::Link;
    return false;
}

Result<std::optional<Source>> sourceOf(const Trace& trace, const Line& line) {
    if (trace.timeline().passOf(line.code->step()).isReload())
        return sourceOfReloaded(trace, line);
    const Transition transition = TRY(Transition::into(trace, line.code));
    std::optional<Source> source = transition.sourceOf(line.number);
    // What is inlined from the compiler's library of built-ins goes back to the user's call of it.
    if (source && source->kind == Source::Kind::Inlined &&
        isOfLibrary(trace.timeline(), source->line.code->function()))
        if (const std::optional<Line> call =
                transition.callBehind(line.number, source->line.code->function()))
            return Source{.kind = Source::Kind::Replaced, .line = *call};
    return source;
}

Kind kindOfOrigin(const Timeline& timeline, const Code& code) {
    if (code.isLowered())
        return timeline.versionAt(code.part(), code.step() - 1) == nullptr ? Kind::Selected : Kind::Created;
    const auto hasIr = [&](int part) { return timeline.parts()[part].kind == PartKind::Function; };
    return std::ranges::any_of(timeline.partsAt(code.step() - 1), hasIr) ? Kind::Created : Kind::Input;
}

/// The next version of the line's function; null if there is none. It may be the function's removal.
const Change* nextVersion(const Timeline& timeline, const Code& code) {
    for (const int index : timeline.parts()[code.part()].changes)
        if (timeline.change(index).step > code.step())
            return &timeline.change(index);
    return nullptr;
}

/// The first version in the function's next dialect, if instructions keep their ids on the way there.
const Change* nextForm(const Timeline& timeline, const Code& code) {
    const std::vector<int> forms = timeline.formsOf(code.function());
    const auto next = std::ranges::find(forms, code.part()) + 1;
    if (next == forms.end())
        return nullptr;
    const Part& part = timeline.parts()[*next];
    return part.dialect->traits().inheritsIds && !part.changes.empty()
               ? &timeline.change(part.changes.front())
               : nullptr;
}

/// What comes next to the function: its translation, or else another version in the same dialect.
const Change* whatFollows(const Timeline& timeline, const Code& code) {
    const Change* version = nextVersion(timeline, code);
    const Change* translation = nextForm(timeline, code);
    return translation != nullptr && (version == nullptr || translation->step <= version->step) ? translation
                                                                                                : version;
}

/// The version that this one was made from. It is in another dialect if the ids have come from there.
const Change* whatPrecedes(const Timeline& timeline, const Code& code) {
    const Change* version = timeline.versionAt(code.part(), code.step() - 1);
    return version == nullptr && code.isLowered() && code.dialect().traits().inheritsIds
               ? timeline.codeAt(code.function(), code.step() - 1)
               : version;
}

struct Sequel {
    Source source;
    Line line;
};

/// In one of the versions that a step made.
Result<std::optional<Sequel>> sequelIn(const Trace& trace, const Change& version, const Line& old) {
    const Code::Ptr code = TRY(Code::load(trace, version));
    const Transition transition = TRY(Transition::into(trace, code));
    const int line = transition.successorOf(old);
    const std::optional<Source> source = line != kNone ? transition.sourceOf(line) : std::nullopt;
    return source ? std::optional(Sequel{.source = *source, .line = {.code = code, .number = line}})
                  : std::nullopt;
}

/// Where the instruction of a function that is deleted lives on: in a function that took its body, or in the
/// last one that it was inlined into.
Result<std::optional<Sequel>> sequelElsewhere(const Trace& trace, const std::vector<Line>& versions,
                                              int end) {
    const Timeline& timeline = trace.timeline();
    const std::string name = versions.back().code->function().toStdString();
    auto old = versions.rbegin();
    for (int step = end; step > versions.front().code->step(); --step) {
        while (old->code->step() >= step)
            ++old;
        for (const Change& change : timeline.changesOf(step)) {
            const Change* before = timeline.versionAt(change.part, step - 1);
            const bool isNewBody = before == nullptr || before->instructions == 0;
            if (change.layout == 0 || timeline.parts()[change.part].kind != PartKind::Function ||
                (isNewBody ? step != end : std::ranges::count(TRY(trace.calls(*before)).callees, name) == 0))
                continue;
            if (std::optional<Sequel> sequel = TRY(sequelIn(trace, change, *old)))
                return sequel;
        }
    }
    return std::nullopt;
}

Result<Event> removalOf(const Trace& trace, const Line& line, const Change& version) {
    Event event = eventAt(Kind::Removed, line);
    event.step = version.step;
    if (trace.timeline().passOf(version.step).isReload()) {
        event.detail = "the compiler starts over";
    } else if (version.layout == 0) {
        event.detail = "with its function";
    } else if (version.part != line.code->part()) {
        event.detail = "on the way into " + trace.timeline().dialectOf(version).title();
    } else {
        const Code::Ptr code = TRY(Code::load(trace, version));
        const QString substitute = toQString(TRY(Transition::into(trace, code)).substituteFor(line.id()));
        event.detail = substitute.isEmpty() ? QString() : "its users take " + substitute;
    }
    return event;
}

/// The line in the earlier versions of its function that have it, oldest first.
Result<std::vector<Line>> versionsUpTo(const Trace& trace, const Line& line) {
    std::vector<Line> versions{line};
    while (const Change* version =
               trace.timeline().versionAt(line.code->part(), versions.back().code->step() - 1)) {
        Code::Ptr code = TRY(Code::load(trace, *version));
        const int number = code->lineOf(line.id());
        if (number == kNone)
            break;
        versions.push_back({.code = std::move(code), .number = number});
    }
    std::ranges::reverse(versions);
    return versions;
}

} // namespace

Result<History> walkBack(const Trace& trace, Line line, const std::stop_token& stop) {
    const Timeline& timeline = trace.timeline();
    History history;
    while (!stop.stop_requested()) {
        history.trail.push_back(spotOf(line));
        const Code& code = *line.code;
        if (const Change* version = whatPrecedes(timeline, code)) {
            Line old{.code = TRY(Code::load(trace, *version))};
            old.number = old.code->lineOf(line.id());
            if (old.number != kNone) {
                if (std::optional<Event> change = changeBetween(old, line))
                    history.events.push_back(*std::move(change));
                line = std::move(old);
                continue;
            }
        }
        const Kind origin = kindOfOrigin(timeline, code);
        const std::optional<Source> source =
            origin == Kind::Created ? TRY(sourceOf(trace, line)) : std::nullopt;
        history.events.push_back(source ? eventOf(*source, line) : eventAt(origin, line));
        if (!source)
            break;
        line = source->line;
    }
    std::ranges::reverse(history.events);
    std::ranges::reverse(history.trail);
    return history;
}

Result<History> walkOn(const Trace& trace, Line& line, const std::stop_token& stop) {
    const Timeline& timeline = trace.timeline();
    History history;
    for (const Change* version = nullptr;
         !stop.stop_requested() && (version = whatFollows(timeline, *line.code)) != nullptr;) {
        Line next{.code = TRY(Code::load(trace, *version))};
        next.number = next.code->lineOf(line.id());
        if (next.number != kNone) {
            if (std::optional<Event> change = changeBetween(line, next))
                history.events.push_back(*std::move(change));
        } else {
            std::optional<Sequel> sequel;
            // The inliner leaves a callee that it has used up with one instruction.
            if (version->instructions <= 1 && version->part == line.code->part()) {
                const std::vector<Line> versions = TRY(versionsUpTo(trace, line));
                sequel = TRY(sequelElsewhere(trace, versions, version->step));
            }
            if (!sequel && version->layout != 0 && version->part == line.code->part() &&
                !timeline.passOf(version->step).isReload())
                sequel = TRY(sequelIn(trace, *version, line));
            if (!sequel) {
                history.events.push_back(TRY(removalOf(trace, line, *version)));
                break;
            }
            next = sequel->line;
            // What happened to the callee after it was inlined is no part of this copy's life.
            std::erase_if(history.events,
                          [&](const Event& event) { return event.step >= next.code->step(); });
            std::erase_if(history.trail, [&](const Spot& spot) { return spot.step >= next.code->step(); });
            history.events.push_back(eventOf(sequel->source, next));
        }
        line = std::move(next);
        history.trail.push_back(spotOf(line));
    }
    return history;
}

} // namespace irscope::history

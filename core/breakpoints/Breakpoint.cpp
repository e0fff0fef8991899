#include "core/breakpoints/Breakpoint.h"

#include "core/support/NearestName.h"
#include "core/trace/StepNames.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

namespace irscope {
namespace {

using Kind = Breakpoint::Kind;

constexpr std::array<BreakpointKind, 11> kKinds{{
    {.name = "text", .title = "Text appears or disappears", .argument = "a text"},
    {.name = "regex", .title = "Pattern appears or disappears", .argument = "a regular expression"},
    {.name = "pass", .title = "Pass runs", .argument = "PASS or PASS#N"},
    {.name = "created", .title = "Function is created", .argument = ""},
    {.name = "changed", .title = "Function is changed", .argument = ""},
    {.name = "deleted", .title = "Function is deleted", .argument = ""},
    {.name = "metadata", .title = "Metadata changes", .argument = "a path, such as !igc.functions/@blur"},
    {.name = "jump", .title = "Instruction count jumps", .argument = "a percentage"},
    {.name = "location-lost", .title = "Debug location is lost", .argument = ""},
    {.name = "diagnostic",
     .title = "Diagnostic is raised",
     .argument = "a text in it, which finds remarks too"},
    {.name = "pressure",
     .title = "Register pressure rises above",
     .argument = "a number of vector registers"},
}};

std::optional<Kind> kindNamed(const QString& name) {
    const auto* found =
        std::ranges::find_if(kKinds, [&](const BreakpointKind& kind) { return name == kind.name; });
    return found != kKinds.end() ? std::optional(static_cast<Kind>(found - kKinds.begin())) : std::nullopt;
}

Result<> checkArgument(const Timeline& timeline, Kind kind, const QString& argument) {
    const BreakpointKind& entry = kKinds.at(static_cast<std::size_t>(kind));
    if (argument.isEmpty() && *entry.argument != '\0' && kind != Kind::Diagnostic)
        return fail(QString("'%1' needs something to look for").arg(entry.name),
                    QString("Give %1.").arg(entry.argument));
    if (const QRegularExpression pattern(argument); kind == Kind::Pattern && !pattern.isValid())
        return fail("this is no regular expression: " + pattern.errorString(),
                    "Put a backslash before each character that stands for itself.");
    bool isNumber = false;
    if (kind == Kind::Jump && (QString(argument).remove(u'%').toDouble(&isNumber) < 0 || !isNumber))
        return fail("'" + argument + "' is no percentage", "Give a number, such as 20.");
    if (kind == Kind::Pressure && (argument.toInt(&isNumber) < 0 || !isNumber))
        return fail("'" + argument + "' is no number of registers", "Give one, such as 128.");
    if (kind == Kind::Pass)
        TRY(findStep(timeline, argument));
    return {};
}

} // namespace

std::span<const BreakpointKind> breakpointKinds() {
    return kKinds;
}

QString Breakpoint::describe() const {
    const QString subject = function.isEmpty() ? "a function" : function;
    const QString within = function.isEmpty() ? QString() : " in " + function;
    switch (kind) {
    case Kind::Text: return u'\'' + argument + "' appears or disappears" + within;
    case Kind::Pattern: return u'/' + argument + "/ appears or disappears" + within;
    case Kind::Pass: return argument + " runs" + (function.isEmpty() ? QString() : " on " + function);
    case Kind::Created: return subject + " is created";
    case Kind::Changed: return subject + " is changed";
    case Kind::Deleted: return subject + " is deleted";
    case Kind::Metadata: return argument + " changes";
    case Kind::Jump: return "the instructions of " + subject + " jump by more than " + argument + u'%';
    case Kind::LocationLost: return "a debug location is lost" + within;
    case Kind::Pressure: return "the pressure of " + subject + " rises above " + argument;
    case Kind::Diagnostic:
        return "a diagnostic" + (argument.isEmpty() ? QString() : " with '" + argument + u'\'') +
               " is raised" + within;
    }
    return {};
}

Result<Breakpoint> makeBreakpoint(const Timeline& timeline, const QString& kind, const QString& argument,
                                  const QString& function) {
    const std::optional<Kind> known = kindNamed(kind);
    if (!known) {
        QStringList names;
        for (const BreakpointKind& each : kKinds)
            names << each.name;
        return fail("there is no kind of breakpoint '" + kind + "'", didYouMean(kind, names));
    }
    TRY(checkArgument(timeline, *known, argument));
    const bool takesArgument = *kKinds.at(static_cast<std::size_t>(*known)).argument != '\0';
    const QString name =
        TRY(findFunction(timeline, takesArgument || argument.isEmpty() ? function : argument));
    return Breakpoint{.kind = *known,
                      .argument = *known == Kind::Jump ? QString(argument).remove(u'%')
                                  : takesArgument      ? argument
                                                       : QString(),
                      .function = name};
}

Marks Marks::of(const Trace& trace) {
    const QJsonObject json = QJsonDocument::fromJson(trace.marks().toUtf8()).object();
    Marks marks;
    for (const QJsonValue entry : json["breakpoints"].toArray())
        if (const std::optional<Kind> kind = kindNamed(entry["kind"].toString()))
            marks.breakpoints.push_back({.kind = *kind,
                                         .argument = entry["argument"].toString(),
                                         .function = entry["function"].toString(),
                                         .enabled = entry["enabled"].toBool(true)});
    for (const QJsonValue entry : json["bookmarks"].toArray())
        if (const int step = entry["step"].toInt(-1); step >= 0 && step < trace.timeline().stepCount())
            marks.bookmarks[step] = entry["note"].toString();
    return marks;
}

QJsonObject Marks::toJson() const {
    QJsonArray stops;
    for (const Breakpoint& breakpoint : breakpoints)
        stops << QJsonObject{{"kind", kKinds.at(static_cast<std::size_t>(breakpoint.kind)).name},
                             {"argument", breakpoint.argument},
                             {"function", breakpoint.function},
                             {"enabled", breakpoint.enabled}};
    QJsonArray steps;
    for (const auto& [step, note] : bookmarks)
        steps << QJsonObject{{"step", step}, {"note", note}};
    return {{"breakpoints", stops}, {"bookmarks", steps}};
}

bool Marks::storeIn(const Trace& trace) const {
    return trace.keepMarks(QJsonDocument(toJson()).toJson(QJsonDocument::Compact));
}

void Marks::toggle(const Breakpoint& breakpoint) {
    const auto isIt = [&](const Breakpoint& other) {
        return std::tie(other.kind, other.argument, other.function) ==
               std::tie(breakpoint.kind, breakpoint.argument, breakpoint.function);
    };
    if (std::erase_if(breakpoints, isIt) == 0)
        breakpoints.push_back(breakpoint);
}

} // namespace irscope

#include "core/trace/Timeline.h"

#include "core/protocol/Events.h"
#include "core/support/Text.h"

#include <QJsonArray>
#include <QJsonDocument>

#include <array>
#include <ranges>

namespace irscope {
namespace {

constexpr std::array kStatusNames{"ok", "skipped", "error", "invalid-ir", "crashed", "timeout"};
constexpr std::array kUnitKindNames{"none", "module", "scc", "function", "loop", "machine-function"};

constexpr std::int64_t kMaxStepsToReserve = 10'000'000;

/// Reads small numbers from a row, and notes any that is out of range.
class Checker {
public:
    template <typename T = int>
    T below(std::int64_t value, std::size_t limit) {
        const bool fits = value >= 0 && std::cmp_less(value, limit);
        sound &= fits;
        return static_cast<T>(fits ? value : 0);
    }

    template <typename Enum>
    Enum upTo(std::int64_t value, Enum last) {
        return below<Enum>(value, static_cast<std::size_t>(last) + 1);
    }

    ContentId content(std::int64_t value) {
        return below<ContentId>(value, std::numeric_limits<ContentId>::max());
    }

    bool sound = true;
};

std::int64_t sizeOf(const auto& rows) {
    return std::ssize(rows);
}

} // namespace

/// Format 1 has no kinds of stages and steps.
bool Timeline::readPasses(Database& database, int formatVersion) {
    Checker check;
    for (Query row =
             database.query(formatVersion == 1 ? "SELECT stage, name, argument, occurrence, unit_kind, "
                                                 "built_in FROM passes WHERE id >= ? ORDER BY id"
                                               : "SELECT stage, name, argument, occurrence, unit_kind, "
                                                 "built_in, stage_kind, kind FROM passes "
                                                 "WHERE id >= ? ORDER BY id",
                            sizeOf(passes_));
         row.next();) {
        Pass& pass = passes_.emplace_back(
            Pass{.stage = row.text(0),
                 .name = row.text(1),
                 .argument = row.text(2),
                 .occurrence = static_cast<int>(row.integer(3)),
                 .unitKind = check.below<UnitKind>(row.integer(4), kUnitKindNames.size()),
                 .builtIn = row.integer(5) != 0});
        if (formatVersion == 1) {
            const protocol::PassDeclared named =
                protocol::withKindsByName({.stage = pass.stage.toStdString(),
                                           .name = pass.name.toStdString(),
                                           .argument = pass.argument.toStdString()});
            pass.stageKind = named.stageKind;
            pass.kind = named.kind;
        } else {
            pass.stageKind = check.upTo(row.integer(6), StageKind::CodeGeneration);
            pass.kind = check.upTo(row.integer(7), StepKind::Reload);
        }
    }
    return check.sound;
}

/// Format 1 has only the usual dialects.
bool Timeline::readParts(Database& database, int formatVersion, Format input) {
    Checker check;
    for (Query row = database.query(formatVersion == 1
                                        ? "SELECT kind, name FROM parts WHERE id >= ? ORDER BY id"
                                        : "SELECT kind, name, dialect FROM parts WHERE id >= ? ORDER BY id",
                                    sizeOf(parts_));
         row.next();) {
        const PartKind kind = check.upTo(row.integer(0), PartKind::NamedMetadata);
        partsByName_[{static_cast<int>(kind), row.text(1)}].push_back(static_cast<int>(parts_.size()));
        parts_.push_back(
            {.kind = kind,
             .name = row.text(1),
             .dialect = &dialectNamed(formatVersion == 1 ? usualDialectOf(kind, input) : row.text(2))});
    }
    return check.sound;
}

Result<> Timeline::readNewRows(Database& database, int formatVersion, Format input) {
    Checker check{.sound = readPasses(database, formatVersion) && readParts(database, formatVersion, input)};
    for (Query row =
             database.query("SELECT functions, loop FROM units WHERE id >= ? ORDER BY id", sizeOf(units_));
         row.next();)
        units_.push_back(
            {.functions = QJsonDocument::fromJson(row.text(0).toUtf8()).toVariant().toStringList(),
             .loop = row.text(1)});

    // There may be millions, and growing would take three times their room.
    if (Query last = database.query("SELECT max(id) FROM steps"); last.next())
        steps_.reserve(std::clamp<std::int64_t>(last.integer(0) + 1, 0, kMaxStepsToReserve));
    for (Query row = database.query("SELECT pass, unit, status, nanoseconds, definitions, log FROM steps "
                                    "WHERE id >= ? ORDER BY id",
                                    sizeOf(steps_));
         row.next();)
        steps_.push_back({.pass = check.below(row.integer(0), passes_.size()),
                          .unit = check.below(row.integer(1), units_.size()),
                          .status = check.below<Status>(row.integer(2), kStatusNames.size()),
                          .nanoseconds = row.integer(3),
                          .definitions = row.integer(4),
                          .log = check.content(row.integer(5))});

    for (Query row = database.query("SELECT step, part, instructions, text, layout, calls FROM changes "
                                    "WHERE id >= ? ORDER BY id",
                                    sizeOf(changes_));
         check.sound && row.next();) {
        const Change change{.step = check.below(row.integer(0), steps_.size()),
                            .part = check.below(row.integer(1), parts_.size()),
                            .instructions = check.below(row.integer(2), 1 << 30),
                            .text = check.content(row.integer(3)),
                            .layout = check.content(row.integer(4)),
                            .calls = check.content(row.integer(5))};
        check.sound = check.sound && addChange(change);
    }

    TRY(database.status());
    if (!check.sound)
        return damagedTrace(database.path());
    return {};
}

void Timeline::appendLateSteps(const QString& function, const protocol::LateSteps& late) {
    units_.push_back({.functions = {function}});
    std::vector<int>& forms = partsByName_[{static_cast<int>(PartKind::MachineFunction), function}];
    QHash<QString, int> occurrences;
    for (std::size_t index = 0; const protocol::LateSteps::Step& step : late.steps) {
        Pass pass{.stage = toQString(late.stage),
                  .name = toQString(step.pass),
                  .occurrence = ++occurrences[toQString(step.pass)],
                  .unitKind = UnitKind::MachineFunction,
                  .stageKind = StageKind::CodeGeneration,
                  .kind = StepKind::Late};
        auto place = std::ranges::find_if(passes_, [&](const Pass& each) {
            return each.isLate() && each.name == pass.name && each.occurrence == pass.occurrence;
        });
        if (place == passes_.end())
            place = passes_.insert(place, std::move(pass));
        if (const Dialect* dialect = &dialectNamed(toQString(step.dialect));
            forms.empty() || parts_[forms.back()].dialect != dialect) {
            forms.push_back(static_cast<int>(parts_.size()));
            parts_.push_back({.kind = PartKind::MachineFunction, .name = function, .dialect = dialect});
        }
        const auto content = [&](const char* what) -> ContentId {
            lateContents_ << toQString(protocol::LateSteps::nameOf(toBytes(function), index, what));
            return -lateContents_.size();
        };
        steps_.push_back({.pass = static_cast<int>(place - passes_.begin()),
                          .unit = static_cast<int>(units_.size()) - 1,
                          .log = content("log")});
        addChange({.step = stepCount() - 1,
                   .part = forms.back(),
                   .instructions = static_cast<int>(std::min(step.instructions, 1U << 24)),
                   .text = content("text"),
                   .layout = content("layout")});
        ++lateStepCount_;
        ++index;
    }
    if (forms.empty())
        partsByName_.remove({static_cast<int>(PartKind::MachineFunction), function});
}

bool Timeline::addChange(const Change& change) {
    if (!changes_.empty() && change.step < changes_.back().step)
        return false;
    Step& step = steps_[change.step];
    if (step.changeCount++ == 0)
        step.firstChange = static_cast<int>(changes_.size());

    Part& part = parts_[change.part];
    const int before = part.isCode() ? instructionsAt(part.name, change.step) : 0;
    part.changes.push_back(static_cast<int>(changes_.size()));
    changes_.push_back(change);
    if (part.isCode())
        step.delta += instructionsAt(part.name, change.step) - before;
    return true;
}

std::span<const Change> Timeline::changesOf(int step) const {
    return std::span(changes_).subspan(steps_[step].firstChange, steps_[step].changeCount);
}

std::optional<int> Timeline::failedStep() const {
    return !steps_.empty() && steps_.back().failed() ? std::optional(stepCount() - 1) : std::nullopt;
}

std::vector<int> Timeline::formsOf(const QString& function) const {
    std::vector<int> forms;
    for (const PartKind kind : {PartKind::Function, PartKind::MachineFunction})
        std::ranges::copy(partsByName_.value({static_cast<int>(kind), function}), std::back_inserter(forms));
    return forms;
}

std::optional<int> Timeline::findPart(PartKind kind, const QString& name) const {
    const auto found = partsByName_.constFind({static_cast<int>(kind), name});
    return found != partsByName_.cend() ? std::optional(found->front()) : std::nullopt;
}

const Change* Timeline::versionAt(int part, int step) const {
    const std::vector<int>& history = parts_[part].changes;
    const auto later =
        std::ranges::upper_bound(history, step, {}, [this](int change) { return changes_[change].step; });
    if (later == history.begin())
        return nullptr;
    const Change& change = changes_[*std::prev(later)];
    return change.text != 0 ? &change : nullptr;
}

const Change* Timeline::versionAt(PartKind kind, const QString& name, int step) const {
    const auto found = partsByName_.constFind({static_cast<int>(kind), name});
    if (found != partsByName_.cend())
        for (const int part : *found | std::views::reverse)
            if (const Change* version = versionAt(part, step))
                return version;
    return nullptr;
}

const Change* Timeline::versionAt(const QString& function, const Dialect& dialect, int step) const {
    for (const int part : formsOf(function))
        if (parts_[part].dialect == &dialect)
            return versionAt(part, step);
    return nullptr;
}

const Change* Timeline::codeAt(const QString& function, int step) const {
    const Change* machineCode = versionAt(PartKind::MachineFunction, function, step);
    return machineCode != nullptr ? machineCode : versionAt(PartKind::Function, function, step);
}

int Timeline::instructionsAt(const QString& function, int step) const {
    const Change* code = codeAt(function, step);
    return code != nullptr ? code->instructions : 0;
}

std::vector<int> Timeline::partsAt(int step) const {
    std::vector<int> existing;
    for (int part = 0; part < std::ssize(parts_); ++part)
        if (versionAt(part, step) != nullptr)
            existing.push_back(part);
    std::ranges::stable_sort(existing, {}, [this](int part) { return parts_[part].kind; });
    return existing;
}

QStringList Timeline::definedFunctions() const {
    QStringList names;
    for (const Part& part : parts_)
        if (part.kind == PartKind::Function &&
            std::ranges::any_of(part.changes, [this](int change) { return changes_[change].layout != 0; }))
            names << part.name;
    return names;
}

bool Timeline::changes(int step, const QString& function) const {
    if (function.isEmpty() && steps_[step].changesIgcMetadata)
        return true;
    return std::ranges::any_of(changesOf(step), [&](const Change& change) {
        return function.isEmpty() || (parts_[change.part].isCode() && parts_[change.part].name == function);
    });
}

int Timeline::deltaOf(int step, const QString& function) const {
    if (function.isEmpty() || !steps_[step].changed())
        return steps_[step].delta;
    return instructionsAt(function, step) - instructionsAt(function, step - 1);
}

bool Timeline::concerns(int step, const QString& function) const {
    if (function.isEmpty())
        return true;
    const QStringList& functions = unitOf(step).functions;
    const bool ranOnIt = functions.empty() ? codeAt(function, step) != nullptr : functions.contains(function);
    return ranOnIt || changes(step, function);
}

const char* usualDialectOf(PartKind kind, Format input) {
    if (kind == PartKind::Source)
        return input == Format::SpirvBinary || input == Format::SpirvText ? "spirv" : "opencl";
    return kind == PartKind::MachineFunction ? "mir" : "llvm";
}

QString toString(Status status) {
    return kStatusNames.at(static_cast<std::size_t>(status));
}

QString toString(UnitKind kind) {
    return kUnitKindNames.at(static_cast<std::size_t>(kind));
}

} // namespace irscope

#include "core/trace/StepNames.h"

#include "core/ir/names/Lookup.h"
#include "core/job/Job.h"
#include "core/support/Memo.h"
#include "core/support/NearestName.h"
#include "core/support/Text.h"

#include <map>

namespace irscope {
namespace {

constexpr const char* kBuiltIn = " (built-in)";

Result<int> findStepOfPass(const Timeline& timeline, const QString& name, const QString& function) {
    const PassReference wanted = TRY(PassReference::parse(name));
    QStringList known{"last"};
    std::vector<bool> isWanted;
    int lastOccurrence = 0;
    for (const Pass& pass : timeline.passes()) {
        const bool named = pass.argument == wanted.pass || pass.name == wanted.pass;
        isWanted.push_back(named && (wanted.occurrence == 0 || wanted.occurrence == pass.occurrence));
        lastOccurrence = named ? std::max(lastOccurrence, pass.occurrence) : lastOccurrence;
        known << pass.key();
    }
    for (int step = timeline.stepCount() - 1; step >= 0; --step)
        if (isWanted[timeline.steps()[step].pass] && timeline.concerns(step, function))
            return step;

    const QString listing = "`irscope steps` lists the steps.";
    if (lastOccurrence == 0)
        return fail("this run has no pass '" + wanted.pass + "'", didYouMean(wanted.pass, known));
    if (wanted.occurrence > lastOccurrence)
        return fail(QString("there is no '%1': the last occurrence is #%2")
                        .arg(name, QString::number(lastOccurrence)),
                    listing);
    return fail("'" + name + "' never ran" + (function.isEmpty() ? "" : " on '" + function + "'"), listing);
}

} // namespace

Result<int> findStep(const Timeline& timeline, const QString& name, const QString& function) {
    const int last = timeline.stepCount() - 1;
    if (name == "last")
        return timeline.lastRecordedStep();
    bool isNumber = false;
    const qlonglong number = name.toLongLong(&isNumber);
    if (!isNumber)
        return findStepOfPass(timeline, name, function);
    if (number < 0 || number > last)
        return fail("there is no step " + name,
                    QString("The steps of this trace go from 0 to %1.").arg(last));
    return static_cast<int>(number);
}

std::shared_ptr<const ShortNames> shortNamesOf(const Timeline& timeline) {
    static Memo<QStringList, std::shared_ptr<const ShortNames>> known(4);
    QStringList symbols;
    for (const Part& part : timeline.parts())
        if (part.isCode() || part.kind == PartKind::Global)
            symbols << part.name;
    return known.get(symbols, [&] { return std::make_shared<const ShortNames>(symbols); });
}

Result<QString> findFunction(const Timeline& timeline, const QString& name) {
    if (name.isEmpty() || timeline.findPart(PartKind::Function, name))
        return name;
    if (name.startsWith(u'@') && timeline.findPart(PartKind::Function, name.sliced(1)))
        return name.sliced(1);
    // The IR spells other bytes than ASCII as in caf\E9.
    if (QString bytes = toQString(QByteArray::fromPercentEncoding(name.toUtf8(), '\\').toStdString());
        timeline.findPart(PartKind::Function, bytes))
        return bytes;
    // A function without a body is meant only if no other fits.
    const std::shared_ptr<const ShortNames> names = shortNamesOf(timeline);
    QStringList symbols = timeline.definedFunctions();
    if (symbolsMatching(name, symbols, *names).empty())
        for (const Part& part : timeline.parts())
            if (part.kind == PartKind::Function && !symbolsMatching(name, {part.name}, *names).empty())
                symbols << part.name;
    return findSymbol(name, symbols, *names, "this run has no function");
}

Result<const Change*> findCode(const Timeline& timeline, const QString& step, const QString& function) {
    const int number = TRY(findStep(timeline, step, function));
    const Change* code = timeline.codeAt(function, number);
    if (code == nullptr)
        return fail(QString("'%1' does not exist after step %2").arg(function, QString::number(number)),
                    "`irscope steps --function` lists the steps that have it.");
    return code;
}

QStringList passReferences(const Timeline& timeline) {
    QHash<QString, int> places;
    for (const Pass& pass : timeline.passes())
        ++places[pass.key()];
    QStringList references;
    for (const Pass& pass : timeline.passes())
        references << (places[pass.key()] > 1 ? pass.numberedKey() : pass.key());
    return references;
}

QString passLabelOf(const Timeline& timeline, int step) {
    const Pass& pass = timeline.passOf(step);
    return (std::ranges::count(timeline.passes(), pass.key(), &Pass::key) > 1 ? pass.numberedKey()
                                                                              : pass.key()) +
           (pass.builtIn ? kBuiltIn : "");
}

QStringList passLabels(const Timeline& timeline) {
    QStringList labels = passReferences(timeline);
    for (qsizetype index = 0; index < labels.size(); ++index)
        if (timeline.passes()[index].builtIn)
            labels[index] += kBuiltIn;
    return labels;
}

StepPlace StepPlace::of(const Timeline& timeline, int step) {
    return {.pass = timeline.passOf(step).key(),
            .occurrence = timeline.passOf(step).occurrence,
            .unit = timeline.unitOf(step).name()};
}

std::optional<int> StepPlace::findIn(const Timeline& timeline) const {
    std::optional<int> onAnyUnit;
    for (int step = 0; step < timeline.stepCount(); ++step) {
        if (timeline.passOf(step).occurrence != occurrence || timeline.passOf(step).key() != pass)
            continue;
        if (timeline.unitOf(step).name() == unit)
            return step;
        onAnyUnit = onAnyUnit.value_or(step);
    }
    return onAnyUnit;
}

std::vector<int> counterpartsOf(const Timeline& recorded, const Timeline& copy) {
    using Place = std::tuple<QString, QString, int, QString>;
    const auto placeOf = [](const Timeline& timeline, int step) {
        const Pass& pass = timeline.passOf(step);
        return Place(pass.stage, pass.key(), pass.occurrence, timeline.unitOf(step).name());
    };
    std::map<Place, std::vector<int>> unclaimed;
    for (int step = copy.stepCount() - 1; step >= 0; --step)
        unclaimed[placeOf(copy, step)].push_back(step);
    std::vector<int> counterparts;
    for (int step = 0, latest = 0; step < recorded.stepCount(); ++step) {
        if (std::vector<int>& steps = unclaimed[placeOf(recorded, step)]; !steps.empty()) {
            latest = steps.back();
            steps.pop_back();
        }
        counterparts.push_back(latest);
    }
    return counterparts;
}

QString describeStep(const Timeline& timeline, int step) {
    const Pass& pass = timeline.passOf(step);
    const Unit& unit = timeline.unitOf(step);
    QString text = pass.key() + (pass.builtIn ? " (built-in)" : "");
    if (!unit.functions.empty())
        text += " on " + shortNamesOf(timeline)->joined(unit.functions);
    return unit.loop.isEmpty() ? text : text + ", loop " + unit.loop;
}

} // namespace irscope

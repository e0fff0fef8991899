// How users name steps and functions.
#pragma once

#include "core/ir/names/ShortNames.h"
#include "core/trace/Timeline.h"

namespace irscope {

/// A number, "last", or PASS[#N]: the last step of that pass, or of its Nth occurrence. With a function, only
/// the pass's steps that concern it count.
Result<int> findStep(const Timeline& timeline, const QString& name, const QString& function = {});

/// The names by which people read the run's functions and globals. The last few answers are remembered.
std::shared_ptr<const ShortNames> shortNamesOf(const Timeline& timeline);

/// Takes a symbol, with or without its `@`, or any unambiguous part of it or of its demangled name, and
/// returns the symbol. No name stays no name.
Result<QString> findFunction(const Timeline& timeline, const QString& name);

/// For each place of the pipeline: "sroa#2", or plain "sroa" if that pass has no other.
QStringList passReferences(const Timeline& timeline);

/// The same, for reading: irscope's own passes say that they are.
QStringList passLabels(const Timeline& timeline);

/// One of those, for the pass of this step.
QString passLabelOf(const Timeline& timeline, int step);

/// Where a step is in the pipeline, in terms that hold for another run too.
struct StepPlace {
    QString pass;
    int occurrence = 1;
    QString unit;

    static StepPlace of(const Timeline& timeline, int step);

    /// That pass's first step on that unit, else on any.
    std::optional<int> findIn(const Timeline& timeline) const;
};

/// "sroa on blur", with the short names of the functions.
QString describeStep(const Timeline& timeline, int step);

/// The function after the step that has this name, in its latest dialect. It is never null.
Result<const Change*> findCode(const Timeline& timeline, const QString& step, const QString& function);

/// For each step of `recorded`, the same run of the same pass on the same unit in `copy`. A step that the
/// copy lacks gets the counterpart of the step before it.
std::vector<int> counterpartsOf(const Timeline& recorded, const Timeline& copy);

} // namespace irscope

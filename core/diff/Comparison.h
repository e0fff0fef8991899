// What steps did to a module: one diff for each part that they changed.
#pragma once

#include "core/diff/Diff.h"
#include "core/trace/Trace.h"

#include <stop_token>

namespace irscope {

struct DiffOptions {
    bool raw = false;
    bool debugInfo = true;
    bool attachments = true;

    bool operator==(const DiffOptions&) const = default;
};

/// One part, after one step and after a later one.
struct Subject {
    int part = 0;
    int from = 0; ///< -1 for before the input
    int to = 0;
};

struct Section {
    Subject subject;
    QString title; ///< "@blur", "!igc.functions"
    Diff diff;
    bool isFolded = false; ///< it shows only its title until the user asks for more

    /// That of a function or a global; empty for any other part.
    QString symbol() const { return title.startsWith(u'@') ? title.sliced(1) : QString(); }
};

/// The parts that differ between the two steps. `function`, if given, leaves only that one.
std::vector<Subject> changedBetween(const Timeline& timeline, int from, int to, const QString& function = {});

/// What these steps changed, which need not be neighbours, such as all the runs of one pass.
std::vector<Subject> changedBy(const Timeline& timeline, std::span<const int> steps,
                               const QString& function = {});

/// The function, else the step's unit, as it is after the step: for showing where nothing changed.
std::vector<Subject> unchangedAt(const Timeline& timeline, int step, const QString& function = {});

QString titleOf(const Part& part);

/// Goes by the part's kind and name, so it may be another run's. Empty if it does not exist after the step.
Result<Excerpt> excerptAt(const Trace& trace, const Part& part, int step, const DiffOptions& options);

/// After a function's lines come the attribute groups and metadata nodes that it refers to.
Result<std::vector<Section>> compareParts(const Trace& trace, const std::vector<Subject>& subjects,
                                          const DiffOptions& options, const std::stop_token& stop = {});

} // namespace irscope

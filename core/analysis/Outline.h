// A run as a tree of stages, passes and steps, for one function or for the whole module.
#pragma once

#include "core/diff/Comparison.h"
#include "core/trace/PipelineOrder.h"

#include <set>

namespace irscope {

/// What the user is looking at. It drives every pane.
struct Selection {
    int step = 0;
    /// All runs of the step's pass, of which `step` is the last that changed anything.
    bool wholePass = false;
    std::optional<int> base; ///< compare with this step, and not with the one before
    QString function;        ///< empty for the whole module

    bool operator==(const Selection&) const = default;
};

/// The steps whose work the selection shows.
std::vector<int> stepsOf(const Timeline& timeline, const Selection& selection);

/// What the selection shows changed, part by part. The input is no change.
std::vector<Subject> subjectsOf(const Timeline& timeline, const Selection& selection);

/// Two states of the whole module: after `from`, and after `to`.
struct StepRange {
    int from = 0;
    int to = 0;

    auto operator<=>(const StepRange&) const = default;
};

/// For panes that compare whole modules. Of a whole pass, only the last runs count, back to where another
/// pass changed something in between: that must not be put down to this one.
StepRange rangeOf(const Timeline& timeline, const Selection& selection);

struct OutlineFilter {
    QString function;
    QString text;
    bool changedOnly = true;

    bool operator==(const OutlineFilter&) const = default;
};

/// A pass runs on one function after another, with other passes in between. So for the whole module a row
/// is a pass with all its runs, and for one function a row is a step.
struct Outline {
    struct Row {
        int step = 0;           ///< what a click selects
        std::vector<int> steps; ///< the listed ones; a row with several is a group
        int order = 0;          ///< its position in the pipeline, or for one function, its step
        int delta = 0;
        int instructions = 0; ///< of each function, after the last step of this row or one above
        std::int64_t nanoseconds = 0;
        bool changed = false;
        bool warns = false; ///< the compiler printed a warning or an error during one of its steps
        Status status = Status::Ok;

        bool isGroup() const { return steps.size() > 1; }
        bool isNotable() const { return changed || warns || protocol::isFailure(status); }
    };

    struct Stage {
        QString name;
        int firstRow = 0;
        int rowCount = 0;
        int delta = 0; ///< these two count unlisted steps too
        std::int64_t nanoseconds = 0;
    };

    enum class Move : std::uint8_t { First, Previous, Next, Last };

    Outline() = default;
    /// Steps with a warning are listed and stopped at as if they had changed something.
    Outline(const Timeline& timeline, OutlineFilter wanted, std::set<int> stepsWithWarnings = {});

    bool warnsAt(int step) const { return stepsWithWarnings_.contains(step); }

    /// The row that holds the step, or else the last one before it; -1 if there is none.
    int rowAtOrBefore(const Timeline& timeline, int step) const;

    /// Where to begin: the first pass that simplified a function, or that a test is about.
    std::optional<int> openingRow(const Trace& trace) const;

    Selection select(int row, Selection current) const;

    /// The first, previous, next or last change. Inside a group that was entered, it goes step by step.
    std::optional<Selection> move(const Timeline& timeline, const Selection& current, Move where) const;

    OutlineFilter filter;
    std::vector<Row> rows;
    std::vector<Stage> stages;

private:
    int orderOf(const Timeline& timeline, int step) const;
    bool isNotable(const Timeline& timeline, int step) const;

    PipelineOrder pipeline_;
    std::set<int> stepsWithWarnings_;
};

} // namespace irscope

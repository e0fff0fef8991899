// The pipelines of two runs, side by side.
#pragma once

#include "core/diff/Comparison.h"

#include <map>

namespace irscope::comparison {

struct RowSummary {
    QString pass;
    /// "-12", "changed", "skipped", nothing, or a dash where a run lacks the pass.
    std::array<QString, 2> effects;
    bool changed = false; ///< in either run
};

/// `Before` stands for the first run, and `After` for the second.
class Alignment {
public:
    struct Row {
        std::array<int, 2> place{kNone, kNone}; ///< in the run's passes; none where only the other has it
    };

    Alignment(Trace first, Trace second);

    const Trace& run(Side side) const { return runs_[side]; }
    const Timeline& timeline(Side side) const { return runs_[side].timeline(); }
    const std::vector<Row>& rows() const { return rows_; }
    int rowOf(Side side, int step) const { return rowOfPlace_[side][timeline(side).steps()[step].pass]; }

    /// The same run of the same pass on the same unit, in the other run.
    std::optional<int> partnerOf(Side side, int step) const;

    /// The last step of the row's pass that concerns the function; failing that, of the rows above.
    int stepAt(Side side, int row, const QString& function) const;

    RowSummary summaryOf(int row, const QString& function) const;

private:
    std::vector<int> stepsAt(Side side, int row, const QString& function) const;
    void alignPlaces();
    void pairSteps();

    std::array<Trace, 2> runs_;
    std::array<QStringList, 2> labels_;
    std::vector<Row> rows_;
    std::array<std::vector<int>, 2> rowOfPlace_;
    std::array<std::vector<std::vector<int>>, 2> stepsOfPlace_;
    std::array<std::vector<int>, 2> partners_;
};

} // namespace irscope::comparison

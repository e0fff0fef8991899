#include "core/compare/Alignment.h"

#include "core/diff/LineMatcher.h"
#include "core/trace/PipelineOrder.h"
#include "core/trace/StepNames.h"

#include <QHash>

namespace irscope::comparison {

Alignment::Alignment(Trace first, Trace second)
    : runs_{std::move(first), std::move(second)},
      labels_{passLabels(timeline(Before)), passLabels(timeline(After))} {
    alignPlaces();
    pairSteps();
}

void Alignment::alignPlaces() {
    std::array<std::vector<int>, 2> places;
    std::array<std::vector<Hash>, 2> keys;
    for (const Side side : {Before, After}) {
        const Timeline& run = timeline(side);
        stepsOfPlace_[side].resize(run.passes().size());
        rowOfPlace_[side].resize(run.passes().size());
        for (int step = 0; step < run.stepCount(); ++step)
            stepsOfPlace_[side][run.steps()[step].pass].push_back(step);
        places[side] = PipelineOrder(run).passes();
        for (const int place : places[side])
            keys[side].push_back(qHashMulti(0, run.passes()[place].stage, run.passes()[place].key()));
    }

    std::array<int, 2> next{0, 0};
    const auto addRow = [&](std::initializer_list<Side> sides) {
        Row& row = rows_.emplace_back();
        for (const Side side : sides) {
            row.place[side] = places[side][next[side]++];
            rowOfPlace_[side][row.place[side]] = static_cast<int>(rows_.size()) - 1;
        }
    };
    const auto addUpTo = [&](std::array<std::size_t, 2> ends) {
        for (const Side side : {Before, After})
            while (std::cmp_less(next[side], ends[side]))
                addRow({side});
    };
    for (const Match match : matchInOrder(keys[Before], keys[After])) {
        addUpTo({static_cast<std::size_t>(match.before), static_cast<std::size_t>(match.after)});
        addRow({Before, After});
    }
    addUpTo({places[Before].size(), places[After].size()});
}

void Alignment::pairSteps() {
    for (const Side side : {Before, After})
        partners_[side].assign(timeline(side).stepCount(), kNone);
    for (const Row& row : rows_) {
        if (row.place[Before] == kNone || row.place[After] == kNone)
            continue;
        QHash<QStringList, QList<int>> waiting;
        for (const int step : stepsOfPlace_[Before][row.place[Before]])
            waiting[timeline(Before).unitOf(step).functions] << step;
        for (const int step : stepsOfPlace_[After][row.place[After]]) {
            if (QList<int>& same = waiting[timeline(After).unitOf(step).functions]; !same.empty()) {
                partners_[After][step] = same.takeFirst();
                partners_[Before][partners_[After][step]] = step;
            }
        }
    }
}

std::optional<int> Alignment::partnerOf(Side side, int step) const {
    return partners_[side][step] != kNone ? std::optional(partners_[side][step]) : std::nullopt;
}

std::vector<int> Alignment::stepsAt(Side side, int row, const QString& function) const {
    std::vector<int> steps;
    if (const int place = rows_[row].place[side]; place != kNone)
        std::ranges::copy_if(stepsOfPlace_[side][place], std::back_inserter(steps),
                             [&](int step) { return timeline(side).concerns(step, function); });
    return steps;
}

RowSummary Alignment::summaryOf(int row, const QString& function) const {
    RowSummary summary{.effects = {"–", "–"}};
    for (const Side side : {After, Before}) {
        if (rows_[row].place[side] == kNone)
            continue;
        summary.pass = labels_[side][rows_[row].place[side]];
        int delta = 0;
        bool changed = false;
        Status status = Status::Ok;
        for (const int step : stepsAt(side, row, function)) {
            delta += timeline(side).deltaOf(step, function);
            changed |= timeline(side).changes(step, function);
            status = timeline(side).steps()[step].status;
        }
        summary.changed |= changed || protocol::isFailure(status);
        summary.effects[side] = status != Status::Ok ? toString(status)
                                : delta != 0         ? QString::asprintf("%+d", delta)
                                                     : QString(changed ? "changed" : "");
    }
    return summary;
}

int Alignment::stepAt(Side side, int row, const QString& function) const {
    for (; row > 0; --row)
        if (const std::vector<int> steps = stepsAt(side, row, function); !steps.empty())
            return steps.back();
    return 0;
}

} // namespace irscope::comparison

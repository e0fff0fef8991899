#include "views/profile/ProfilePane.h"

#include "core/analysis/StepReport.h"
#include "core/engines/Registry.h"
#include "views/session/Notice.h"
#include "views/table/Table.h"

#include <QHeaderView>
#include <QVBoxLayout>

namespace irscope {
namespace {

enum Column : std::uint8_t { Name, Time, Share, Growth };

Table::Row rowOf(const PassCost& cost, bool hasTimes) {
    Table::Row row{
        {.text = cost.pass},
        {.text = formatDuration(cost.nanoseconds), .number = cost.nanoseconds},
        {.text = QString::number(cost.share, 'f', 1) + u'%', .number = cost.share},
        {.text = cost.growth == 0 ? QString() : QString::asprintf("%+d", cost.growth), .number = cost.growth},
        numberCell(cost.runs),
        numberCell(cost.changes)};
    if (!hasTimes)
        row[Time] = row[Share] = {};
    return row;
}

} // namespace

ProfilePane::ProfilePane(Session& session)
    : Pane(session),
      table_(new Table(tr("Profile"),
                       {tr("Pass"), tr("Time"), tr("Share"), tr("Instr."), tr("Runs"), tr("Changed")},
                       {{Name, 1}})),
      byName_(addSwitch("profile/byName", tr("Join occurrences"),
                        tr("Count all occurrences of a pass as one"), true)) {
    table_->header()->setToolTip(
        tr("A click on a row goes to the pass's slowest run. The recorder's own time is not counted."));
    column().addWidget(table_, 1);
    setFocusProxy(table_);
    connect(table_, &Table::rowChosen, this,
            [this, &session](int row) { session.selectStep(costs_[row].slowestStep); });
}

void ProfilePane::refresh(const Trace& trace, const Selection& selection) {
    const std::tuple wanted(trace.timeline().stepCount(), selection.function, byName_->isChecked());
    if (std::exchange(shown_, wanted) == wanted)
        return;
    const bool hasTimes = capabilitiesOf(trace.job()).hasTimes;
    notice().inform(hasTimes ? QString() : tr("Dumps and logs hold no times."));
    if (hasTimes == table_->isColumnHidden(Time) || !table_->header()->isSortIndicatorShown())
        table_->sortByColumn(hasTimes ? Time : Growth, Qt::DescendingOrder);
    summing_.start(
        [=](const std::stop_token&) {
            return profileOf(trace.timeline(), selection.function, std::get<bool>(wanted));
        },
        [this, hasTimes](std::vector<PassCost> costs) {
            costs_ = std::move(costs);
            std::vector<Table::Row> rows;
            rows.reserve(costs_.size());
            for (const PassCost& cost : costs_)
                rows.push_back(rowOf(cost, hasTimes));
            table_->setRows(rows);
        });
}

} // namespace irscope

#include "views/profile/ProfilePane.h"

#include "core/analysis/Profile.h"
#include "core/analysis/StepReport.h"
#include "core/engines/Registry.h"
#include "views/session/Notice.h"

#include <QHeaderView>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace irscope {
namespace {

enum Column : std::uint8_t { Name, Time, Share, Growth, Runs, Changes, ColumnCount };

class Row : public QTreeWidgetItem {
public:
    explicit Row(const PassCost& cost)
        : QTreeWidgetItem({cost.pass, formatDuration(cost.nanoseconds),
                           QString::number(cost.share, 'f', 1) + u'%',
                           cost.growth == 0 ? QString() : QString::asprintf("%+d", cost.growth),
                           QString::number(cost.runs), QString::number(cost.changes)}),
          slowestStep(cost.slowestStep),
          keys_{0, cost.nanoseconds, cost.nanoseconds, cost.growth, cost.runs, cost.changes} {
        for (int column = Time; column < ColumnCount; ++column)
            setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    }

    bool operator<(const QTreeWidgetItem& other) const override {
        const int column = treeWidget()->sortColumn();
        return column == Name ? QTreeWidgetItem::operator<(other)
                              : keys_.at(column) < static_cast<const Row&>(other).keys_.at(column);
    }

    int slowestStep;

private:
    std::array<std::int64_t, ColumnCount> keys_;
};

} // namespace

ProfilePane::ProfilePane(Session& session)
    : Pane(session), table_(new QTreeWidget),
      byName_(addSwitch("profile/byName", tr("Join occurrences"),
                        tr("Count all occurrences of a pass as one"), true)) {
    table_->setAccessibleName(tr("Profile"));
    table_->setToolTip(tr("A click goes to the pass's slowest run. The recorder's own time is not counted."));
    table_->setHeaderLabels({tr("Pass"), tr("Time"), tr("Share"), tr("Instr."), tr("Runs"), tr("Changed")});
    for (int column = Time; column < ColumnCount; ++column)
        table_->headerItem()->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    table_->setRootIsDecorated(false);
    table_->setUniformRowHeights(true);
    table_->setFrameShape(QFrame::NoFrame);
    table_->setSortingEnabled(true);
    table_->sortByColumn(Time, Qt::DescendingOrder);
    table_->header()->setStretchLastSection(false);
    table_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    table_->header()->setSectionResizeMode(Name, QHeaderView::Stretch);
    column().addWidget(table_, 1);
    setFocusProxy(table_);
    connect(table_, &QTreeWidget::itemSelectionChanged, this, [this, &session] {
        if (const QList<QTreeWidgetItem*> rows = table_->selectedItems(); !rows.empty())
            session.selectStep(static_cast<const Row*>(rows.front())->slowestStep);
    });
}

void ProfilePane::refresh(const Trace& trace, const Selection& selection) {
    const std::tuple wanted(trace.timeline().stepCount(), selection.function, byName_->isChecked());
    if (std::exchange(shown_, wanted) == wanted)
        return;
    const bool hasTimes = capabilitiesOf(trace.job()).hasTimes;
    notice().inform(hasTimes ? QString() : tr("Dumps and logs hold no times."));
    if (hasTimes == table_->isColumnHidden(Time))
        table_->sortByColumn(hasTimes ? Time : Growth, Qt::DescendingOrder);
    for (const Column column : {Time, Share})
        table_->setColumnHidden(column, !hasTimes);
    summing_.start(
        [=](const std::stop_token&) {
            return profileOf(trace.timeline(), selection.function, std::get<bool>(wanted));
        },
        [this](const std::vector<PassCost>& costs) {
            const QSignalBlocker noJumps(table_);
            table_->clear();
            QList<QTreeWidgetItem*> rows;
            for (const PassCost& cost : costs)
                rows << new Row(cost);
            table_->addTopLevelItems(rows);
        });
}

} // namespace irscope

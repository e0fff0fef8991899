#include "views/history/HistoryPane.h"

#include "core/replay/Replay.h"
#include "views/session/LineFollower.h"
#include "views/session/Notice.h"
#include "views/theme/Theme.h"

#include <QHeaderView>
#include <QToolBar>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace irscope {
namespace {

enum Column : std::uint8_t { StepColumn, PassColumn, EventColumn };

} // namespace

HistoryPane::HistoryPane(Session& session) : Pane(session), list_(new QTreeWidget) {
    list_->setAccessibleName(tr("History"));
    list_->setHeaderLabels({tr("Step"), tr("Pass"), tr("What")});
    list_->setRootIsDecorated(false);
    list_->setItemsExpandable(false);
    list_->setUniformRowHeights(true);
    list_->setFrameShape(QFrame::NoFrame);
    for (const Column column : {StepColumn, PassColumn})
        list_->header()->setSectionResizeMode(column, QHeaderView::ResizeToContents);

    controls().hide();
    column().addWidget(list_, 1);
    setFocusProxy(list_);

    connect(list_, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* item) {
        jumpTo(
            list_->indexOfTopLevelItem(item != nullptr && item->parent() != nullptr ? item->parent() : item));
    });
    connect(&session.follower(), &LineFollower::changed, this, [this] {
        isListed_ = false;
        invalidate();
    });
}

void HistoryPane::refresh(const Trace& trace, const Selection& selection) {
    if (const int steps = trace.timeline().stepCount();
        std::exchange(stepCount_, steps) != steps && steps > trace.timeline().lastRecordedStep() + 1)
        session().follower().followAgain();
    if (!std::exchange(isListed_, true))
        list(trace);
    for (int row = 0; row < list_->topLevelItemCount(); ++row)
        list_->topLevelItem(row)->setIcon(
            StepColumn,
            theme::icon(events_[row].step == selection.step ? "next" : "unchanged", &theme::Colors::accent));

    const auto& history = session().follower().history();
    if (!history)
        notice().inform(tr("Click an instruction in the diff or in the assembly, to see where it came from "
                           "and where it went."));
    else if (!*history)
        notice().inform(toSentences(history->error()));
    else if (!(*history)->lacksLinks)
        offerFinalizer(trace, (*history)->note);
    else if (facts().require(AssemblyLinks()))
        session().follower().followAgain();
}

/// A spill is made inside the finalizer, so its history is whole only with those steps.
void HistoryPane::offerFinalizer(const Trace& trace, const QString& note) {
    notice().inform(note);
    const QString kernel = !events_.empty() && events_.back().kind == history::Event::Kind::Emitted
                               ? session().currentFunction()
                               : QString();
    const QStringList kernels = session().functions()->kernelsHolding(kernel);
    if (kernels.empty() || !FinalizerSteps(kernels).isFetchableIn(trace))
        return;
    if (wantsFinalizer_) {
        facts().require(FinalizerSteps(kernels));
        return;
    }
    notice().inform(
        (note + u' ' + tr("The passes inside the finalizer, which makes the spills, are left out."))
            .trimmed());
    notice().addButton(tr("Fetch Them"), [this] {
        wantsFinalizer_ = true;
        invalidate();
    });
}

void HistoryPane::list(const Trace& trace) {
    const auto& history = session().follower().history();
    const QSignalBlocker noJumps(list_);
    list_->clear();
    events_ = history && *history ? (*history)->events : std::vector<history::Event>();
    const QStringList labels = passLabels(trace.timeline());
    for (const history::Event& event : events_) {
        const QString what = toString(event.kind) + (event.inferred ? tr(" (inferred)") : QString());

        auto* item = new QTreeWidgetItem(list_, {QString::number(event.step),
                                                 labels[trace.timeline().steps()[event.step].pass],
                                                 event.detail.isEmpty() ? what : what + ", " + event.detail});
        auto* line = new QTreeWidgetItem(item, {event.text});
        line->setFirstColumnSpanned(true);
        line->setFont(0, theme::codeFont());
        line->setForeground(0, theme::colors().faint);
        item->setExpanded(true);
        const QString tip = theme::plainToolTip(describeStep(trace.timeline(), event.step) + u'\n' +
                                                event.text + u'\n' + what + u' ' + event.detail);
        line->setToolTip(0, tip);
        for (const Column column : {StepColumn, PassColumn, EventColumn})
            item->setToolTip(column, tip);
    }
}

void HistoryPane::jumpTo(int row) {
    if (row < 0 || row >= std::ssize(events_))
        return;
    const history::Event event = events_[row];
    session().select({.step = event.step, .function = event.spot.function});
    session().pointAt({.function = event.spot.function,
                       .side = event.kind == history::Event::Kind::Removed ? Before : After,
                       .line = event.spot.line});
}

} // namespace irscope

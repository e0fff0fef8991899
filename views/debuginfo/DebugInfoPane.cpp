#include "views/debuginfo/DebugInfoPane.h"

#include "views/session/Notice.h"
#include "views/theme/Theme.h"

#include <QToolBar>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace irscope {
namespace {

constexpr std::size_t kMaxRows = 5000;

} // namespace

DebugInfoPane::DebugInfoPane(Session& session) : Pane(session), list_(new QTreeWidget) {
    list_->setAccessibleName(tr("Dropped debug info"));
    list_->setHeaderLabels({tr("Loss"), tr("Of"), tr("Function"), tr("Instruction")});
    list_->setRootIsDecorated(false);
    list_->setUniformRowHeights(true);
    list_->setFrameShape(QFrame::NoFrame);
    list_->setColumnWidth(0, fontMetrics().averageCharWidth() * 19);
    list_->setColumnWidth(1, fontMetrics().averageCharWidth() * 22);
    controls().hide();
    column().addWidget(list_, 1);
    setFocusProxy(list_);
    connect(list_, &QTreeWidget::currentItemChanged, this, [this, &session](QTreeWidgetItem* item) {
        if (const int row = list_->indexOfTopLevelItem(item); row >= 0 && row < std::ssize(losses_))
            session.pointAt(losses_[row].pointer);
    });
}

void DebugInfoPane::refresh(const Trace& trace, const Selection& selection) {
    if (std::exchange(shown_, selection) == selection)
        return;
    const StepRange steps = rangeOf(trace.timeline(), selection);
    if (hasDebugInfo(trace.timeline(), steps.from) || hasDebugInfo(trace.timeline(), steps.to)) {
        loading_.start(
            [=](const std::stop_token& stop) {
                return debugLosses(trace, subjectsOf(trace.timeline(), selection), stop);
            },
            [this](Result<std::vector<DebugLoss>> losses) {
                present(losses.value_or(std::vector<DebugLoss>()));
                if (!losses)
                    notice().warn(losses.error());
            });
        return;
    }
    loading_.cancel();
    present({});
    notice().inform(trace.job().options.debugify ||
                            hasDebugInfo(trace.timeline(), trace.timeline().lastRecordedStep())
                        ? tr("The module has no debug info at this step. Select a step at which it has some, "
                             "to see what that loses.")
                        : tr("%1 was compiled without debug info, so its steps have none to lose. With debug "
                             "info, this lists the locations and variables that each step drops.")
                              .arg(trace.job().input.fileName()));
    JobOptions options = trace.job().options;
    if (!std::exchange(options.debugify, true) && !trace.job().input.isSpirv())
        notice().addButton(tr("Run again with debug info"), [this, options] {
            if (askForConsent(this, session()))
                session().rerun(options);
        });
}

void DebugInfoPane::present(std::vector<DebugLoss> losses) {
    losses_.clear();
    list_->clear();
    losses_ = std::move(losses);
    notice().inform(
        losses_.empty() ? tr("This step dropped no location and no variable.")
        : losses_.size() > kMaxRows
            ? tr("The first %L1 of %L2. Pick a function to see fewer.").arg(kMaxRows).arg(losses_.size())
            : QString());
    losses_.resize(std::min(losses_.size(), kMaxRows));
    for (const DebugLoss& loss : losses_) {
        const QString& function = loss.pointer.function;
        auto* item = new QTreeWidgetItem(list_, {toString(loss.kind), loss.what,
                                                 session().functions()->nameOf(function), loss.instruction});
        item->setToolTip(2, theme::plainToolTip(fullNameOf(function)));
    }
}

} // namespace irscope

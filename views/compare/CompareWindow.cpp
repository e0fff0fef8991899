#include "views/compare/CompareWindow.h"

#include "views/compare/KernelsPage.h"
#include "views/compare/PipelinesPage.h"

#include <QComboBox>
#include <QLabel>
#include <QTabWidget>
#include <QVBoxLayout>

namespace irscope {

CompareWindow::CompareWindow(QWidget* parent, Session& session)
    : QDialog(parent, Qt::Window), runs_(session.runs()), pickers_{new QComboBox, new QComboBox},
      pipelines_(new PipelinesPage), kernels_(new KernelsPage) {
    setWindowTitle(tr("Compare runs"));
    setAttribute(Qt::WA_DeleteOnClose);
    auto* row = new QHBoxLayout;
    const int shown = std::max(session.currentRun(), 1);
    for (const Side side : {Before, After}) {
        auto* label = new QLabel(side == Before ? tr("&First run") : tr("&Second run"));
        label->setBuddy(pickers_[side]);
        pickers_[side]->setAccessibleName(label->text().remove(u'&'));
        pickers_[side]->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        for (const OpenRun& run : runs_)
            pickers_[side]->addItem(run.title());
        pickers_[side]->setCurrentIndex(
            std::min(side == Before ? shown - 1 : shown, pickers_[side]->count() - 1));
        connect(pickers_[side], &QComboBox::currentIndexChanged, this, &CompareWindow::compare);
        row->addWidget(label);
        row->addWidget(pickers_[side], 1);
    }
    auto* tabs = new QTabWidget;
    tabs->addTab(pipelines_, tr("&Pipelines"));
    tabs->addTab(kernels_, tr("&Assembly"));
    // The compilers of two vendors have no pass in common.
    const auto vendorOf = [this](Side side) {
        return runs_[pickers_[side]->currentIndex()].trace.job().plan.target.vendor;
    };
    if (vendorOf(Before) != vendorOf(After))
        tabs->setCurrentWidget(kernels_);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(row);
    layout->addWidget(tabs, 1);
    resize(parent->size() * 0.86);

    connect(pipelines_, &PipelinesPage::stepChosen, this,
            [&session](const Trace& trace, const Selection& selection) {
                for (int index = 0; index < std::ssize(session.runs()); ++index) {
                    if (session.runs()[index].trace.isSameRun(trace)) {
                        session.showRun(index);
                        session.select(selection);
                    }
                }
            });
    compare();
}

void CompareWindow::compare() {
    const Trace first = runs_[pickers_[Before]->currentIndex()].trace.asRecorded();
    const Trace second = runs_[pickers_[After]->currentIndex()].trace.asRecorded();
    pipelines_->setRuns(first, second);
    kernels_->setRuns(first, second);
}

} // namespace irscope

#include "views/compare/KernelsPage.h"

#include "views/diff/DiffView.h"
#include "views/session/Notice.h"
#include "views/theme/Theme.h"

#include <QCheckBox>
#include <QHeaderView>
#include <QSplitter>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace irscope {

using comparison::KernelPair;

KernelsPage::KernelsPage()
    : renames_(new QCheckBox(tr("&Rename registers and labels away"))), notice_(new Notice),
      table_(new QTreeWidget), diff_(new DiffView(tr("First run's assembly"), tr("Second run's assembly"))) {
    table_->setAccessibleName(tr("Kernels"));
    QStringList titles{tr("Kernel")};
    for (const KernelPair::Figure& figure : KernelPair().figures())
        titles << figure.title;
    table_->setHeaderLabels(titles << tr("Lines that differ"));
    table_->setRootIsDecorated(false);
    table_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    diff_->setCaptions(tr("First run"), tr("Second run"));
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->addWidget(table_);
    splitter->addWidget(diff_);
    splitter->setSizes({2200, 7800});
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(renames_);
    layout->addWidget(notice_);
    layout->addWidget(splitter, 1);

    connect(renames_, &QCheckBox::toggled, this, &KernelsPage::load);
    connect(table_, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* item) {
        const int row = table_->indexOfTopLevelItem(item);
        diff_->show(row < 0 ? std::vector<Section>() : std::vector{kernels_[row].section}, /*titles=*/false);
    });
}

void KernelsPage::setRuns(const Trace& first, const Trace& second) {
    runs_ = {first, second};
    // Two vendors have no line in common, so one column would show all of the one and then all of the other.
    const bool isOneVendor = first.job().plan.target.vendor == second.job().plan.target.vendor;
    diff_->setOptions({.unified = isOneVendor ? std::nullopt : std::optional(false)});
    load();
}

void KernelsPage::load() {
    notice_->inform(tr("Comparing…"));
    loading_.start(
        [runs = runs_, renames = renames_->isChecked()](const std::stop_token& stop) {
            return comparison::compareKernels(runs[Before], runs[After], renames, /*runsTools=*/true, stop);
        },
        [this](const Result<std::vector<KernelPair>>& kernels) {
            list(kernels.value_or(std::vector<KernelPair>()));
            if (!kernels)
                notice_->warn(kernels.error());
        });
}

void KernelsPage::list(std::vector<KernelPair> kernels) {
    const int current = table_->indexOfTopLevelItem(table_->currentItem());
    table_->clear();
    kernels_ = std::move(kernels);
    QStringList symbols;
    for (const KernelPair& pair : kernels_)
        symbols << pair.kernel;
    const ShortNames names(symbols);
    for (const KernelPair& pair : kernels_) {
        QStringList cells{names(pair.kernel)};
        for (const KernelPair::Figure& figure : pair.figures())
            cells << figure.toString();
        const Diff& diff = pair.section.diff;
        cells << (diff.empty()
                      ? tr("none")
                      : QString("−%1 +%2").arg(diff.countChanged(Before)).arg(diff.countChanged(After)));
        (new QTreeWidgetItem(table_, cells))->setToolTip(0, theme::plainToolTip(fullNameOf(pair.kernel)));
    }
    const auto differing =
        std::ranges::find_if(kernels_, [](const KernelPair& pair) { return !pair.section.diff.empty(); });
    notice_->inform(kernels_.empty()              ? tr("Neither run has assembly.")
                    : differing == kernels_.end() ? tr("The assembly is the same.")
                                                  : QString());
    const auto first = static_cast<int>(differing == kernels_.end() ? 0 : differing - kernels_.begin());
    table_->setCurrentItem(
        table_->topLevelItem(current >= 0 && current < std::ssize(kernels_) ? current : first));
}

} // namespace irscope

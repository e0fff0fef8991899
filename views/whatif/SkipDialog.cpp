#include "views/whatif/SkipDialog.h"

#include "core/engines/Registry.h"
#include "views/session/Notice.h"
#include "views/theme/Theme.h"

#include <QCheckBox>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QLineEdit>
#include <QPushButton>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace irscope {
namespace {

enum Column : std::uint8_t { Name, Stage, Changes, Obstacle };

} // namespace

SkipDialog::SkipDialog(QWidget* parent, Session& session, const Trace& trace, const Permit& permit)
    : QDialog(parent), filter_(new QLineEdit), changedOnly_(new QCheckBox(tr("&Changed only"))),
      passes_(new QTreeWidget), notice_(new Notice) {
    setWindowTitle(tr("Run without passes"));
    setAttribute(Qt::WA_DeleteOnClose);
    setModal(true);
    filter_->setPlaceholderText(tr("Filter"));
    filter_->setAccessibleName(tr("Filter passes to skip"));
    changedOnly_->setChecked(true);
    passes_->setAccessibleName(tr("Passes to run"));
    passes_->setHeaderLabels({tr("Pass"), tr("Stage"), tr("Changes"), tr("Why it cannot be skipped")});
    passes_->setRootIsDecorated(false);
    passes_->setUniformRowHeights(true);
    passes_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    QPushButton* run = buttons->button(QDialogButtonBox::Ok);
    run->setText(tr("Run"));
    run->setEnabled(false);

    auto* row = new QHBoxLayout;
    row->addWidget(filter_);
    row->addWidget(changedOnly_);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(notice_);
    layout->addLayout(row);
    layout->addWidget(passes_, 1);
    layout->addWidget(buttons);
    resize(fontMetrics().averageCharWidth() * 120, fontMetrics().height() * 36);

    connect(filter_, &QLineEdit::textChanged, this, &SkipDialog::filter);
    connect(changedOnly_, &QCheckBox::toggled, this, &SkipDialog::filter);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this,
            [this, &session, options = trace.job().options]() mutable {
                options.skips = unticked();
                options.ignoresRunLines = true;
                session.rerun(options);
                accept();
            });

    notice_->inform(tr("Asking the compiler which passes it requires…"));
    const QString selected =
        passReferences(trace.timeline())[trace.timeline().steps()[session.selection().step].pass];
    probing_.start(
        [trace, permit](const std::stop_token& stop) {
            return pipelineOf(trace, {.permit = permit, .stop = stop});
        },
        [=, this](const Result<std::vector<PipelineEntry>>& entries) {
            if (!entries) {
                notice_->warn(entries.error());
                return;
            }
            notice_->inform(tr("The new run leaves out what is unticked, and opens beside this one.") +
                            (capabilitiesOf(trace.job()).skipsAnyPass
                                 ? tr(" IGC lets any pass be left out, but may fail without it.")
                                 : QString()));
            list(*entries, selected);
            run->setEnabled(true);
        });
}

void SkipDialog::list(const std::vector<PipelineEntry>& entries, const QString& selected) {
    for (const PipelineEntry& entry : entries) {
        auto* item = new QTreeWidgetItem(
            passes_, {entry.label, entry.stage, QString::number(entry.changes), entry.obstacle});
        const bool runs = !entry.obstacle.isEmpty() || (!entry.skipped && entry.label != selected);
        item->setCheckState(Name, runs ? Qt::Checked : Qt::Unchecked);
        if (!entry.obstacle.isEmpty()) {
            item->setFlags(item->flags() & ~Qt::ItemIsUserCheckable);
            item->setForeground(Name, theme::colors().faint);
        }
        if (entry.label == selected)
            passes_->setCurrentItem(item);
    }
    filter();
    passes_->scrollToItem(passes_->currentItem(), QAbstractItemView::PositionAtCenter);
    passes_->setFocus();
}

void SkipDialog::filter() {
    for (QTreeWidgetItemIterator item(passes_); *item != nullptr; ++item) {
        const bool isIdle = (*item)->text(Changes) == "0" && (*item)->checkState(Name) == Qt::Checked;
        (*item)->setHidden(!(*item)->text(Name).contains(filter_->text(), Qt::CaseInsensitive) ||
                           (isIdle && changedOnly_->isChecked()));
    }
}

QStringList SkipDialog::unticked() const {
    QStringList labels;
    for (QTreeWidgetItemIterator item(passes_, QTreeWidgetItemIterator::NotChecked); *item != nullptr; ++item)
        labels << (*item)->text(Name);
    return labels;
}

} // namespace irscope

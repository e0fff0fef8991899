#include "views/compare/PipelinesPage.h"

#include "core/analysis/Functions.h"
#include "views/diff/DiffView.h"
#include "views/session/Notice.h"
#include "views/theme/Theme.h"

#include <QCheckBox>
#include <QComboBox>
#include <QHeaderView>
#include <QSplitter>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace irscope {

using comparison::Alignment;
using comparison::FirstDifference;

PipelinesPage::PipelinesPage()
    : functions_(new QComboBox), changedOnly_(new QCheckBox(tr("&Changed only"))), notice_(new Notice),
      rows_(new QTreeWidget), diff_(new DiffView(tr("First run's IR"), tr("Second run's IR"))) {
    functions_->setAccessibleName(tr("Function to compare"));
    functions_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    changedOnly_->setChecked(true);
    rows_->setAccessibleName(tr("Aligned passes"));
    rows_->setHeaderLabels({tr("Pass"), tr("First"), tr("Second")});
    rows_->setToolTip(tr("The change in instructions in each run. A dash means that a run lacks the pass."));
    rows_->setRootIsDecorated(false);
    rows_->setUniformRowHeights(true);
    rows_->setTextElideMode(Qt::ElideRight);
    rows_->header()->setStretchLastSection(false);
    rows_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    rows_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    rows_->setContextMenuPolicy(Qt::ActionsContextMenu);
    rows_->addAction(tr("Show in the &First Run"), this, [this] { chooseStep(Before); });
    rows_->addAction(tr("Show in the &Second Run"), this, [this] { chooseStep(After); });

    auto* left = new QWidget;
    auto* controls = new QHBoxLayout;
    controls->addWidget(functions_, 1);
    controls->addWidget(changedOnly_);
    auto* column = new QVBoxLayout(left);
    column->setContentsMargins({});
    column->addLayout(controls);
    column->addWidget(rows_);
    auto* splitter = new QSplitter;
    splitter->addWidget(left);
    splitter->addWidget(diff_);
    splitter->setSizes({2700, 7300});
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(notice_);
    layout->addWidget(splitter, 1);

    connect(functions_, &QComboBox::activated, this, &PipelinesPage::listRows);
    connect(changedOnly_, &QCheckBox::toggled, this, &PipelinesPage::listRows);
    connect(rows_, &QTreeWidget::currentItemChanged, this,
            [this](QTreeWidgetItem* item) { showRow(rows_->indexOfTopLevelItem(item)); });
    connect(rows_, &QTreeWidget::itemActivated, this,
            [this](QTreeWidgetItem*, int column) { chooseStep(column == 1 ? Before : After); });
}

void PipelinesPage::setRuns(const Trace& first, const Trace& second) {
    findings_.reset();
    diffing_.cancel();
    rows_->clear();
    functions_->clear();
    diff_->show({}, /*titles=*/false);
    notice_->inform(tr("Comparing…"));
    aligning_.start(
        [=](const std::stop_token& stop) -> Result<std::shared_ptr<const Findings>> {
            Alignment alignment(first, second);
            comparison::FirstDifferences differences =
                TRY(comparison::findFirstDifferences(alignment, {}, stop));
            const Functions functions(second);
            QStringList symbols = functions.sorted(functions.all() + first.timeline().definedFunctions());
            symbols.removeDuplicates();
            return std::make_shared<const Findings>(
                Findings{.alignment = std::move(alignment),
                         .differences = std::move(differences),
                         .functions = symbols,
                         .names = std::make_shared<const ShortNames>(symbols)});
        },
        [this](const Result<std::shared_ptr<const Findings>>& findings) {
            if (!findings) {
                notice_->warn(findings.error());
                return;
            }
            findings_ = *findings;
            functions_->addItem(tr("(whole module)"));
            for (const QString& symbol : findings_->functions) {
                functions_->addItem((*findings_->names)(symbol), symbol);
                functions_->setItemData(functions_->count() - 1, theme::plainToolTip(fullNameOf(symbol)),
                                        Qt::ToolTipRole);
            }
            listRows();
        });
}

QString PipelinesPage::function() const {
    return functions_->currentData().toString();
}

std::optional<FirstDifference> PipelinesPage::firstDifference() const {
    for (const FirstDifference& difference : findings_->differences.all)
        if (function().isEmpty() ||
            (difference.kind == PartKind::MachineFunction && difference.name == function()))
            return difference;
    return std::nullopt;
}

void PipelinesPage::listRows() {
    if (!findings_)
        return;
    const Alignment& alignment = findings_->alignment;
    const std::optional<FirstDifference> difference = firstDifference();
    rows_->clear();
    for (int row = 0; row < std::ssize(alignment.rows()); ++row) {
        const comparison::RowSummary summary = alignment.summaryOf(row, function());
        auto* item =
            new QTreeWidgetItem(rows_, {summary.pass, summary.effects[Before], summary.effects[After]});
        item->setToolTip(0, theme::plainToolTip(summary.pass));
        const bool differsHere = difference && difference->row == row;
        item->setIcon(0, differsHere ? theme::icon("next", &theme::Colors::removed)
                         : summary.effects[Before] != summary.effects[After]
                             ? theme::icon("changed", &theme::Colors::changed)
                             : theme::icon("unchanged", &theme::Colors::faint));
        item->setHidden(changedOnly_->isChecked() && !summary.changed && !differsHere);
    }
    const QString caveat =
        findings_->differences.onlyCode ? u' ' + QString(comparison::kOnlyCodeCaveat) : QString();
    notice_->inform((difference ? describe(alignment, *difference) + u'.' : tr("The runs do not part.")) +
                    caveat);
    if (difference)
        notice_->addButton(tr("Go there"), [this] { goToDifference(); });
    goToDifference();
}

void PipelinesPage::goToDifference() {
    const std::optional<FirstDifference> difference = firstDifference();
    rows_->setCurrentItem(rows_->topLevelItem(difference ? difference->row : 0));
    rows_->scrollToItem(rows_->currentItem(), QAbstractItemView::PositionAtCenter);
}

void PipelinesPage::showRow(int row) {
    if (!findings_ || row < 0)
        return;
    // A pass may run on a function several times, and the difference is at one of those.
    std::optional<FirstDifference> difference = firstDifference();
    if (difference && difference->row != row)
        difference.reset();
    diffing_.start(
        [=, findings = findings_, name = function()](const std::stop_token& stop) {
            const bool onlyCode = findings->differences.onlyCode;
            return difference ? diffOf(findings->alignment, *difference, onlyCode)
                              : diffAtRow(findings->alignment, row, name, onlyCode, stop);
        },
        [this, row](Result<std::vector<Section>> sections) {
            if (!sections) {
                notice_->warn(sections.error());
                return;
            }
            const QString pass = rows_->topLevelItem(row)->text(0);
            const bool agree =
                std::ranges::all_of(*sections, [](const Section& each) { return each.diff.empty(); });
            diff_->setCaptions(
                tr("First run, after %1").arg(pass),
                (agree ? tr("The runs agree after %1") : tr("Second run, after %1")).arg(pass));
            diff_->show(*std::move(sections), /*titles=*/true, findings_->names);
        });
}

void PipelinesPage::chooseStep(Side side) {
    if (const int row = rows_->indexOfTopLevelItem(rows_->currentItem()); findings_ && row >= 0) {
        const Trace& run = findings_->alignment.run(side);
        const std::optional<FirstDifference> difference = firstDifference();
        const int step = difference && difference->row == row
                             ? std::max(difference->steps[side], 0)
                             : findings_->alignment.stepAt(side, row, function());
        const bool hasFunction = run.timeline().findPart(PartKind::Function, function()).has_value();
        Q_EMIT stepChosen(run, {.step = step, .function = hasFunction ? function() : QString()});
    }
}

} // namespace irscope

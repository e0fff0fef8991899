#include "views/pipeline/PipelinePane.h"

#include "core/engines/Registry.h"
#include "views/pipeline/NameDelegate.h"
#include "views/pipeline/PipelineModel.h"
#include "views/pipeline/Plot.h"
#include "views/pressure/KernelFollower.h"
#include "views/session/Debugger.h"
#include "views/session/Notice.h"
#include "views/validate/Validations.h"

#include <QCheckBox>
#include <QHeaderView>
#include <QLineEdit>
#include <QMenu>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QToolBar>
#include <QTreeView>
#include <QVBoxLayout>

namespace irscope {
namespace {

constexpr int kColumnsForTimes = 60;

} // namespace

PipelinePane::PipelinePane(Session& session)
    : Pane(session), model_(new PipelineModel(this)), tree_(new QTreeView), filter_(new QLineEdit),
      changedOnly_(new QCheckBox(tr("Changed only"))),
      instructions_(new Plot(session, tr("Instruction count over the run"), 5)),
      pressure_(new Plot(session, tr("Register pressure over the run"), 4)) {
    filter_->setPlaceholderText(tr("Filter"));
    filter_->setAccessibleName(tr("Filter passes"));
    filter_->setToolTip(tr("Words to find in the names of passes, stages and functions"));
    filter_->setClearButtonEnabled(true);
    changedOnly_->setChecked(true);
    controls().addWidget(filter_);
    controls().addWidget(changedOnly_);
    const auto applyFilter = [this, &session] {
        session.setFilter(filter_->text(), changedOnly_->isChecked());
    };
    connect(filter_, &QLineEdit::textChanged, this, applyFilter);
    connect(filter_, &QLineEdit::returnPressed, tree_, [this] { tree_->setFocus(); });
    connect(changedOnly_, &QCheckBox::toggled, this, applyFilter);
    connect(&session, &Session::overviewChanged, this, &PipelinePane::invalidate);

    setUpTree();
    column().addWidget(tree_, 1);
    column().addWidget(instructions_);
    column().addWidget(pressure_);
    connect(&KernelFollower::of(session), &KernelFollower::changed, this, &PipelinePane::showPlots);
    connect(&Validations::of(session), &Validations::changed, this, &PipelinePane::showChecks);
    connect(&session, &Session::currentFunctionChanged, this, &PipelinePane::showChecks);
    showPlots();
    showChecks();
    setFocusProxy(tree_);
}

void PipelinePane::setUpTree() {
    tree_->setAccessibleName(tr("Pipeline"));
    tree_->setModel(model_);
    tree_->setUniformRowHeights(true);
    tree_->setAllColumnsShowFocus(true);
    tree_->setFrameShape(QFrame::NoFrame);
    tree_->setIndentation(10);
    tree_->setRootIsDecorated(false);
    tree_->setItemDelegate(new NameDelegate(*tree_));
    tree_->setIconSize({10, 10});
    tree_->setTextElideMode(Qt::ElideRight);
    tree_->setContextMenuPolicy(Qt::CustomContextMenu);

    QHeaderView& header = *tree_->header();
    header.setStretchLastSection(false);
    header.setMinimumSectionSize(1);
    header.moveSection(PipelineModel::Margin, 0);
    header.swapSections(header.visualIndex(PipelineModel::Time), header.visualIndex(PipelineModel::Peak));
    header.resizeSection(PipelineModel::Peak, fontMetrics().horizontalAdvance("Regs") + 10);
    header.resizeSection(PipelineModel::Margin, 14);
    header.moveSection(header.visualIndex(PipelineModel::Check), header.visualIndex(PipelineModel::Name));
    header.resizeSection(PipelineModel::Check, fontMetrics().horizontalAdvance(u'≠') + 10);
    header.setSectionResizeMode(PipelineModel::Name, QHeaderView::Stretch);
    header.resizeSection(PipelineModel::Time, fontMetrics().horizontalAdvance("0.99 ms") + 9);

    connect(tree_->selectionModel(), &QItemSelectionModel::currentChanged, this,
            [this](const QModelIndex& index) {
                // For a moment after another run was opened, the tree still shows the last.
                if (following_ || !session().overview())
                    return;
                if (const std::optional<Selection> selection =
                        model_->selectionAt(index, session().selection()))
                    session().select(*selection);
            });
    connect(tree_, &QTreeView::clicked, this, [this](const QModelIndex& index) {
        if (const std::optional<Selection> at = model_->selectionAt(index, {});
            at && index.column() == PipelineModel::Margin)
            session().debugger().toggle(session().debugger().breakpointAt(at->step));
    });
    connect(&session().debugger(), &Debugger::marksChanged, this, [this] {
        model_->setMarks(session().debugger().marks());
        tree_->viewport()->update();
    });
    connect(tree_, &QTreeView::customContextMenuRequested, this, &PipelinePane::showMenu);
}

void PipelinePane::resizeEvent(QResizeEvent* event) {
    Pane::resizeEvent(event);
    fitColumns();
}

/// Names matter more than times, which the tool tip has too. An import has none.
void PipelinePane::fitColumns() {
    int largest = 0;
    for (const Outline::Stage& stage :
         overview_ ? std::span(overview_->outline.stages) : std::span<const Outline::Stage>())
        largest = std::max(largest, std::abs(stage.delta));
    for (const Outline::Row& row :
         overview_ ? std::span(overview_->outline.rows) : std::span<const Outline::Row>())
        largest = std::max(largest, std::abs(row.delta));
    tree_->setColumnWidth(PipelineModel::Delta,
                          fontMetrics().horizontalAdvance("+" + QString::number(std::max(largest, 100))) +
                              10);
    const bool hasTimes = !overview_ || capabilitiesOf(overview_->trace.job()).hasTimes;
    tree_->setColumnHidden(PipelineModel::Time,
                           !hasTimes || width() < fontMetrics().horizontalAdvance(u'x') * kColumnsForTimes);
}

void PipelinePane::showChecks() {
    const Validations& validations = Validations::of(session());
    const std::shared_ptr<const validate::Validation> validation = validations.current();
    tree_->setColumnHidden(PipelineModel::Check, !validation);
    if (model_->setValidation(validation))
        tree_->viewport()->update();
}

void PipelinePane::startFind() {
    filter_->selectAll();
    filter_->setFocus();
}

/// Another run takes the place of the last soon enough, and without a flicker.
void PipelinePane::reset() {
    if (!session().trace())
        showOverview();
}

void PipelinePane::refresh(const Trace& /*trace*/, const Selection& selection) {
    const QScopedValueRollback guard(following_, true);
    if (overview_ != session().overview())
        showOverview();
    model_->setBase(selection.base);
    showChecks();

    const QModelIndex index = model_->indexOf(selection);
    const int scrolled = tree_->verticalScrollBar()->value();
    tree_->setCurrentIndex(index);
    // New steps while recording must not pull the view back to the selection.
    if (std::exchange(revealed_, selection) == selection)
        tree_->verticalScrollBar()->setValue(scrolled);
    else if (std::abs(tree_->verticalScrollBar()->value() - scrolled) > 1)
        tree_->scrollTo(
            index, QAbstractItemView::PositionAtCenter); // after a jump, the neighbours are of interest too
    else
        tree_->scrollTo(index);
}

/// As steps come in, what the user has opened, closed and scrolled to stays.
void PipelinePane::showOverview() {
    const std::shared_ptr<const Session::Overview> next = session().overview();
    const bool grows = overview_ && next && overview_->trace.isSameRun(next->trace) &&
                       overview_->outline.filter == next->outline.filter;
    const auto forEachExpandable = [this](auto visit) {
        for (int stage = 0; stage < model_->rowCount(); ++stage) {
            const QModelIndex parent = model_->index(stage, 0);
            visit(parent, parent.data().toString(), true);
            for (int row = 0; row < model_->rowCount(parent); ++row)
                if (const QModelIndex index = model_->index(row, 0, parent); model_->hasChildren(index))
                    visit(index, index.data().toString().section(" ×", 0, 0), false);
        }
    };
    QSet<QString> toggled;
    if (grows)
        forEachExpandable([&](const QModelIndex& index, const QString& name, bool usually) {
            if (tree_->isExpanded(index) != usually)
                toggled << name;
        });

    const int scrolled = tree_->verticalScrollBar()->value();
    overview_ = next;
    model_->setOverview(next);
    fitColumns();
    showPlots();
    forEachExpandable([&](const QModelIndex& index, const QString& name, bool usually) {
        if (usually != toggled.contains(name))
            tree_->expand(index);
    });
    tree_->doItemsLayout();
    tree_->verticalScrollBar()->setValue(grows ? scrolled : 0);
    if (!grows)
        revealed_.reset();
    notice().inform(next && next->outline.rows.empty() ? tr("No step matches the filter.") : QString());
}

void PipelinePane::showPlots() {
    const KernelFollower& kernel = KernelFollower::of(session());
    const std::shared_ptr<const Peaks>& peaks = kernel.peaks();
    std::vector<Plot::Point> counts;
    std::vector<Plot::Point> registers;
    Plot::Point latest;
    for (const Outline::Row& row :
         overview_ ? std::span(overview_->outline.rows) : std::span<const Outline::Row>()) {
        counts.push_back({.value = row.instructions});
        for (const int step : row.steps)
            if (const Peaks::Point* point = peaks ? peaks->at(step) : nullptr;
                point != nullptr && point->step == step)
                latest = {.value = point->peak, .isEstimate = point->isEstimate};
        if (peaks)
            registers.push_back(latest);
    }
    instructions_->setPoints(overview_, std::move(counts), tr("instructions"));
    pressure_->setPoints(overview_, std::move(registers), peaks ? peaks->registers : QString());
    if (const bool isWanted = kernel.pressureSwitch().isChecked(); pressure_->isHidden() == isWanted) {
        pressure_->setVisible(isWanted);
        column().activate(); // the plot takes room from the list
        tree_->scrollTo(tree_->currentIndex());
    }
    model_->setPeaks(peaks);
    tree_->setColumnHidden(PipelineModel::Peak, !kernel.pressureSwitch().isChecked());
    tree_->viewport()->update();
}

void PipelinePane::showMenu(const QPoint& position) {
    Selection selection = session().selection();
    QMenu menu;
    if (!model_->selectionAt(tree_->indexAt(position), selection))
        return;
    const auto setBase = [&](std::optional<int> base) {
        selection.base = base;
        session().select(selection);
    };
    menu.addAction(tr("Compare Other Steps with This One"), [&] { setBase(selection.step); });
    menu.addAction(tr("Compare with the Input"), [&] { setBase(0); });
    menu.addAction(tr("Compare with the Step Before"), [&] { setBase(std::nullopt); })
        ->setEnabled(selection.base.has_value());
    menu.addSeparator();
    for (const char* name : {"break", "bookmark", "note", "skip", "edit", "debug", "export"})
        if (auto* action = session().parent()->findChild<QAction*>(name))
            menu.addAction(action);
    menu.exec(tree_->viewport()->mapToGlobal(position));
}

} // namespace irscope

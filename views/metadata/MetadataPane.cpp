#include "views/metadata/MetadataPane.h"

#include "core/replay/Replay.h"
#include "passes/schema/ImplicitArguments.h"
#include "views/metadata/MetadataModel.h"
#include "views/session/Debugger.h"
#include "views/session/Notice.h"
#include "views/session/OptionsMenu.h"
#include "views/session/Saving.h"
#include "views/text/PlainMessageBox.h"
#include "views/theme/Theme.h"

#include <QComboBox>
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

using metadata::Mark;

/// How many rows are opened unasked, to show changes or what a search has found.
constexpr int kMaxRowsToOpen = 300;

/// Raw nodes can lead on and on, so the search for a change ends at this depth.
constexpr int kMaxDepthToOpen = 12;

/// A longer list of functions is not opened for the current one, since that would slow every step down.
constexpr int kMaxFunctionsToOpen = 100;

/// A narrower pane has no room for the raw values, which the tool tips have too.
constexpr int kWidthForRawColumn = 560;

/// A replay also fetches the module passes that are this many steps away, or fewer.
constexpr int kLookAhead = 500;

/// The view will ask for these at once, and a list may have a row for each of thousands of kernels.
void makeFirstRows(metadata::Tree& tree) {
    for (const auto& root : tree.childrenOf(tree.root()))
        for (const auto& row : tree.childrenOf(*root))
            if (root->row == 0 ||
                (root == tree.childrenOf(tree.root()).back() && row->row < kMaxFunctionsToOpen))
                tree.childrenOf(*row);
}

/// A replay takes as long as the compiler does, so it fetches the module passes nearby as well.
TrueMetadata truthAround(const Timeline& timeline, StepRange steps) {
    std::vector<int> nearby = stepsAroundModulePasses(timeline);
    std::erase_if(nearby,
                  [&](int step) { return step > steps.to + kLookAhead || step < steps.from - kLookAhead; });
    return TrueMetadata({steps.from, steps.to}, std::move(nearby));
}

} // namespace

MetadataPane::MetadataPane(Session& session)
    : Pane(session), model_(new MetadataModel(this)), tree_(new QTreeView), search_(new QLineEdit),
      ids_(new QComboBox) {
    search_->setPlaceholderText(tr("Search"));
    search_->setAccessibleName(tr("Search metadata"));
    search_->setClearButtonEnabled(true);
    ids_->setAccessibleName(tr("Implicit-argument ids"));
    ids_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    ids_->setMinimumContentsLength(7);
    ids_->addItem({});
    for (const schema::IdTable& table : schema::kIdTables)
        ids_->addItem(tr("Ids %1: IGC %2").arg(QString(QChar(table.name)), table.releases));
    ids_->view()->setMinimumWidth(ids_->view()->sizeHintForColumn(0) + 20);

    controls().addWidget(search_);
    changedOnly_ = addSwitch("metadata/changedOnly", tr("Changed only"),
                             tr("Only what the step added, removed or changed"), false);
    hideEmpty_ =
        addSwitch("metadata/hideEmpty", tr("Hide Empty Fields"), tr("Hide empty and zero fields"), true);
    idsAction_ = controls().addWidget(ids_);
    auto* menu = new QMenu;
    controls().removeAction(hideEmpty_);
    menu->addAction(hideEmpty_);
    addOptionsButton(controls(), menu);
    connect(&session, &Session::currentFunctionChanged, this, &MetadataPane::invalidate);
    connect(&session, &Session::traceChanged, this, [this] { next_.drop(); });
    connect(search_, &QLineEdit::textChanged, this, &MetadataPane::invalidate);
    connect(ids_, &QComboBox::currentIndexChanged, this, &MetadataPane::invalidate);
    setUpTree();
    column().addWidget(tree_, 1);
    setFocusProxy(tree_);
}

void MetadataPane::setUpTree() {
    tree_->setAccessibleName(tr("Metadata"));
    tree_->setModel(model_);
    tree_->setUniformRowHeights(true);
    tree_->setFrameShape(QFrame::NoFrame);
    tree_->setIndentation(11);
    tree_->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn); // or it would come and go with each new tree
    tree_->header()->setStretchLastSection(false);
    tree_->header()->setSectionResizeMode(MetadataModel::Value, QHeaderView::Stretch);
    tree_->setMinimumSize(1, 1);
    tree_->setColumnWidth(MetadataModel::Raw, fontMetrics().averageCharWidth() * 10);
    tree_->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(tree_, &QTreeView::customContextMenuRequested, this, &MetadataPane::showMenu);
    for (const auto signal : {&QTreeView::expanded, &QTreeView::collapsed})
        connect(tree_, signal, this, [this](const QModelIndex& index) {
            if (restoring_)
                return;
            expandedByUser_[model_->itemAt(index).path()] = tree_->isExpanded(index);
            invalidate();
        });
}

void MetadataPane::resizeEvent(QResizeEvent* event) {
    Pane::resizeEvent(event);
    const bool isNarrow = width() < kWidthForRawColumn;
    tree_->setColumnHidden(MetadataModel::Raw, isNarrow);
    tree_->setHeaderHidden(isNarrow);
    tree_->setColumnWidth(MetadataModel::Key,
                          std::min(fontMetrics().averageCharWidth() * 46, width() * 58 / 100));
}

void MetadataPane::startFind() {
    search_->selectAll();
    search_->setFocus();
}

void MetadataPane::reset() {
    building_.cancel();
    memo_ = std::make_shared<metadata::TreeMemo>();
    shown_.reset();
    scrolledFor_.reset();
    scrolledTo_.clear();
    model_->setTree(nullptr);
}

void MetadataPane::refresh(const Trace& trace, const Selection& selection) {
    const StepRange steps = rangeOf(trace.timeline(), selection);
    const metadata::TreeOptions options{
        .changedOnly = changedOnly_->isChecked(),
        .hideEmpty = hideEmpty_->isChecked(),
        .search = search_->text(),
        .idTable = ids_->currentIndex() > 0
                       ? std::optional(schema::kIdTables.at(ids_->currentIndex() - 1).name)
                       : std::nullopt,
        .defersIgcMetadata = !expandedByUser_.value("!IGCMetadata"),
        .marksMoves = true,
        .functions = session().functions()};
    // Only kernels have much metadata, so for any other function it is its kernel's that is of interest.
    focus_ = session()
                 .functions()
                 ->kernelsHolding(session().currentFunction())
                 .value(0, session().currentFunction());
    const std::tuple wanted(steps, focus_, options,
                            session().permit().has_value() && !session().isRecording());
    if (std::exchange(shown_, wanted) == wanted)
        return;
    building_.start(next_.claim({steps, options}, workFor(trace, steps, options)),
                    [=, this](const Result<std::shared_ptr<metadata::Tree>>& tree) {
                        if (tree)
                            present(trace, steps, *tree);
                        else
                            notice().warn(tree.error());
                        if (const std::optional<Selection> next = session().likelyNextIn(trace)) {
                            const StepRange nextSteps = rangeOf(trace.timeline(), *next);
                            next_.start({nextSteps, options}, workFor(trace, nextSteps, options));
                        }
                    });
}

MetadataPane::NextTree::Work MetadataPane::workFor(const Trace& trace, StepRange steps,
                                                   const metadata::TreeOptions& options) const {
    return [=, memo = memo_](const std::stop_token&) {
        auto tree = metadata::Tree::build(trace, steps.from, steps.to, options, memo.get());
        if (tree)
            makeFirstRows(**tree);
        return tree;
    };
}

void MetadataPane::present(const Trace& trace, StepRange steps, const std::shared_ptr<metadata::Tree>& tree) {
    const QScopedValueRollback guard(restoring_, true);
    const int scrolled = tree_->verticalScrollBar()->value();
    model_->setTree(tree, session().functions());
    int budget = kMaxRowsToOpen;
    expand({}, budget);
    tree_->doItemsLayout();
    tree_->verticalScrollBar()->setValue(scrolled);

    const std::optional<metadata::IdChoice>& ids = tree->ids();
    idsAction_->setVisible(ids.has_value());
    if (ids && ids_->currentIndex() == 0)
        ids_->setItemText(0, ids->reason == "assumed" ? tr("%1, assumed").arg(ids->table)
                                                      : tr("Ids: %1").arg(ids->table));
    ids_->setToolTip(ids ? tr("Implicit-argument ids: %1").arg(ids->describe()) : QString());

    const QString caveat = toSentences({.cause = tree->caveat()});
    if (tree->caveat().isEmpty())
        notice().inform(summary(trace, steps));
    else if (session().isRecording() || facts().require(truthAround(trace.timeline(), steps), caveat))
        notice().inform(caveat);
    layout()->activate(); // the notice takes room that scrolling must know of
    scrollToNews(steps);
}

QString MetadataPane::summary(const Trace& trace, StepRange steps) const {
    if (!search_->text().isEmpty())
        return model_->rowCount() == 0 ? tr("The search finds nothing at this step.") : QString();
    if (const Format format = trace.job().input.format; format == Format::Mlir || format == Format::Listing)
        return tr("Only LLVM IR and shaders have metadata.");
    if (model_->rowCount() == 0 && trace.timeline().passOf(steps.to).unitKind == UnitKind::None &&
        trace.timeline().passOf(steps.to).stageKind == StageKind::Input)
        return tr("The input is not LLVM IR yet. Select a later step to see its metadata.");
    if (model_->rowCount() == 0 && !changedOnly_->isChecked())
        return tr("The module has no metadata at this step. Named metadata and the attachments of functions "
                  "would be listed here.");
    QStringList changed;
    for (int row = 0; row < model_->rowCount(); ++row)
        if (const metadata::Item& item = model_->itemAt(model_->index(row, 0)); item.isNews())
            changed << item.key();
    if (steps.to == 0)
        return tr("This is the input's metadata.");
    return changed.empty() ? tr("This step changed no metadata in this tree.")
           : changed.size() > 2
               ? tr("This step changed %1 and %2 more.").arg(changed.front()).arg(changed.size() - 1)
               : tr("This step changed %1.").arg(changed.join(tr(" and ")));
}

/// A new step opens at its first change. If it has none, a new function opens at its entry.
void MetadataPane::scrollToNews(StepRange steps) {
    const bool isOtherStep = std::exchange(scrolledFor_, steps) != steps;
    QModelIndex target = isOtherStep || !tree_->hasFocus() ? firstChange() : QModelIndex();
    const bool showsChange = target.isValid();
    if (!showsChange && search_->text().isEmpty())
        target = rowOfFocus();
    if (!target.isValid())
        return;
    const bool isNew = std::exchange(scrolledTo_, showsChange ? QString() : focus_) != focus_;
    for (QModelIndex row = target; row.isValid(); row = row.parent())
        if (expandedByUser_.value(model_->itemAt(row).path(), true) ||
            (showsChange && isOtherStep && row != target))
            tree_->expand(row);
    if (!showsChange && !isNew)
        return;
    // The rows above it say what it is a part of, so they are shown too as far as there is room.
    tree_->scrollTo(showsChange && target.parent().isValid() ? target.parent() : target,
                    QAbstractItemView::PositionAtTop);
    tree_->scrollTo(target);
}

/// In the first list, which is about kernels, or else among the attachments of functions.
QModelIndex MetadataPane::rowOfFocus() const {
    for (const int root : {0, model_->rowCount() - 1}) {
        const QModelIndex list = model_->index(root, 0);
        const int rows = list.isValid() ? model_->rowCount(list) : 0;
        for (int row = 0; row < rows && (root == 0 || rows <= kMaxFunctionsToOpen); ++row)
            if (const QModelIndex index = model_->index(row, 0, list);
                model_->itemAt(index).key() == u'@' + focus_)
                return index;
    }
    return {};
}

void MetadataPane::onFactFetched() {
    next_.drop();
    shown_.reset();
}

void MetadataPane::expand(const QModelIndex& parent, int& budget) {
    for (int row = 0; row < model_->rowCount(parent); ++row) {
        const QModelIndex index = model_->index(row, 0, parent);
        const metadata::Item& item = model_->itemAt(index);
        const bool leadsToMatch = !search_->text().isEmpty() && !item.matches;
        // Raw nodes lead on without end, so only the first of them is opened.
        const bool isNews = (item.mark == Mark::ChangedInside || item.hasMoves ||
                             (item.mark == Mark::Added && item.value().isEmpty())) &&
                            (item.parent->parent == nullptr || !item.parent->rawNode());
        const bool isFirstRoot = row == 0 && !parent.isValid();
        const bool isFocus = item.key() == u'@' + focus_;
        if (!leadsToMatch &&
            !expandedByUser_.value(item.path(), (isNews || isFirstRoot || isFocus) && budget > 0))
            continue;
        budget -= model_->rowCount(index);
        tree_->expand(index);
        if (!leadsToMatch || budget > 0)
            expand(index, budget);
    }
}

/// Where several functions have changes, the current one's comes first.
QModelIndex MetadataPane::firstChange() const {
    QModelIndex change;
    for (int depth = 0; depth < kMaxDepthToOpen; ++depth) {
        QModelIndex inner;
        for (int row = 0; row < model_->rowCount(change); ++row) {
            const QModelIndex index = model_->index(row, 0, change);
            if (const metadata::Item& item = model_->itemAt(index);
                item.isNews() && (!inner.isValid() || item.key() == u'@' + focus_))
                inner = index;
        }
        if (!inner.isValid())
            break;
        change = inner;
        if (const metadata::Item& item = model_->itemAt(change);
            item.movedFrom >= 0 || (item.mark != Mark::ChangedInside && !item.hasMoves))
            break;
    }
    return change;
}

void MetadataPane::showMenu(const QPoint& position) {
    const QModelIndex index = tree_->indexAt(position);
    if (!index.isValid())
        return;
    // Copies, since the tree may be replaced while the menu is open.
    const metadata::Item& item = model_->itemAt(index);
    QMenu menu;
    for (const auto& [title, text] : {std::pair(tr("Copy &Path"), item.path()),
                                      {tr("Copy &Value"), item.value()},
                                      {tr("Copy &Raw Node"), item.definition()}})
        menu.addAction(title, [this, copy = text] { copyToClipboard(this, copy); })
            ->setEnabled(!text.isEmpty());
    menu.addAction(tr("&Show Raw Node…"),
                   [this, node = item.definition()] {
                       PlainMessageBox box(QMessageBox::NoIcon, tr("Raw Node"), node.left(4000),
                                           QMessageBox::Close, this);
                       box.setFont(theme::codeFont());
                       box.exec();
                   })
        ->setEnabled(!item.definition().isEmpty());
    menu.addAction(tr("&Break When This Changes"), [this, path = item.path()] {
        session().debugger().toggle({.kind = Breakpoint::Kind::Metadata, .argument = path});
    });
    menu.exec(tree_->viewport()->mapToGlobal(position));
}

} // namespace irscope

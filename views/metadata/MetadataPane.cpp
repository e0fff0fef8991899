#include "views/metadata/MetadataPane.h"

#include "core/engine/Replay.h"
#include "passes/schema/ImplicitArguments.h"
#include "views/metadata/MetadataModel.h"
#include "views/session/Debugger.h"
#include "views/session/Notice.h"
#include "views/session/Saving.h"
#include "views/theme/Theme.h"

#include <QComboBox>
#include <QHeaderView>
#include <QLineEdit>
#include <QMenu>
#include <QMessageBox>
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

/// A replay also fetches the module passes that are this many steps away, or fewer.
constexpr int kLookAhead = 500;

/// The view will ask for these at once, and a list may have a row for each of thousands of kernels.
void makeFirstRows(metadata::Tree& tree) {
    for (const auto& root : tree.childrenOf(tree.root()))
        for (const auto& row : tree.childrenOf(*root))
            if (root->row == 0)
                tree.childrenOf(*row);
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
    ids_->setMinimumContentsLength(10);
    ids_->addItem({});
    for (const schema::IdTable& table : schema::kIdTables)
        ids_->addItem(tr("Ids %1: IGC %2").arg(QString(QChar(table.name)), table.releases));
    ids_->view()->setMinimumWidth(ids_->view()->sizeHintForColumn(0) + 20);

    controls().addWidget(search_);
    changedOnly_ = addSwitch("metadata/changedOnly", tr("Changed only"),
                             tr("Only what the step added, removed or changed"), false);
    hideEmpty_ = addSwitch("metadata/hideEmpty", tr("Hide empty"), tr("Hide empty and zero fields"), true);
    idsAction_ = controls().addWidget(ids_);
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
    tree_->header()->setStretchLastSection(false);
    tree_->header()->setSectionResizeMode(MetadataModel::Value, QHeaderView::Stretch);
    tree_->setColumnWidth(MetadataModel::Key, fontMetrics().averageCharWidth() * 42);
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

void MetadataPane::startFind() {
    search_->selectAll();
    search_->setFocus();
}

void MetadataPane::reset() {
    replay_.cancel();
    building_.cancel();
    replaying_ = false;
    failures_.clear();
    memo_ = std::make_shared<metadata::TreeMemo>();
    shown_.reset();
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
        .defersIgcMetadata = !expandedByUser_.value("!IGCMetadata")};
    focus_ = selection.function;
    const std::tuple wanted(steps, focus_, options, session().mayReplay() && !session().isRecording());
    if (std::exchange(shown_, wanted) == wanted)
        return;
    building_.start(
        [=, memo = memo_](const std::stop_token&) {
            auto tree = metadata::Tree::build(trace, steps.from, steps.to, options, memo.get());
            if (tree)
                makeFirstRows(**tree);
            return tree;
        },
        [=, this](const Result<std::shared_ptr<metadata::Tree>>& tree) {
            if (tree)
                present(trace, steps, *tree);
            else
                notice().warn(tree.error());
        });
}

void MetadataPane::present(const Trace& trace, StepRange steps, const std::shared_ptr<metadata::Tree>& tree) {
    const QScopedValueRollback guard(restoring_, true);
    const int scrolled = tree_->verticalScrollBar()->value();
    model_->setTree(tree);
    int budget = kMaxRowsToOpen;
    expand({}, budget);
    tree_->doItemsLayout();
    tree_->verticalScrollBar()->setValue(scrolled);
    const QModelIndexList ofFocus = model_->match(model_->index(0, 0, model_->index(0, 0)), Qt::DisplayRole,
                                                  u'@' + focus_, 1, Qt::MatchExactly);
    const bool isOtherStep = std::exchange(scrolledFor_, steps) != steps;
    if (const QModelIndex change = firstChange({}); change.isValid() && (isOtherStep || !tree_->hasFocus()))
        tree_->scrollTo(change, QAbstractItemView::PositionAtCenter);
    else if (!ofFocus.empty() && std::exchange(scrolledTo_, focus_) != focus_)
        tree_->scrollTo(ofFocus.front(), QAbstractItemView::PositionAtTop);

    const std::optional<metadata::IdChoice>& ids = tree->ids();
    idsAction_->setVisible(ids.has_value());
    if (ids && ids_->currentIndex() == 0)
        ids_->setItemText(0, ids->reason == "assumed" ? tr("%1, assumed").arg(ids->table)
                                                      : tr("Ids: %1").arg(ids->table));
    ids_->setToolTip(ids ? tr("Implicit-argument ids: %1").arg(ids->describe()) : QString());

    const QString caveat = toSentences({.cause = tree->caveat()});
    const QString absence = !search_->text().isEmpty()  ? tr("The search finds nothing at this step.")
                            : changedOnly_->isChecked() ? tr("This step changed no metadata.")
                                                        : tr("There is no metadata at this step.");
    if (const auto failure = failures_.find(steps); failure != failures_.end()) {
        notice().warn(caveat + u' ' + toSentences(failure->second));
    } else if (stepsLackingMetadata(trace, {steps.from, steps.to}).value_or(std::vector<int>()).empty()) {
        notice().inform(!tree->caveat().isEmpty() ? caveat : model_->rowCount() == 0 ? absence : QString());
    } else if (!session().mayReplay()) {
        offerReplay(caveat);
    } else {
        notice().inform(session().isRecording() ? caveat : tr("%1 Fetching the true state…").arg(caveat));
        fetchTruth(trace, steps);
    }
}

/// A replay takes as long as the compiler does. Starting it anew at each step would never let one finish, so
/// the one that runs is left to end, and it fetches the module passes nearby as well.
void MetadataPane::fetchTruth(const Trace& trace, StepRange steps) {
    if (session().isRecording() || std::exchange(replaying_, true))
        return;
    replay_.start(
        [=](const std::stop_token& stop) {
            std::vector<int> wanted = stepsAroundModulePasses(trace.timeline());
            std::erase_if(wanted, [&](int step) {
                return step > steps.to + kLookAhead || step < steps.from - kLookAhead;
            });
            wanted.insert(wanted.end(), {steps.from, steps.to});
            return fetchTrueMetadata(trace, wanted, {.trusted = true, .stop = stop});
        },
        [=, this](const Result<>& fetched) {
            replaying_ = false;
            if (!fetched)
                failures_[steps] = fetched.error();
            shown_.reset();
            invalidate();
        });
}

void MetadataPane::expand(const QModelIndex& parent, int& budget) {
    for (int row = 0; row < model_->rowCount(parent); ++row) {
        const QModelIndex index = model_->index(row, 0, parent);
        const metadata::Item& item = model_->itemAt(index);
        const bool leadsToMatch = !search_->text().isEmpty() && !item.matches;
        // Raw nodes lead on without end, so only the first of them is opened.
        const bool isNews =
            (item.mark == Mark::ChangedInside || (item.mark == Mark::Added && item.value().isEmpty())) &&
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

QModelIndex MetadataPane::firstChange(const QModelIndex& parent) const {
    for (int row = 0; row < model_->rowCount(parent); ++row) {
        const QModelIndex index = model_->index(row, 0, parent);
        const Mark mark = model_->itemAt(index).mark;
        if (mark == Mark::Same)
            continue;
        const QModelIndex inner =
            mark == Mark::ChangedInside && tree_->isExpanded(index) ? firstChange(index) : QModelIndex();
        return inner.isValid() ? inner : index;
    }
    return {};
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
                       QMessageBox box(QMessageBox::NoIcon, tr("Raw Node"), node.left(4000),
                                       QMessageBox::Close, this);
                       box.setTextFormat(Qt::PlainText);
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

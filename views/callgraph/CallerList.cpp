#include "views/callgraph/CallerList.h"

#include "core/ir/names/ShortNames.h"
#include "views/theme/Theme.h"

namespace irscope {
namespace {

constexpr int kMaxRowsToOpen = 100;
constexpr std::size_t kMaxOddFunctions = 300;
constexpr int kFunctionRole = Qt::UserRole;
constexpr int kCallsRole = Qt::UserRole + 1;
constexpr int kPlaceRole = Qt::UserRole + 2;

} // namespace

CallerList::CallerList() {
    setAccessibleName(tr("Entries"));
    setFrameShape(QFrame::NoFrame);
    setColumnCount(2);
    setHeaderHidden(true);
    setUniformRowHeights(true);
    setIndentation(12);
    setExpandsOnDoubleClick(false);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setMinimumSize(1, 1);
    connect(this, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* item) {
        if (item != nullptr)
            Q_EMIT rowLit(item->data(0, kPlaceRole).toString(), item->data(0, kCallsRole).value<CallSet>());
    });
    connect(this, &QTreeWidget::itemActivated, this, [this](const QTreeWidgetItem* item) {
        if (const QString function = item->data(0, kFunctionRole).toString(); !function.isEmpty())
            Q_EMIT functionChosen(function);
    });
    connect(this, &QTreeWidget::itemExpanded, this, [this] {
        if (rowsToOpen_ == 0)
            fitColumns();
    });
}

void CallerList::setRows(const std::vector<SearchEvent>& search, const std::optional<CallerRow>& callers,
                         const std::vector<CallerRow>& odd) {
    clear();
    rowsToOpen_ = kMaxRowsToOpen;
    QTreeWidgetItem* events = search.empty() ? nullptr : addHeading(tr("The pass's search for entries"));
    for (const SearchEvent& event : search) {
        CallerRow row{.title = event.text};
        for (qsizetype link = 1; link < event.path.size(); ++link)
            row.calls.insert({event.path[link], event.path[link - 1]});
        QTreeWidgetItem* item = add(events, row, {});
        item->setData(0, kPlaceRole, event.path.back());
        item->setFirstColumnSpanned(true);
        events->setExpanded(true);
    }
    if (callers)
        add(invisibleRootItem(), *callers, {});
    if (!odd.empty()) {
        QTreeWidgetItem* others =
            odd.size() == 1 ? invisibleRootItem() : addHeading(tr("⚠ %L1 other functions").arg(odd.size()));
        for (const CallerRow& row : std::span(odd).first(std::min(odd.size(), kMaxOddFunctions)))
            add(others, row, {})->setData(0, kPlaceRole, row.function);
    }
    rowsToOpen_ = 0;
    fitColumns();
}

QTreeWidgetItem* CallerList::addHeading(const QString& title) {
    auto* item = new QTreeWidgetItem(this, {title});
    item->setFirstColumnSpanned(true);
    return item;
}

QTreeWidgetItem* CallerList::add(QTreeWidgetItem* parent, const CallerRow& row, const QString& sign) {
    auto* item = new QTreeWidgetItem(parent, {(row.warns ? "⚠ " : sign) + row.title, row.note});
    item->setData(0, kFunctionRole, row.function);
    item->setData(0, kCallsRole, QVariant::fromValue(row.calls));
    item->setToolTip(0, theme::plainToolTip(row.function.isEmpty() ? row.title : fullNameOf(row.function)));
    item->setToolTip(1, theme::plainToolTip(row.note));
    const bool opens = !row.callers.empty() && rowsToOpen_ > std::ssize(row.callers);
    rowsToOpen_ -= opens ? static_cast<int>(row.callers.size()) : 0;
    for (const CallerRow& caller : row.callers)
        add(item, caller, "← ");
    item->setExpanded(opens);
    return item;
}

int CallerList::heightOfRows() const {
    int height = 0;
    for (const QTreeWidgetItem* item = topLevelItem(0); item != nullptr; item = itemBelow(item))
        height += rowHeight(indexFromItem(item));
    return height;
}

void CallerList::fitColumns() {
    setColumnWidth(0, std::min(sizeHintForColumn(0) + 12, viewport()->width() * 2 / 3));
}

void CallerList::resizeEvent(QResizeEvent* event) {
    QTreeWidget::resizeEvent(event);
    fitColumns();
}

} // namespace irscope

#include "views/table/Table.h"

#include "views/theme/Theme.h"

#include <QHeaderView>
#include <QStyledItemDelegate>

namespace irscope {
namespace {

constexpr int kWidestColumn = 20; ///< in characters

/// Keeps a number or a title apart from the text of the next column.
QString padded(const QString& text) {
    return u' ' + text + u' ';
}

class Padding : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QString displayText(const QVariant& value, const QLocale& /*locale*/) const override {
        return padded(value.toString());
    }
};

class Item : public QTreeWidgetItem {
public:
    Item(Table::Row cells, int index) : index(index), cells_(std::move(cells)) {}

    QVariant data(int column, int role) const override {
        if (column >= std::ssize(cells_))
            return {};
        const Table::Cell& cell = cells_[column];
        switch (role) {
        case Qt::DisplayRole: return cell.text;
        case Qt::ToolTipRole: return theme::plainToolTip(cell.tip.isEmpty() ? cell.text : cell.tip);
        case Qt::TextAlignmentRole:
            return static_cast<int>(Qt::AlignVCenter | (cell.number ? Qt::AlignRight : Qt::AlignLeft));
        case Qt::FontRole: return cell.isCode ? theme::codeFont() : QVariant();
        case Qt::ForegroundRole: return cell.warns ? theme::colors().changed : QVariant();
        default: return {};
        }
    }

    bool operator<(const QTreeWidgetItem& other) const override {
        const auto keyOf = [column = treeWidget()->sortColumn()](const Item& item) {
            return std::tie(item.cells_.at(column).number, item.cells_.at(column).text);
        };
        return keyOf(*this) < keyOf(static_cast<const Item&>(other));
    }

    int index;

private:
    Table::Row cells_;
};

} // namespace

Table::Table(const QString& name, const QStringList& titles, std::map<int, int> shares, int leastShare)
    : shares_(std::move(shares)), leastShare_(leastShare) {
    setAccessibleName(name);
    for (int column = 0; const QString& title : titles)
        headerItem()->setText(column++, padded(title));
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    setAllColumnsShowFocus(true);
    setItemDelegate(new Padding(this));
    setFrameShape(QFrame::NoFrame);
    header()->setStretchLastSection(false);
    header()->setSortIndicator(-1, Qt::DescendingOrder);
    header()->setSectionsClickable(true);
    connect(header(), &QHeaderView::sortIndicatorChanged, this, [this](int column, Qt::SortOrder order) {
        header()->setSortIndicatorShown(true);
        sortItems(column, order);
    });
    const auto announce = [this] {
        if (chosenRow() >= 0)
            Q_EMIT rowChosen(chosenRow());
    };
    connect(this, &QTreeWidget::itemSelectionChanged, this, announce);
    connect(this, &QTreeWidget::itemClicked, this, announce); // the row may have been selected already
}

void Table::setRows(const std::vector<Row>& rows) {
    const QSignalBlocker notTheUsers(this);
    clear();
    QList<QTreeWidgetItem*> items;
    for (const Row& row : rows)
        items << new Item(row, static_cast<int>(items.size()));
    addTopLevelItems(items);
    if (header()->isSortIndicatorShown())
        sortItems(header()->sortIndicatorSection(), header()->sortIndicatorOrder());

    for (int column = 0; column < columnCount(); ++column) {
        const auto filled =
            std::ranges::find_if(rows, [column](const Row& row) { return !row.at(column).text.isEmpty(); });
        setColumnHidden(column, filled == rows.end() && !rows.empty() && column != shares_.begin()->first);
        if (filled != rows.end())
            headerItem()->setTextAlignment(
                column, Qt::AlignVCenter | ((*filled)[column].number ? Qt::AlignRight : Qt::AlignLeft));
        const int title = fontMetrics().horizontalAdvance(headerItem()->text(column)) + 8;
        setColumnWidth(column, std::max(std::min(sizeHintForColumn(column) + 2,
                                                 kWidestColumn * fontMetrics().averageCharWidth()),
                                        title));
    }
    shareRoom();
}

void Table::resizeEvent(QResizeEvent* event) {
    QTreeWidget::resizeEvent(event);
    shareRoom();
}

void Table::shareRoom() {
    int room = viewport()->width();
    int all = 0;
    for (int column = 0; column < columnCount(); ++column) {
        if (!shares_.contains(column))
            room -= columnWidth(column);
        else if (!isColumnHidden(column))
            all += shares_[column];
    }
    for (const auto& [column, share] : shares_)
        setColumnWidth(column, std::max(room * share / std::max(all, 1),
                                        leastShare_ * fontMetrics().averageCharWidth()));
}

int Table::chosenRow() const {
    const QList<QTreeWidgetItem*> selected = selectedItems();
    return selected.empty() ? -1 : static_cast<const Item*>(selected.front())->index;
}

void Table::choose(int row) {
    const QSignalBlocker notTheUsers(this);
    clearSelection();
    for (int shown = 0; shown < topLevelItemCount(); ++shown)
        if (static_cast<const Item*>(topLevelItem(shown))->index == row)
            setCurrentItem(topLevelItem(shown));
}

Table::Cell numberCell(std::optional<qlonglong> number) {
    return number ? Table::Cell{.text = QString("%L1").arg(*number), .number = *number} : Table::Cell();
}

} // namespace irscope

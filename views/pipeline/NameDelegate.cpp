#include "views/pipeline/NameDelegate.h"

#include "views/pipeline/PipelineModel.h"

#include <QTreeView>

namespace irscope {

NameDelegate::NameDelegate(QTreeView& tree) : QStyledItemDelegate(&tree), tree_(tree) {}

void NameDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                         const QModelIndex& index) const {
    QStyleOptionViewItem cell = option;
    if (index.column() == PipelineModel::Name || index.column() == PipelineModel::Delta) {
        const QString delta = index.siblingAtColumn(PipelineModel::Delta).data().toString();
        const int needed = delta.isEmpty() ? 1 : option.fontMetrics.horizontalAdvance(delta) + 8;
        const int spare = std::max(tree_.columnWidth(PipelineModel::Delta) - needed, 0);
        cell.rect.adjust(index.column() == PipelineModel::Delta ? spare : 0, 0,
                         index.column() == PipelineModel::Name ? spare : 0, 0);
    }
    QStyledItemDelegate::paint(painter, cell, index);
}

} // namespace irscope

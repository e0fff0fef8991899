// Paints the pipeline's rows so that a pass's name gets whatever room the count beside it leaves.
#pragma once

#include <QStyledItemDelegate>

class QTreeView;

namespace irscope {

class NameDelegate : public QStyledItemDelegate {
public:
    explicit NameDelegate(QTreeView& tree);

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;

private:
    QTreeView& tree_;
};

} // namespace irscope

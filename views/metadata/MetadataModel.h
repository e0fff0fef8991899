// A metadata tree for a view. Rows are made as the view asks for them.
#pragma once

#include "core/analysis/metadata/Tree.h"

#include <QAbstractItemModel>

namespace irscope {

class MetadataModel : public QAbstractItemModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t { Key, Value, Raw, ColumnCount };

    using QAbstractItemModel::QAbstractItemModel;

    /// With `functions`, symbols are shown by their short names.
    void setTree(std::shared_ptr<metadata::Tree> tree, std::shared_ptr<const Functions> functions = {});

    /// The tree's root for an invalid index.
    metadata::Item& itemAt(const QModelIndex& index) const;

    QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    QModelIndex parent(const QModelIndex& child) const override;
    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& /*parent*/ = {}) const override { return ColumnCount; }
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    QString textOf(const metadata::Item& item, int column) const;
    QString withShortNames(const QString& text) const;

    std::shared_ptr<metadata::Tree> tree_;
    std::shared_ptr<const Functions> functions_;
};

} // namespace irscope

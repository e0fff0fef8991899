#include "views/metadata/MetadataModel.h"

#include "views/theme/Theme.h"

#include <QRegularExpression>

namespace irscope {
namespace {

using metadata::Item;
using metadata::Mark;

/// Qt lays out the whole of a cell's text, however little of it fits.
constexpr int kMaxCharactersShown = 1000;

QString shortened(const QString& text) {
    return text.size() > kMaxCharactersShown ? text.left(kMaxCharactersShown) + u'…' : text;
}

} // namespace

void MetadataModel::setTree(std::shared_ptr<metadata::Tree> tree,
                            std::shared_ptr<const Functions> functions) {
    beginResetModel();
    functions_ = std::move(functions);
    tree_ = std::move(tree);
    endResetModel();
}

Item& MetadataModel::itemAt(const QModelIndex& index) const {
    return index.isValid() ? *static_cast<Item*>(index.internalPointer()) : tree_->root();
}

QModelIndex MetadataModel::index(int row, int column, const QModelIndex& parent) const {
    return hasIndex(row, column, parent)
               ? createIndex(row, column, tree_->childrenOf(itemAt(parent))[row].get())
               : QModelIndex();
}

QModelIndex MetadataModel::parent(const QModelIndex& child) const {
    const Item* above = child.isValid() ? itemAt(child).parent : nullptr;
    return above != nullptr && above->parent != nullptr ? createIndex(above->row, 0, above) : QModelIndex();
}

int MetadataModel::rowCount(const QModelIndex& parent) const {
    return tree_ && parent.column() <= 0 ? static_cast<int>(tree_->childrenOf(itemAt(parent)).size()) : 0;
}

QString MetadataModel::withShortNames(const QString& text) const {
    if (!functions_ || !text.contains("@_"))
        return text;
    static const QRegularExpression symbol(R"((?<=@)_[\w.$]+)");
    QString result;
    qsizetype copied = 0;
    for (const QRegularExpressionMatch& match : symbol.globalMatch(text)) {
        result += text.sliced(copied, match.capturedStart() - copied) + functions_->nameOf(match.captured());
        copied = match.capturedEnd();
    }
    return result + text.sliced(copied);
}

QString MetadataModel::textOf(const Item& item, int column) const {
    if (column == Key)
        return (item.movedFrom >= 0 ? "↕ " : "") +
               QStringList{"", "+ ", "− ", "~ ", ""}.at(static_cast<int>(item.mark)) + item.key();
    if (column == Raw)
        return item.raw();
    if (item.isCut)
        return tr("(the tree is cut at this depth)");
    if (item.isCycle)
        return tr("↻ %1 (see above)").arg(item.value());
    if (item.key() == "!IGCMetadata" && !tree_->caveat().isEmpty())
        return tr("stale");
    QString value = item.mark == Mark::Changed ? item.oldValue() + " → " + item.value() : item.value();
    if (item.movedFrom < 0)
        return value;
    const QString move = tr("moved from place %1 to %2").arg(item.movedFrom + 1).arg(item.place + 1);
    return value.isEmpty() ? move : value + " (" + move + u')';
}

QVariant MetadataModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const Item& item = itemAt(index);
    const theme::Colors& colors = theme::colors();
    const bool leadsToNews = (item.mark == Mark::ChangedInside || item.hasMoves) && index.column() == Key;
    switch (role) {
    case Qt::DisplayRole: {
        const QString text = shortened(textOf(item, index.column()));
        return index.column() == Raw ? text : withShortNames(text);
    }
    case Qt::ToolTipRole:
        return theme::plainToolTip(shortened(item.path() + u'\n' + textOf(item, Value)).trimmed() + u'\n' +
                                   shortened(item.definition()));
    case Qt::ForegroundRole:
        return index.column() == Raw ? colors.faint : leadsToNews ? colors.changed : colors.text;
    case Qt::FontRole: {
        QFont font;
        font.setBold(leadsToNews);
        return font;
    }
    case Qt::BackgroundRole:
        if (item.matches)
            return colors.match;
        if (item.mark == Mark::Same || item.mark == Mark::ChangedInside)
            return item.movedFrom >= 0 ? colors.heading : QVariant();
        return item.mark == Mark::Added     ? colors.addedLine
               : item.mark == Mark::Removed ? colors.removedLine
                                            : colors.changedLine;
    default: return {};
    }
}

QVariant MetadataModel::headerData(int section, Qt::Orientation orientation, int role) const {
    return orientation == Qt::Horizontal && role == Qt::DisplayRole
               ? QStringList{tr("Key"), tr("Value"), tr("Raw")}.value(section)
               : QVariant();
}

} // namespace irscope

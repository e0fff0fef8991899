// A flat list with columns, whose numbers sort as numbers.
#pragma once

#include <QTreeWidget>

namespace irscope {

class Table : public QTreeWidget {
    Q_OBJECT

public:
    struct Cell {
        QString text;
        std::optional<double> number; ///< it sorts by this, and is aligned to the right
        QString tip;                  ///< in place of the text itself
        bool isCode = false;
        bool warns = false;
    };
    using Row = std::vector<Cell>;

    /// Each column fits its content, up to a limit. Those in `shares` divide up the room that is left, and
    /// get at least `leastShare` characters.
    Table(const QString& name, const QStringList& titles, std::map<int, int> shares, int leastShare = 10);

    /// Until the user sorts them, they stay in this order. Columns without any text are hidden.
    void setRows(const std::vector<Row>& rows);

    /// These two go by the order in which the rows were given; -1 is none.
    int chosenRow() const;
    void choose(int row);

Q_SIGNALS:
    /// By the user.
    void rowChosen(int row);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void shareRoom();

    std::map<int, int> shares_;
    int leastShare_;
};

Table::Cell numberCell(std::optional<qlonglong> number);

} // namespace irscope

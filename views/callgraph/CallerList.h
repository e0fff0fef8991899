// The tree beside the call graph: the chains of callers of one function, and what is odd about the others.
#pragma once

#include "core/analysis/EntrySearch.h"
#include "core/analysis/graph/CallerTree.h"

#include <QTreeWidget>

namespace irscope {

class CallerList : public QTreeWidget {
    Q_OBJECT

public:
    CallerList();

    void setRows(const std::vector<SearchEvent>& search, const std::optional<CallerRow>& callers,
                 const std::vector<CallerRow>& odd);

    /// The height that shows all open rows.
    int heightOfRows() const;

Q_SIGNALS:
    /// `function` is where the row stands in the graph; it is empty for a chain of callers.
    void rowLit(const QString& function, const irscope::CallSet& calls);
    void functionChosen(const QString& function);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    QTreeWidgetItem* add(QTreeWidgetItem* parent, const CallerRow& row, const QString& sign);
    QTreeWidgetItem* addHeading(const QString& title);
    void fitColumns();

    int rowsToOpen_ = 0;
};

} // namespace irscope

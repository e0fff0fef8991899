// What each step did to the instruction that the user picked.
#pragma once

#include "core/history/History.h"
#include "views/session/Pane.h"

class QTreeWidget;

namespace irscope {

class HistoryPane : public Pane {
    Q_OBJECT

public:
    explicit HistoryPane(Session& session);

protected:
    void refresh(const Trace& trace, const Selection& selection) override;

private:
    void list(const Trace& trace);
    void jumpTo(int row);

    QTreeWidget* list_;
    std::vector<history::Event> events_;
    bool isListed_ = false;
};

} // namespace irscope

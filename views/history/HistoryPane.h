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
    void offerFinalizer(const Trace& trace, const QString& note);
    void list(const Trace& trace);
    void jumpTo(int row);

    QTreeWidget* list_;
    std::vector<history::Event> events_;
    int stepCount_ = 0;
    bool wantsFinalizer_ = false;
    bool isListed_ = false;
};

} // namespace irscope

// Above the panes: a tab for each open run, and what the user should know about the one that is shown.
#pragma once

#include "views/session/Session.h"

#include <QWidget>

class QTabBar;

namespace irscope {

class Notice;

class RunTabs : public QWidget {
    Q_OBJECT

public:
    explicit RunTabs(Session& session);

    /// Asks first if the run holds work that no file has. `mayClose` asks about all runs.
    void closeRun(int index);
    bool mayClose();

private:
    bool mayDrop(const Session::Run& run);
    void listRuns();
    void showNotes();

    Session& session_;
    QTabBar* tabs_;
    Notice* notice_;
    QString shownNotes_;
};

} // namespace irscope

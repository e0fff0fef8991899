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

    /// Both ask first about runs that are not saved.
    void closeRun(int index);
    bool mayClose();

    /// Asks for a path, and saves the run that is shown.
    void save();

private:
    bool mayDrop(std::vector<OpenRun> runs, const std::function<void()>& retry);
    int indexOf(int number) const;
    void listRuns();
    void showNotes();

    Session& session_;
    QTabBar* tabs_;
    Notice* notice_;
    QString shownNotes_;
    std::function<void()> afterSaving_;
};

} // namespace irscope

// The tool bar that says what to compile for, and runs or cancels the job.
#pragma once

#include "views/session/Session.h"

#include <QToolBar>

class QComboBox;

namespace irscope {

class JobBar : public QToolBar {
    Q_OBJECT

public:
    JobBar(Session& session, QAction* open);

    /// Run, Cancel and Job Options, for a menu.
    QList<QAction*> commands() const { return {run_, cancel_, more_}; }

    /// Asks each engine for its devices.
    void listTargets();
    void setOptions(const JobOptions& options);
    void run();

    /// Of an input that holds several.
    void runProgram(const QString& program);

private:
    JobOptions options() const;
    void showTarget(const QString& target);
    void updateActions();

    Session& session_;
    JobOptions options_;
    QComboBox* target_;
    QComboBox* level_;
    QAction* run_;
    QAction* cancel_;
    QAction* more_;
    LatestJob listing_{LatestJob::Pace::Long};
};

} // namespace irscope

// Where the user is in the run, and what was chosen for it.
#pragma once

#include "views/session/Session.h"

#include <QStatusBar>

class QLabel;
class QProgressBar;

namespace irscope {

class Readout;

class StatusBar : public QStatusBar {
    Q_OBJECT

public:
    /// `tools` become a row of buttons.
    StatusBar(Session& session, const QList<QAction*>& tools);

private:
    void follow();

    Session& session_;
    Readout* position_;
    QProgressBar* busy_;
    QLabel* choice_;
    QWidget* tools_;
    QString activity_;
};

} // namespace irscope

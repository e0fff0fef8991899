// Two of the open runs, side by side.
#pragma once

#include "views/session/Session.h"

#include <QDialog>

class QComboBox;

namespace irscope {

class KernelsPage;
class PipelinesPage;

class CompareWindow : public QDialog {
    Q_OBJECT

public:
    /// Starts with the run that is shown, against the one before it.
    CompareWindow(QWidget* parent, Session& session);

private:
    void compare();

    std::vector<OpenRun> runs_; ///< copies, which keep a run's file while it is compared
    std::array<QComboBox*, 2> pickers_;
    PipelinesPage* pipelines_;
    KernelsPage* kernels_;
};

} // namespace irscope

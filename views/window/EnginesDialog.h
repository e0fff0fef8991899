// Adds the user's own build of LLVM as an engine.
#pragma once

#include "views/repro/WorkDialog.h"

class QLineEdit;

namespace irscope {

class EnginesDialog : public WorkDialog {
    Q_OBJECT

public:
    explicit EnginesDialog(QWidget* parent);

private:
    void start() override;
    void stop() override;

    QLineEdit* path_;
};

} // namespace irscope

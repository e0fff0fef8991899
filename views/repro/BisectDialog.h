// Bisects the open run, and selects the step that it finds.
#pragma once

#include "core/replay/Consent.h"
#include "core/repro/Bisection.h"
#include "views/repro/WorkDialog.h"

class QComboBox;
class QLineEdit;
class QSpinBox;

namespace irscope {

class BisectDialog : public WorkDialog {
    Q_OBJECT

public:
    /// The user has agreed to running the trace's job.
    BisectDialog(QWidget* parent, Session& session, const Trace& trace, Permit permit);

protected:
    void start() override;
    void stop() override;

private:
    repro::Symptom symptom() const;
    void present(const Result<repro::Bisection>& bisection);

    Session& session_;
    Trace trace_;
    Permit permit_;
    QComboBox* kind_;
    QLineEdit* text_;
    QSpinBox* limit_;
};

} // namespace irscope

// Exports a reproducer for the selected step, and reduces it on request.
#pragma once

#include "core/replay/Consent.h"
#include "core/repro/Export.h"
#include "views/repro/WorkDialog.h"

class QCheckBox;
class QLineEdit;

namespace irscope {

class SizePlot;

class ExportDialog : public WorkDialog {
    Q_OBJECT

public:
    /// The user has agreed to running the trace's job. `miscompiled` is the kernel that the step is blamed
    /// for, if any.
    ExportDialog(QWidget* parent, const Trace& trace, int step, Permit permit,
                 const QString& miscompiled = {});

protected:
    void start() override;
    void stop() override;

private:
    void browse();
    void present(const Result<repro::Exported>& exported, const QString& destination);

    Trace trace_;
    Permit permit_;
    int step_;
    QString miscompiled_;
    QLineEdit* destination_;
    QCheckBox* reduces_;
    QLineEdit* test_;
    SizePlot* plot_;
    std::stop_source stopReduction_;
};

} // namespace irscope

// Holds a replay just before a step, for gdb.
#pragma once

#include "core/replay/Consent.h"
#include "core/trace/Trace.h"
#include "views/repro/WorkDialog.h"

namespace irscope {

class DebugDialog : public WorkDialog {
    Q_OBJECT

public:
    DebugDialog(QWidget* parent, const Trace& trace, int step, Permit permit);

protected:
    void start() override;
    void stop() override;

private:
    void offer(const QStringList& command);

    Trace trace_;
    Permit permit_;
    int step_;
};

} // namespace irscope

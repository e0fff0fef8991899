#include "views/whatif/DebugDialog.h"

#include "core/replay/StepDebugging.h"
#include "core/trace/StepNames.h"
#include "views/session/Notice.h"
#include "views/session/Saving.h"

#include <QProcess>
#include <QStandardPaths>

namespace irscope {

DebugDialog::DebugDialog(QWidget* parent, const Trace& trace, int step, Permit permit)
    : WorkDialog(
          parent, tr("Debug this step"),
          tr("Runs the compiler again, and holds it just before step %1, %2, until a debugger attaches.")
              .arg(QString::number(step), describeStep(trace.timeline(), step)),
          tr("&Replay")),
      trace_(trace), permit_(std::move(permit)), step_(step) {
    DebugDialog::start();
}

void DebugDialog::start() {
    setBusy(true);
    work_.start(
        [this, trace = trace_, permit = permit_, step = step_](const std::stop_token& abandoned) {
            activityReporter(abandoned)(tr("Replaying"));
            return debugStep(trace, step, {.permit = permit, .stop = abandoned},
                             [&](const QStringList& command) {
                                 activityReporter(abandoned)(tr("The worker is held"));
                                 LatestJob::post(abandoned, [this, command] { offer(command); });
                             });
        },
        [this](const Result<>& ended) {
            setBusy(false);
            if (ended)
                notice().inform(tr("The worker has ended."));
            else
                notice().warn(ended.error());
        });
}

void DebugDialog::stop() {
    work_.cancel();
    setBusy(false);
    notice().clear();
}

void DebugDialog::offer(const QStringList& command) {
    notice().inform(
        tr("%1\nSet your breakpoints there, and `continue` runs the pass.").arg(command.join(u' ')));
    notice().addButton(tr("Copy the command"),
                       [this, command] { copyToClipboard(this, command.join(u' ')); });
    for (const char* name : {"x-terminal-emulator", "konsole", "xterm"}) {
        const QString terminal = QStandardPaths::findExecutable(name);
        if (terminal.isEmpty() || QStandardPaths::findExecutable(command.front()).isEmpty())
            continue;
        notice().addButton(tr("Open gdb"),
                           [=] { QProcess::startDetached(terminal, QStringList{"-e"} + command); });
        break;
    }
}

} // namespace irscope

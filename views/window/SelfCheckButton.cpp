#include "views/window/SelfCheckButton.h"

#include "views/diff/DiffView.h"
#include "views/theme/Theme.h"

#include <QDialog>
#include <QLabel>
#include <QVBoxLayout>

namespace irscope {

SelfCheckButton::SelfCheckButton(Session& session) : session_(session) {
    setAccessibleName(tr("Self-check"));
    setAutoRaise(true);
    setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    hide();
    connect(this, &QToolButton::clicked, this, &SelfCheckButton::showDifference);
    connect(&session, &Session::traceChanged, this, &SelfCheckButton::follow);
    connect(&session, &Session::runReplaced, this, [this] {
        checking_.cancel();
        isStarted_ = false;
        present(std::nullopt);
    });
}

void SelfCheckButton::follow() {
    const std::optional<Trace>& trace = session_.trace();
    if (isStarted_ || !trace || (!trace->job().isBuild() && trace->job().input.provenance.assembly.empty()) ||
        session_.isRecording())
        return;
    const std::optional<Permit> permit = session_.permit();
    isStarted_ = permit.has_value();
    if (permit && PlainAssembly().isFetchableIn(*trace))
        present(SelfCheck{.verdict = PlainAssembly().activity()});
    checking_.start(
        [trace = *trace, permit](const std::stop_token& stop) {
            return (permit ? PlainAssembly().fetch(trace, {.permit = *permit, .stop = stop}) : Result<>())
                .and_then([&] { return selfCheckOf(trace); });
        },
        std::bind_front(&SelfCheckButton::present, this));
}

void SelfCheckButton::present(const Result<std::optional<SelfCheck>>& check) {
    shown_ = check.value_or(SelfCheck{.verdict = tr("not compared with your command")}).value_or(SelfCheck());
    setText(theme::plainCaption(shown_.verdict) + (shown_.difference.empty() ? "" : tr(": show")));
    setIcon(check && shown_.difference.empty() ? QIcon() : theme::icon("warning", &theme::Colors::changed));
    setToolTip(theme::plainToolTip(
        check ? tr("Show the instructions of %1 beside the recorded ones.").arg(shown_.whose)
              : toSentences(check.error())));
    setVisible(!shown_.verdict.isEmpty());
}

void SelfCheckButton::showDifference() {
    const std::optional<Trace>& trace = session_.trace();
    if (shown_.whose.isEmpty() || !trace)
        return;
    auto* dialog = new QDialog(window());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("The recording has %1").arg(shown_.verdict));
    auto* column = new QVBoxLayout(dialog);
    if (!shown_.difference.empty())
        column->addWidget(new QLabel(trace->job().isBuild()
                                         ? tr("To see the command's own passes whatever they do, choose "
                                              "“Through the compiler's log” in Job Options.")
                                         : tr("A JIT has an LLVM of its own. Add that one, or one of its "
                                              "age, as an engine to come closer.")));
    auto* view = new DiffView(tr("Original"), tr("Recorded"));
    column->addWidget(view, 1);
    dialog->resize(window()->size() * 0.9);
    dialog->show();
    view->show({{.diff = shown_.diff}}, /*titles=*/false);
    view->setCaptions(shown_.whose, trace->run().compiler());
}

} // namespace irscope

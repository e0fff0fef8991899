#include "views/window/SelfCheckButton.h"

#include "core/ir/Dialects.h"
#include "views/text/CodeView.h"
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
    if (isStarted_ || !trace || !trace->job().isBuild() || session_.isRecording())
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
    const SelfCheck shown =
        check.value_or(SelfCheck{.verdict = tr("not compared with your command")}).value_or(SelfCheck());
    difference_ = shown.difference;
    setText(QString(shown.verdict).replace(u'&', "&&") + (difference_.empty() ? "" : tr(": show")));
    setIcon(check && difference_.empty() ? QIcon() : theme::icon("warning", &theme::Colors::changed));
    setToolTip(
        theme::plainToolTip(check ? tr("irscope also runs the plain command, and compares the instructions.")
                                  : toSentences(check.error())));
    setVisible(!shown.verdict.isEmpty());
}

void SelfCheckButton::showDifference() {
    if (difference_.empty())
        return;
    auto* dialog = new QDialog(window());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("The recording differs from your command"));
    auto* view = new CodeView(tr("Difference"));
    view->setContent(difference_, plainText());
    view->hideMargin();
    for (int line = 2; line < view->lines(); ++line)
        if (const std::string_view text = view->lineText(line);
            text.starts_with('+') || text.starts_with('-'))
            view->shade(line, text.starts_with('+') ? CodeView::Shade::Added : CodeView::Shade::Removed);
    auto* column = new QVBoxLayout(dialog);
    column->addWidget(new QLabel(tr("To see the command's own passes whatever they do, choose “Through the "
                                    "compiler's log” in Job Options.")));
    column->addWidget(view, 1);
    dialog->resize(window()->size() * 0.7);
    dialog->show();
}

} // namespace irscope

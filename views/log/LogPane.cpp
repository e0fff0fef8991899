#include "views/log/LogPane.h"

#include "core/analysis/StepReport.h"
#include "core/engines/PlainCommand.h"
#include "views/session/Saving.h"
#include "views/text/FindBar.h"

#include <QToolBar>
#include <QVBoxLayout>

#include <numeric>

namespace irscope {
namespace {

Result<QString> logOf(const Trace& trace, const std::vector<int>& steps, const std::stop_token& stop) {
    QStringList entries;
    for (const int step : steps)
        if (trace.timeline().steps()[step].log != 0 && !stop.stop_requested())
            entries << TRY(describeLog(trace, step));
    entries.removeAll(QString());
    return entries.join("\n\n");
}

} // namespace

LogPane::LogPane(Session& session)
    : Pane(session),
      wholeRun_(addSwitch("log/wholeRun", tr("Whole run"),
                          tr("What the compiler said at all steps, not only the selected one"), false)),
      view_(new CodeView(tr("Log"))), findBar_(new FindBar({view_})) {
    controls()
        .addAction(tr("Copy command"), this, [this] { copyToClipboard(this, command_); })
        ->setToolTip(tr("Copy the command that does this job with the stock tools"));
    view_->setWrapMode(QsciScintilla::WrapWord);
    view_->setWrapIndentMode(QsciScintilla::WrapIndentIndented);
    column().addWidget(view_, 1);
    column().addWidget(findBar_);
    setFocusProxy(view_);
}

void LogPane::startFind() {
    findBar_->open();
}

void LogPane::refresh(const Trace& trace, const Selection& selection) {
    command_ = plainCommand(trace.job(), trace.run());
    loading_.start(
        [trace, selection, wholeRun = wholeRun_->isChecked()](const std::stop_token& stop) {
            std::vector<int> all(wholeRun ? trace.timeline().stepCount() : 0);
            std::iota(all.begin(), all.end(), 0);
            const Result<QString> log =
                logOf(trace, wholeRun ? all : stepsOf(trace.timeline(), selection), stop);
            if (log && log->isEmpty())
                return wholeRun ? tr("The compiler said nothing.")
                                : tr("The compiler said nothing at this step.");
            return log ? *log : toString(log.error());
        },
        [this](const QString& log) {
            const std::string text = ("$ " + command_ + "\n\n" + log).toStdString();
            if (text == view_->content())
                return;
            const qsizetype commandLines = command_.count(u'\n') + 1;
            view_->setContent(text, [=](int line) { return line < commandLines ? nullptr : &plainText(); });
            view_->hideMargin();
        });
}

} // namespace irscope

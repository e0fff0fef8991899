#include "views/checks/ChecksPane.h"

#include "core/lit/Report.h"
#include "core/source/SourceFile.h"
#include "core/support/Files.h"
#include "core/support/Text.h"
#include "views/session/Notice.h"
#include "views/session/Saving.h"
#include "views/text/FileEditor.h"
#include "views/text/FindBar.h"
#include "views/theme/Theme.h"

#include <QComboBox>
#include <QFileInfo>
#include <QSplitter>
#include <QToolBar>
#include <QVBoxLayout>

namespace irscope {
namespace {

using State = lit::Check::State;

QIcon iconOf(lit::LineResult::State state) {
    using enum lit::LineResult::State;
    return state == Passed    ? theme::icon("passed", &theme::Colors::added)
           : state == Skipped ? theme::icon("skipped", &theme::Colors::faint)
                              : theme::icon("failed", &theme::Colors::removed);
}

} // namespace

ChecksPane::ChecksPane(Session& session)
    : Pane(session), runLine_(new QComboBox), standIn_(new QComboBox), editor_(new FileEditor(tr("Test"))),
      output_(new CodeView(tr("Checked output"))), findBars_{new FindBar({editor_}), new FindBar({output_})} {
    runLine_->setAccessibleName(tr("RUN line"));
    runLine_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    runLine_->setMinimumContentsLength(8);
    runLine_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    standIn_->setAccessibleName(tr("igc_opt"));
    standIn_->setToolTip(tr("Whose passes run where the test says igc_opt"));
    standIn_->addItems({tr("Automatic"), tr("Built-in"), tr("IGC's own")});
    controls().addWidget(runLine_);
    controls().addWidget(standIn_);
    save_ = controls().addAction(tr("Save"), this, &ChecksPane::save);
    save_->setToolTip(tr("Save the test, and run it again (Ctrl+S in the editor)"));

    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->addWidget(editor_);
    splitter->addWidget(output_);
    splitter->setSizes({5500, 4500});
    texts_ = splitter;
    column().addWidget(splitter, 1);
    column().addStretch();
    for (FindBar* bar : findBars_)
        column().addWidget(bar);
    setFocusProxy(editor_);

    connect(runLine_, &QComboBox::activated, this, &ChecksPane::rerun);
    connect(standIn_, &QComboBox::activated, this, &ChecksPane::rerun);
    connect(editor_, &Editor::saveRequested, this, &ChecksPane::save);
    connect(editor_, &Editor::modificationChanged, save_, &QAction::setEnabled);
    connect(editor_, &CodeView::caretMoved, this, &ChecksPane::followCheck);
    connect(output_, &CodeView::caretMoved, this, &ChecksPane::followOutput);
    save_->setEnabled(false);
}

void ChecksPane::startFind() {
    findBars_.at(output_->hasFocus() ? 1 : 0)->open();
}

bool ChecksPane::mayDiscard() {
    return editor_->mayDiscard(QFileInfo(path_).fileName());
}

void ChecksPane::reset() {
    running_.cancel();
    isCurrent_ = false;
}

void ChecksPane::refresh(const Trace& trace, const Selection& /*selection*/) {
    const Job& job = trace.job();
    controls().setVisible(job.test.has_value());
    texts_->setVisible(job.test.has_value());
    if (!job.test) {
        explainAbsence(job);
        return;
    }
    if (isCurrent_)
        return;
    const Input test = lit::testOf(job);
    if (!showText(test)) {
        notice().warn(tr("The editor still holds %1, which has changes that are not saved.")
                          .arg(QFileInfo(path_).fileName()));
        notice().addButton(tr("Save or Discard…"), [this] {
            if (mayDiscard())
                invalidate();
        });
        return;
    }
    standIn_->setCurrentIndex(static_cast<int>(job.test->given.igcOpt));
    standIn_->setEnabled(lit::usesIgcOpt(test));
    if (!session().permit()) {
        offerReplay(notice(), session(), tr("To see its checks, the test has to run again."));
        return;
    }
    isCurrent_ = true;
    notice().inform(tr("Running the test…"));
    running_.start(
        [input = test, options = job.test->given](const std::stop_token& stop) -> Result<Outcome> {
            Outcome outcome;
            outcome.test = TRY(lit::prepareTest(input, options));
            outcome.result = TRY(lit::runTest(outcome.test, stop));
            return outcome;
        },
        [this, line = job.test->runLine - 1](const Result<Outcome>& outcome) {
            if (outcome)
                present(*outcome, std::min<std::size_t>(line, outcome->test.lines.size() - 1));
            else
                notice().warn(outcome.error());
        });
}

void ChecksPane::explainAbsence(const Job& job) {
    if (!lit::hasRunLines(job.input)) {
        notice().inform(tr("This is no lit test: it has no RUN line."));
        return;
    }
    notice().inform(tr("The job's options take the place of this test's RUN lines."));
    notice().addButton(tr("Run the test"), [this] { session().rerun({}); });
}

/// What the user has typed and not saved stays. Returns false if that belongs to another test.
bool ChecksPane::showText(const Input& input) {
    if (!editor_->isModified()) {
        path_ = input.path;
        editor_->open(editableFileAt({.text = input.bytes}, session().inputPath()), input.bytes, llvmIr());
    }
    return path_ == input.path;
}

void ChecksPane::present(const Outcome& outcome, std::size_t line) {
    listLines(outcome, line);
    const lit::TestResult& result = outcome.result;
    const std::vector<lit::Checking>* checkings = result.checkingsFrom(line);
    const lit::LineResult* own = line < result.lines.size() ? &result.lines[line] : nullptr;
    if (checkings != nullptr)
        showChecks(*checkings);
    else
        showChecks({{.output = own != nullptr ? own->messages : std::string()}});

    QStringList sentences;
    if (checkings != nullptr)
        sentences << lit::summarize(*checkings);
    if (own != nullptr && !own->tools.isEmpty())
        sentences << tr("Ran %1").arg(own->tools);
    if (!result.reason.isEmpty())
        sentences << result.reason;
    else if (own != nullptr && !own->reason.isEmpty())
        sentences << tr("This line is skipped: %1").arg(own->reason);
    for (const Link& link : links_)
        if (link.check.state == State::Failed && link.check.line == 0)
            sentences << link.check.message;
    if (editor_->isModified())
        sentences << tr("The file differs from the text here, which is not saved");
    const QString text = lit::toString(result.verdict) + ": " + sentences.join(". ");
    if (result.isFailure() || result.verdict == lit::Verdict::Unsupported)
        notice().warn(text);
    else
        notice().inform(text);
}

void ChecksPane::listLines(const Outcome& outcome, std::size_t chosen) {
    runLine_->clear();
    for (std::size_t index = 0; index < outcome.test.lines.size(); ++index) {
        const lit::Test::Line& line = outcome.test.lines[index];
        runLine_->addItem(iconOf(index < outcome.result.lines.size() ? outcome.result.lines[index].state
                                                                     : lit::LineResult::State::Skipped),
                          QString::number(line.line) + ": " + line.written);
        runLine_->setItemData(static_cast<int>(index), theme::plainToolTip(line.written), Qt::ToolTipRole);
    }
    runLine_->setCurrentIndex(static_cast<int>(chosen));
    runLine_->setToolTip(theme::plainToolTip(outcome.test.lines[chosen].written));
}

void ChecksPane::showChecks(const std::vector<lit::Checking>& checkings) {
    links_.clear();
    outputs_.clear();
    shownOutput_.reset();
    for (const lit::Checking& checking : checkings) {
        for (const lit::Check& check : checking.checks)
            links_.push_back({.check = check, .output = outputs_.size()});
        outputs_.push_back(checking.output);
    }
    // Where two runs of FileCheck share a line, a failure counts.
    std::ranges::stable_partition(links_, [](const Link& link) { return link.check.state == State::Failed; });
    showOutput(0);

    editor_->clearFindings();
    QSet<int> marked;
    for (const auto& [check, output] : links_) {
        if (check.line == 0 || editor_->isModified() || marked.contains(check.line))
            continue;
        marked << check.line;
        editor_->sign(check.line - 1, check.state == State::Passed   ? Editor::Sign::Passed
                                      : check.state == State::Failed ? Editor::Sign::Failed
                                                                     : Editor::Sign::Unknown);
        if (check.state == State::Failed)
            editor_->annotateError(check.line - 1, check.message);
    }
    if (!links_.empty() && links_.front().check.line > 0 &&
        (links_.front().check.state == State::Failed || !editor_->hasFocus())) {
        editor_->reveal(links_.front().check.line - 1);
        followCheck(links_.front().check.line - 1);
    }
}

void ChecksPane::showOutput(std::size_t output) {
    if (std::exchange(shownOutput_, output) == output)
        return;
    output_->setContent(outputs_[output], llvmIr());
    for (const Link& link : links_)
        if (link.output == output && link.check.outputLine > 0)
            output_->shade(link.check.outputLine - 1, link.check.state == State::Failed
                                                          ? CodeView::Shade::Changed
                                                          : CodeView::Shade::Added);
}

void ChecksPane::followCheck(int line) {
    output_->clear(CodeView::Shade::Linked);
    editor_->clear(CodeView::Shade::Linked);
    const auto link = std::ranges::find(links_, line + 1, [](const Link& each) { return each.check.line; });
    if (link == links_.end() || link->check.outputLine == 0 || editor_->isModified())
        return;
    showOutput(link->output);
    output_->shade(link->check.outputLine - 1, CodeView::Shade::Linked);
    output_->reveal(link->check.outputLine - 1);
}

void ChecksPane::followOutput(int line) {
    output_->clear(CodeView::Shade::Linked);
    editor_->clear(CodeView::Shade::Linked);
    for (const Link& link : links_)
        if (link.output == shownOutput_ && link.check.outputLine == line + 1 && link.check.line > 0 &&
            !editor_->isModified()) {
            editor_->shade(link.check.line - 1, CodeView::Shade::Linked);
            editor_->reveal(link.check.line - 1);
        }
}

void ChecksPane::rerun() {
    const std::optional<Trace>& trace = session().trace();
    if (!trace || !askForConsent(this, session()))
        return;
    JobOptions options = trace->job().givenOptions();
    options.runLine = runLine_->currentIndex() + 1;
    options.igcOpt = static_cast<IgcOpt>(standIn_->currentIndex());
    session().rerun(options);
}

/// The session sees the file change, and runs it again.
bool ChecksPane::save() {
    const QByteArray bytes = QByteArray::fromStdString(std::string(editor_->content()));
    if (editor_->path().isEmpty()) {
        notice().warn(session().inputPath().isEmpty()
                          ? tr("This test comes from a trace, and has no file.")
                          : tr("%1 is read-only, or holds more than this test, so it is left as it is.")
                                .arg(QFileInfo(path_).fileName()));
        notice().addButton(tr("Save As…"), [this, bytes] {
            if (const Result<> saved =
                    askAndSave(this, QFileInfo(path_).completeBaseName() + "-edited.ll", bytes);
                !saved)
                notice().warn(saved.error());
        });
        return false;
    }
    const Result<bool> saved = editor_->save();
    if (!saved)
        notice().warn(saved.error());
    return saved.value_or(false);
}

} // namespace irscope

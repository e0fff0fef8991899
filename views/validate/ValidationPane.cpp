#include "views/validate/ValidationPane.h"

#include "core/validate/Explanation.h"
#include "views/session/Notice.h"
#include "views/table/Table.h"
#include "views/theme/Theme.h"
#include "views/validate/LaunchDialog.h"
#include "views/validate/Validations.h"

#include <QComboBox>
#include <QLabel>
#include <QProgressBar>
#include <QSplitter>
#include <QTextEdit>
#include <QToolBar>
#include <QVBoxLayout>

namespace irscope {
namespace {

constexpr qsizetype kMostCharactersOfOutput = 200'000;

QString paragraphOf(const QString& text, const QString& style = {}) {
    return text.isEmpty() ? QString()
                          : "<p style='margin:0 0 4px 0;" + style + "'>" + text.toHtmlEscaped() + "</p>";
}

} // namespace

ValidationPane::ValidationPane(Session& session)
    : Pane(session), validations_(Validations::of(session)),
      table_(new Table(tr("Verdicts"), {tr("Kernel"), tr("Verdict")}, {{0, 1}})), answer_(new QTextEdit),
      strictness_(new QComboBox), progress_(new QProgressBar) {
    addControls();
    answer_->setAccessibleName(tr("Answer of the validation"));
    answer_->setReadOnly(true);
    answer_->setFrameShape(QFrame::NoFrame);
    auto* sides = new QSplitter;
    sides->addWidget(table_);
    sides->addWidget(answer_);
    sides->setSizes({1'000, 2'000});
    column().addWidget(sides, 1);
    setFocusProxy(answer_);

    connect(table_, &Table::rowChosen, this, [this](int row) {
        executed_.reset();
        validations_.showFinding(kernels_[row]);
        invalidate();
    });
    connect(&validations_, &Validations::changed, this, &ValidationPane::invalidate);
    connect(&validations_, &Validations::progressed, this, &ValidationPane::showProgress);
    connect(&session, &Session::currentFunctionChanged, this, &ValidationPane::invalidate);
    showProgress();
}

void ValidationPane::addControls() {
    const auto add = [this](const char* name, const QString& text, const QString& tip,
                            const std::function<void()>& run) {
        QAction* action = controls().addAction(text, this, run);
        action->setObjectName(name);
        action->setToolTip(tip);
        return action;
    };
    starters_ << add("validate-kernel", tr("Validate"), tr("Run this kernel on the CPU after each step"),
                     [this] { validate({kernel()}); });
    starters_ << add("launch", tr("Launch…"), tr("Set this kernel's sizes and arguments"),
                     [this] { editLaunch(); });
    starters_ << add("execute", tr("Run This Step"),
                     tr("Show what this kernel writes after the selected step"), [this] { execute(); });
    strictness_->setAccessibleName(tr("Tolerance"));
    strictness_->setToolTip(
        tr("How far a floating-point result may move. You can type a relative tolerance."));
    strictness_->addItems({tr("as allowed"), tr("not at all"), "1e-6", "1e-3"});
    strictness_->setEditable(true);
    strictness_->setInsertPolicy(QComboBox::NoInsert);
    controls().addWidget(new QLabel(tr(" Floats may move ")));
    controls().addWidget(strictness_);
    export_ = add("export-wrong-code", tr("Export…"), tr("Export a reproducer of this wrong code"), [this] {
        validations_.showFinding(kernel());
        if (auto* action = window()->findChild<QAction*>("export"))
            action->trigger();
    });
    progress_->setAccessibleName(tr("Progress of the validation"));
    progressAction_ = controls().addWidget(progress_);
    cancel_ = add("cancel-validation", tr("Cancel"), tr("The kernels that are done keep their verdicts"),
                  [this] { validations_.cancel(); });
}

QString ValidationPane::kernel() const {
    const QString current = validations_.currentKernel();
    return kernels_.contains(current) ? current : kernels_.value(0);
}

Result<protocol::Strictness> ValidationPane::strictness() const {
    const int choice = strictness_->findText(strictness_->currentText());
    if (choice == 0 || choice == 1)
        return protocol::Strictness{.isExact = choice == 1};
    return protocol::Strictness{.tolerance = TRY(validate::parseTolerance(strictness_->currentText()))};
}

void ValidationPane::validateAll() {
    kernels_ = session().functions()->kernels();
    QStringList kernels = kernels_;
    if (!kernels.empty())
        kernels.move(kernels.indexOf(kernel()), 0);
    validate(kernels);
}

void ValidationPane::validate(const QStringList& kernels) {
    executed_.reset();
    const Result<protocol::Strictness> wanted = strictness();
    if (!wanted)
        notice().warn(wanted.error());
    else if (const std::optional<Permit> permit = askForConsent(this, session()))
        validations_.start(kernels, *wanted, *permit);
}

void ValidationPane::editLaunch() {
    const std::optional<Trace>& trace = session().trace();
    if (!trace)
        return;
    const std::shared_ptr<const validate::Validation> last = validations_.find(kernel());
    auto* dialog = new LaunchDialog(this, *trace, kernel(), session().functions()->nameOf(kernel()),
                                    last ? std::optional(last->checked.launch) : std::nullopt);
    connect(dialog, &QDialog::accepted, this, [this, kernel = kernel()] { validate({kernel}); });
    dialog->open();
}

void ValidationPane::execute() {
    const std::optional<Permit> permit = askForConsent(this, session());
    const std::optional<Trace>& trace = session().trace();
    if (!trace || !permit)
        return;
    const std::shared_ptr<const validate::Validation> last = validations_.find(kernel());
    executed_ = {kernel(), session().selection().step};
    answer_->setPlainText(tr("Running…"));
    executing_.start(
        [=, trace = *trace, at = *executed_](const std::stop_token& stop) -> Result<QString> {
            const validate::Options options{
                .launch = last ? last->checked.launch
                               : TRY(validate::keptLaunch(trace, at.first))
                                     .value_or(validate::Launch{.kernel = toBytes(at.first)}),
                .replay = {.permit = *permit, .stop = stop}};
            const protocol::KernelExecuted executed = TRY(validate::executeKernel(trace, at.second, options));
            const QString written = validate::listWritten(executed);
            return paragraphOf(validate::describeFault(trace, at.second, executed, options.replay),
                               "font-weight:bold") +
                   paragraphOf(executed.launch.groups.empty()
                                   ? QString()
                                   : (written.isEmpty()
                                          ? tr("After step %1, the kernel writes nothing as %2.")
                                          : tr("After step %1, the kernel writes this as %2:"))
                                         .arg(at.second)
                                         .arg(validate::describeSizes(executed.launch))) +
                   "<pre>" + written.left(kMostCharactersOfOutput).toHtmlEscaped() +
                   (written.size() > kMostCharactersOfOutput ? "…" : "") + "</pre>";
        },
        [this](const Result<QString>& output) {
            answer_->setHtml(output ? *output : paragraphOf(toSentences(output.error())));
        });
}

void ValidationPane::reset() {
    executing_.cancel();
    executed_.reset();
    kernels_.clear();
    table_->setRows({});
    answer_->clear();
}

void ValidationPane::refresh(const Trace& trace, const Selection& selection) {
    listKernels(trace);
    const std::shared_ptr<const validate::Validation> validation = validations_.find(kernel());
    for (QAction* starter : std::as_const(starters_))
        starter->setEnabled(!kernels_.empty() && !session().isRecording() && !validations_.isRunning());
    export_->setVisible(validation && validation->isAlarm());
    if (const std::optional<Error>& error = validations_.error())
        notice().warn(*error);
    else
        notice().clear();
    if (executed_ == std::pair(kernel(), selection.step))
        return;
    executed_.reset();
    executing_.cancel();
    explain(trace);
}

void ValidationPane::listKernels(const Trace& trace) {
    const Functions& functions = *session().functions();
    kernels_ = functions.kernels();
    std::vector<Table::Row> rows;
    for (const QString& each : std::as_const(kernels_)) {
        const std::shared_ptr<const validate::Validation> validation = validations_.find(each);
        const std::optional<int> culprit = validation ? validation->culprit() : std::nullopt;
        rows.push_back(
            {{.text = functions.nameOf(each)},
             {.text = validation ? validate::toString(validation->verdict()) : tr("not run"),
              .tip = culprit ? describeStep(trace.timeline(), *culprit) : QString(),
              .warns = validation && (validation->isAlarm() ||
                                      validation->verdict() == validate::Verdict::UndefinedInput)}});
    }
    table_->setRows(rows);
    table_->choose(static_cast<int>(kernels_.indexOf(kernel())));
    table_->setVisible(kernels_.size() > 1);
}

void ValidationPane::explain(const Trace& trace) {
    const std::shared_ptr<const validate::Validation> validation = validations_.find(kernel());
    if (!validation) {
        answer_->setHtml(paragraphOf(
            kernels_.empty() ? tr("This run has no kernel to run.")
                             : tr("Validate runs %1 on the CPU after each step, and names the first step "
                                  "that changes what it "
                                  "computes. It needs no GPU, and makes up a launch unless you set one.")
                                   .arg(session().functions()->nameOf(kernel()))));
        return;
    }
    const validate::Explanation explanation = validate::explain(trace, *validation);
    const QColor color = validation->isAlarm() ? theme::colors().removed : theme::colors().text;
    answer_->setHtml(paragraphOf(explanation.headline, "font-weight:bold;color:" + color.name()) +
                     paragraphOf(explanation.finding) + paragraphOf(explanation.extent));
}

void ValidationPane::showProgress() {
    progressAction_->setVisible(validations_.isRunning());
    cancel_->setVisible(validations_.isRunning());
    progress_->setFormat(QString(validations_.activity()).remove(u'%'));
    progress_->setValue(validations_.percent());
}

} // namespace irscope

#include "views/window/JobBar.h"

#include "core/engines/Registry.h"
#include "views/session/Pane.h"
#include "views/theme/Theme.h"
#include "views/window/JobDialog.h"

#include <QAbstractItemView>
#include <QCollator>
#include <QComboBox>
#include <QCompleter>
#include <QLabel>
#include <QLineEdit>

namespace irscope {
namespace {

constexpr int kRowOfSizeLevel = 4; // after -O0 to -O3, where the run has -Os or -Oz

QStringList allTargets(const std::stop_token& stop) {
    QStringList targets;
    for (const Engine* engine : installedEngines())
        if (const Result<EngineDescription> description =
                stop.stop_requested() ? fail("") : engine->describe())
            targets << description->targets;
    targets.removeDuplicates();
    QCollator collator(QLocale::English);
    collator.setNumericMode(true);
    std::ranges::sort(targets, collator);
    return targets;
}

} // namespace

JobBar::JobBar(Session& session, QAction* open)
    : QToolBar(tr("Job")), session_(session), target_(new QComboBox), level_(new QComboBox),
      run_(new QAction(theme::icon("run", &theme::Colors::added), tr("&Run"), this)),
      cancel_(new QAction(theme::icon("stop", &theme::Colors::removed), tr("&Cancel"), this)),
      more_(new QAction(theme::icon("options"), tr("Job &Options…"), this)) {
    target_->setAccessibleName(tr("Target"));
    target_->setEditable(true);
    target_->setInsertPolicy(QComboBox::NoInsert);
    target_->lineEdit()->setPlaceholderText(tr("from the input"));
    target_->setMaxVisibleItems(24);
    target_->setMinimumContentsLength(15);
    target_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    target_->completer()->setCompletionMode(QCompleter::PopupCompletion);
    target_->completer()->setFilterMode(Qt::MatchContains);
    level_->setAccessibleName(tr("Optimisation level"));
    level_->addItems({"-O0", "-O1", "-O2", "-O3"});
    auto* label = new QLabel(tr("&Target"));
    label->setBuddy(target_);
    label->setContentsMargins(6, 0, 4, 0);

    run_->setShortcut(Qt::Key_F5);
    run_->setToolTip(tr("Compile the input again (F5)"));
    cancel_->setObjectName("cancel");
    cancel_->setShortcut(Qt::SHIFT | Qt::Key_F5);
    cancel_->setToolTip(
        tr("Stop the compiler and keep the steps so far, or stop a search or a replay (Shift+F5)"));
    cancel_->setEnabled(false);
    more_->setShortcut(Qt::CTRL | Qt::Key_J);
    more_->setIconText(tr("Options"));
    connect(run_, &QAction::triggered, this, &JobBar::run);
    connect(target_->lineEdit(), &QLineEdit::returnPressed, run_, &QAction::trigger);
    connect(cancel_, &QAction::triggered, &session, &Session::cancel);
    connect(more_, &QAction::triggered, this, [this] {
        if (const std::optional<JobOptions> edited =
                editJobOptions(this, options(), session_.trace() ? session_.trace()->job() : Job())) {
            setOptions(*edited);
            run();
        }
    });

    setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    addAction(open);
    addSeparator();
    addWidget(label);
    addWidget(target_);
    addWidget(level_);
    addActions({more_, run_, cancel_});

    connect(&session, &Session::runReplaced, this, [this] {
        if (const std::optional<Trace>& trace = session_.trace()) {
            target_->lineEdit()->setPlaceholderText(trace->job().test ? tr("from the RUN line")
                                                    : trace->job().plan.target.vendor != nullptr
                                                        ? trace->job().plan.target.toString()
                                                        : tr("none"));
            level_->removeItem(kRowOfSizeLevel);
            if (const QString& sizeLevel = trace->job().plan.sizeLevel; !sizeLevel.isEmpty())
                level_->addItem(u'-' + sizeLevel);
            setOptions(trace->job().givenOptions());
        }
    });
    connect(&session, &Session::activityChanged, this, [this](const QString& activity) {
        cancel_->setEnabled(!activity.isEmpty() || session_.isRecording());
        updateActions();
    });
    connect(&session, &Session::traceChanged, this, &JobBar::updateActions);
    setOptions({});
    updateActions();
    listTargets();
}

void JobBar::listTargets() {
    listing_.start(allTargets, [this](const QStringList& targets) {
        const QString typed = target_->currentText();
        target_->clear();
        target_->addItems(targets);
        target_->view()->setMinimumWidth(target_->view()->sizeHintForColumn(0) + 30);
        showTarget(typed);
    });
}

/// With none given, the list still opens at the one that the run has.
void JobBar::showTarget(const QString& target) {
    target_->setCurrentIndex(
        target_->findText(target.isEmpty() ? target_->lineEdit()->placeholderText() : target));
    target_->setEditText(target);
}

void JobBar::setOptions(const JobOptions& options) {
    options_ = options;
    showTarget(options.target);
    level_->setCurrentIndex(options.keepsSizeLevel && level_->count() > kRowOfSizeLevel ? kRowOfSizeLevel
                                                                                        : options.optLevel);
}

JobOptions JobBar::options() const {
    JobOptions options = options_;
    options.target = target_->currentText().trimmed();
    options.keepsSizeLevel = level_->currentIndex() == kRowOfSizeLevel;
    options.optLevel = options.keepsSizeLevel ? 2 : level_->currentIndex();
    return options;
}

void JobBar::run() {
    const JobOptions wanted = options();
    if (!wanted.needsConsent() || askForConsent(this, session_))
        session_.rerun(wanted);
}

void JobBar::runProgram(const QString& program) {
    options_.program = program;
    session_.rerun(options());
}

void JobBar::updateActions() {
    run_->setEnabled(session_.canRerun());
    more_->setEnabled(session_.canRerun());
}

} // namespace irscope

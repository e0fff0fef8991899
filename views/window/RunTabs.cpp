#include "views/window/RunTabs.h"

#include "core/analysis/StepReport.h"
#include "core/job/Examples.h"
#include "core/runs/Labels.h"
#include "views/session/Notice.h"
#include "views/text/PlainMessageBox.h"
#include "views/theme/Theme.h"

#include <QAbstractButton>
#include <QCheckBox>
#include <QFileDialog>
#include <QSettings>
#include <QTabBar>
#include <QVBoxLayout>

namespace irscope {
namespace {

constexpr qsizetype kMaxLabelLength = 70;
constexpr qsizetype kMaxNoteLength = 300;
constexpr const char* kAsksAlwaysKey = "window/asksAboutRepeatableRuns";

/// A test is recorded anew at each save, and an example is nobody's work.
bool isWorthAsking(const OpenRun& run) {
    return run.folder && !run.isSaved && !run.trace.job().test && !isBundledExample(run.inputPath);
}

} // namespace

RunTabs::RunTabs(Session& session) : session_(session), tabs_(new QTabBar), notice_(new Notice) {
    tabs_->setAccessibleName(tr("Runs"));
    tabs_->setTabsClosable(true);
    tabs_->setExpanding(false);
    tabs_->setAutoHide(true);
    tabs_->setElideMode(Qt::ElideRight);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(tabs_);
    layout->addWidget(notice_);

    connect(tabs_, &QTabBar::currentChanged, &session, &Session::showRun);
    connect(tabs_, &QTabBar::tabCloseRequested, this, &RunTabs::closeRun);
    connect(
        &session, &Session::saved, this,
        [this] {
            if (const std::function<void()> retry = std::exchange(afterSaving_, {}))
                retry();
        },
        Qt::QueuedConnection);
    connect(&session, &Session::savingFailed, this, [this] { afterSaving_ = {}; });
    connect(&session, &Session::runsChanged, this, &RunTabs::listRuns);
    connect(&session, &Session::runReplaced, this, [this] {
        shownNotes_.clear();
        notice_->clear();
    });
    connect(&session, &Session::traceChanged, this, &RunTabs::showNotes);
    connect(&session, &Session::inputChanged, this, [this] {
        notice_->inform(tr("%1 has changed on disk.").arg(session_.inputPath()));
        notice_->addButton(tr("Run it again"), [this] { session_.rerunInPlace(); });
    });
}

void RunTabs::listRuns() {
    const QSignalBlocker noSwitching(tabs_);
    const std::vector<OpenRun>& runs = session_.runs();
    std::vector<const Job*> jobs;
    jobs.reserve(runs.size());
    for (const OpenRun& run : runs)
        jobs.push_back(&run.trace.job());
    QStringList labels = labelsOf(jobs);
    while (tabs_->count() > std::ssize(runs))
        tabs_->removeTab(tabs_->count() - 1);
    for (int index = 0; index < std::ssize(runs); ++index) {
        if (index == tabs_->count())
            tabs_->addTab({});
        tabs_->setTabText(index, QString::number(runs[index].number) + ": " +
                                     theme::plainCaption(labels[index].left(kMaxLabelLength)));
        tabs_->setTabToolTip(index, theme::plainToolTip(runs[index].title()));
    }
    tabs_->setCurrentIndex(session_.currentRun());
}

void RunTabs::showNotes() {
    const std::optional<Trace>& trace = session_.trace();
    QStringList notes = trace ? notesOn(*trace) : QStringList();
    const QString whole = notes.join(u'\n');
    if (std::exchange(shownNotes_, whole) == whole)
        return;
    for (QString& note : notes)
        note = note.size() > kMaxNoteLength ? note.first(kMaxNoteLength) + u'…' : note;
    notice_->inform(notes.join(u'\n'));
    notice_->setToolTip(theme::plainToolTip(whole));
    notice_->addButton(tr("Dismiss"), [this] { notice_->clear(); });
}

void RunTabs::save() {
    if (!session_.trace())
        return;
    const QString name = QFileInfo(session_.trace()->job().input.path).completeBaseName() + ".irscope";
    const QString path = QFileDialog::getSaveFileName(this, tr("Save Trace"), name, tr("Traces (*.irscope)"));
    if (path.isEmpty())
        afterSaving_ = {};
    else
        session_.save(path);
}

/// If the user wants to save, the answer is no for now, and `retry` is called once the trace is written.
bool RunTabs::mayDrop(std::vector<OpenRun> runs, const std::function<void()>& retry) {
    const bool asksAlways = QSettings().value(kAsksAlwaysKey, true).toBool();
    std::erase_if(runs,
                  [&](const OpenRun& run) { return !run.holdsWork && !(asksAlways && isWorthAsking(run)); });
    if (runs.empty())
        return true;
    const bool holdsWork = std::ranges::any_of(runs, &OpenRun::holdsWork);
    QStringList titles;
    for (const OpenRun& run : runs)
        titles << run.title() + (run.holdsWork ? tr(", with your marks or your own input") : QString());

    PlainMessageBox question(QMessageBox::Question, tr("Unsaved runs"),
                             runs.size() > 1 ? tr("These runs are not saved:") : tr("This run is not saved:"),
                             QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, this);
    question.setText(question.text() + "\n\n" + titles.join(u'\n'));
    question.button(QMessageBox::Save)->setText(tr("&Save Run %1…").arg(runs.front().number));
    question.button(QMessageBox::Discard)->setText(runs.size() > 1 ? tr("&Discard All") : tr("&Discard"));
    if (!holdsWork)
        question.setCheckBox(new QCheckBox(tr("Do &not ask about runs that can be repeated")));
    const int answer = question.exec();
    if (!holdsWork && question.checkBox()->isChecked() && answer != QMessageBox::Cancel)
        QSettings().setValue(kAsksAlwaysKey, false);
    if (const int index = indexOf(runs.front().number); answer == QMessageBox::Save && index >= 0) {
        session_.showRun(index);
        afterSaving_ = retry;
        save();
    }
    return answer == QMessageBox::Discard;
}

int RunTabs::indexOf(int number) const {
    const auto run = std::ranges::find(session_.runs(), number, &OpenRun::number);
    return run != session_.runs().end() ? static_cast<int>(run - session_.runs().begin()) : -1;
}

void RunTabs::closeRun(int index) {
    if (index < 0)
        return;
    const int number = session_.runs()[index].number;
    if (mayDrop({session_.runs()[index]}, [=, this] { closeRun(indexOf(number)); }) && indexOf(number) >= 0)
        session_.closeRun(indexOf(number));
}

bool RunTabs::mayClose() {
    return mayDrop(session_.runs(), [this] { window()->close(); });
}

} // namespace irscope

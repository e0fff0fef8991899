#include "views/window/RunTabs.h"

#include "core/analysis/StepReport.h"
#include "views/session/Notice.h"
#include "views/theme/Theme.h"

#include <QMessageBox>
#include <QTabBar>
#include <QVBoxLayout>

namespace irscope {
namespace {

constexpr qsizetype kMaxNoteLength = 300;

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
    const std::vector<Session::Run>& runs = session_.runs();
    while (tabs_->count() > std::ssize(runs))
        tabs_->removeTab(tabs_->count() - 1);
    for (int index = 0; index < std::ssize(runs); ++index) {
        if (index == tabs_->count())
            tabs_->addTab({});
        tabs_->setTabText(index, runs[index].title().replace(u'&', "&&"));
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

bool RunTabs::mayDrop(const Session::Run& run) {
    if (!run.holdsWork)
        return true;
    QMessageBox question(
        QMessageBox::Question, tr("Unsaved run"),
        tr("Run %1 has your marks or your edited input, and is not saved. Discard it?").arg(run.title()),
        QMessageBox::Discard | QMessageBox::Cancel, this);
    question.setTextFormat(Qt::PlainText);
    question.setInformativeText(tr("File > Save Trace keeps it."));
    return question.exec() == QMessageBox::Discard;
}

void RunTabs::closeRun(int index) {
    if (index >= 0 && mayDrop(Session::Run(session_.runs()[index])))
        session_.closeRun(index);
}

bool RunTabs::mayClose() {
    return std::ranges::all_of(std::vector(session_.runs()),
                               [this](const Session::Run& run) { return mayDrop(run); });
}

} // namespace irscope

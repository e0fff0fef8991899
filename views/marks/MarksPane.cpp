#include "views/marks/MarksPane.h"

#include "views/session/Debugger.h"
#include "views/session/Notice.h"
#include "views/theme/Theme.h"

#include <QComboBox>
#include <QLineEdit>
#include <QListWidget>
#include <QToolBar>
#include <QVBoxLayout>

namespace irscope {

MarksPane::MarksPane(Session& session)
    : Pane(session), kind_(new QComboBox), argument_(new QLineEdit), list_(new QListWidget) {
    kind_->setAccessibleName(tr("Kind of breakpoint"));
    kind_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    kind_->setMinimumContentsLength(21);
    argument_->setAccessibleName(tr("Breakpoint"));
    argument_->setToolTip(tr("With a function selected, the breakpoint is for that function only"));
    connect(kind_, &QComboBox::currentIndexChanged, this, [this](int index) {
        const QString argument = breakpointKinds()[index].argument;
        argument_->setPlaceholderText(argument.isEmpty() ? tr("a function, or nothing for any") : argument);
    });
    for (const BreakpointKind& kind : breakpointKinds())
        kind_->addItem(kind.title);
    kind_->view()->setMinimumWidth(kind_->view()->sizeHintForColumn(0) + 20);
    connect(argument_, &QLineEdit::returnPressed, this, &MarksPane::add);
    controls().addWidget(kind_);
    controls().addWidget(argument_);
    controls().addAction(tr("Add"), this, &MarksPane::add)->setToolTip(tr("Add this breakpoint (Enter)"));

    list_->setAccessibleName(tr("Breakpoints and bookmarks"));
    list_->setFrameShape(QFrame::NoFrame);
    list_->setWordWrap(true);
    list_->setIconSize({12, 12});
    list_->setContextMenuPolicy(Qt::ActionsContextMenu);
    list_->addAction(tr("&Remove"), QKeySequence::Delete, this, &MarksPane::removeCurrent)
        ->setShortcutContext(Qt::WidgetShortcut);
    list_->addAction(tr("Edit &Note…"), this, [this, &session] {
        session.debugger().editNote(this, currentBookmark().value_or(session.selection().step));
    });
    column().addWidget(list_, 1);
    setFocusProxy(argument_);

    connect(list_, &QListWidget::currentRowChanged, this, [this, &session] {
        if (const std::optional<int> step = currentBookmark())
            session.selectStep(*step);
    });
    connect(list_, &QListWidget::itemChanged, this, [this, &session](const QListWidgetItem* item) {
        Marks marks = session.debugger().marks();
        marks.breakpoints.at(list_->row(item)).enabled = item->checkState() == Qt::Checked;
        session.debugger().setMarks(std::move(marks));
    });
    connect(&session.debugger(), &Debugger::marksChanged, this, [this] {
        isListed_ = false;
        invalidate();
    });
}

void MarksPane::refresh(const Trace& trace, const Selection& /*selection*/) {
    if (std::exchange(isListed_, true))
        return;
    const Marks& marks = session().debugger().marks();
    const QSignalBlocker noEdits(list_);
    const int current = list_->currentRow();
    list_->clear();
    for (const Breakpoint& breakpoint : marks.breakpoints)
        (new QListWidgetItem(theme::icon("breakpoint", &theme::Colors::removed), breakpoint.describe(),
                             list_))
            ->setCheckState(breakpoint.enabled ? Qt::Checked : Qt::Unchecked);
    for (const auto& [step, note] : marks.bookmarks)
        (new QListWidgetItem(
             theme::icon("bookmark", &theme::Colors::accent),
             tr("Step %1: %2").arg(QString::number(step), describeStep(trace.timeline(), step)) +
                 (note.isEmpty() ? QString() : u'\n' + note),
             list_))
            ->setData(Qt::UserRole, step);
    list_->setCurrentRow(std::min(current, list_->count() - 1));
    notice().inform(
        list_->count() > 0
            ? QString()
            : tr("F6 continues to the next breakpoint, and Shift+F6 to the previous one. Ctrl+D bookmarks "
                 "a step. All of them are saved with the trace."));
}

void MarksPane::add() {
    const std::optional<Trace>& trace = session().trace();
    if (!trace)
        return;
    const Result<Breakpoint> breakpoint =
        makeBreakpoint(trace->timeline(), breakpointKinds()[kind_->currentIndex()].name, argument_->text(),
                       session().selection().function);
    if (!breakpoint) {
        notice().warn(breakpoint.error());
        return;
    }
    argument_->clear();
    if (std::ranges::count(session().debugger().marks().breakpoints, *breakpoint) == 0)
        session().debugger().toggle(*breakpoint);
}

void MarksPane::removeCurrent() {
    const std::vector<Breakpoint>& breakpoints = session().debugger().marks().breakpoints;
    if (const std::optional<int> step = currentBookmark())
        session().debugger().toggleBookmark(*step);
    else if (const int row = list_->currentRow(); row >= 0 && row < std::ssize(breakpoints))
        session().debugger().toggle(Breakpoint(breakpoints[row]));
}

std::optional<int> MarksPane::currentBookmark() const {
    const QVariant step =
        list_->currentItem() != nullptr ? list_->currentItem()->data(Qt::UserRole) : QVariant();
    return step.isValid() ? std::optional(step.toInt()) : std::nullopt;
}

} // namespace irscope

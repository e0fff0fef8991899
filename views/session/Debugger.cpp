#include "views/session/Debugger.h"

#include "core/breakpoints/Search.h"
#include "views/session/Pane.h"

#include <QInputDialog>

namespace irscope {

Debugger::Debugger(Session& session) : QObject(&session), session_(session) {
    connect(&session, &Session::runReplaced, this, [this] {
        stopSearching();
        const std::optional<Trace>& trace = session_.trace();
        marks_ = trace ? Marks::of(*trace) : Marks();
        Q_EMIT marksChanged();
    });
}

void Debugger::setMarks(Marks marks) {
    const std::optional<Trace>& trace = session_.trace();
    if (!trace)
        return;
    marks_ = std::move(marks);
    if (!marks_.storeIn(*trace) || session_.runs()[session_.currentRun()].folder)
        session_.noteUnsavedWork();
    Q_EMIT marksChanged();
}

void Debugger::toggle(const Breakpoint& breakpoint) {
    Marks marks = marks_;
    marks.toggle(breakpoint);
    const bool isSet = marks.breakpoints.size() > marks_.breakpoints.size();
    setMarks(std::move(marks));
    Q_EMIT session_.announced((isSet ? tr("F6 continues to where %1") : tr("No more stopping where %1"))
                                  .arg(breakpoint.describe()));
}

void Debugger::toggleBookmark(int step) {
    Marks marks = marks_;
    if (marks.bookmarks.erase(step) == 0)
        marks.bookmarks[step] = {};
    setMarks(std::move(marks));
}

void Debugger::editNote(QWidget* parent, int step) {
    Marks marks = marks_;
    bool accepted = false;
    marks.bookmarks[step] = QInputDialog::getMultiLineText(parent, tr("Note"), tr("On step %1:").arg(step),
                                                           marks.bookmarks[step], &accepted);
    if (accepted)
        setMarks(std::move(marks));
}

Breakpoint Debugger::breakpointAt(int step) const {
    const std::optional<Trace>& trace = session_.trace();
    const Pass pass = trace ? trace->timeline().passOf(step) : Pass();
    return {.kind = Breakpoint::Kind::Pass, .argument = pass.numberedKey()};
}

void Debugger::proceed(QWidget* parent, int direction) {
    const std::optional<Trace> trace = session_.trace();
    if (!trace || std::ranges::none_of(marks_.breakpoints, &Breakpoint::enabled)) {
        Q_EMIT session_.announced(tr("There is no breakpoint to continue to."));
        Q_EMIT session_.paneRequested("marks");
        return;
    }
    const auto replays = [&](const Breakpoint& each) { return each.enabled && needsReplays(*trace, each); };
    const std::optional<Permit> permit =
        std::ranges::any_of(marks_.breakpoints, replays) ? askForConsent(parent, session_) : Permit();
    if (!permit)
        return;

    isSearching_ = true;
    Q_EMIT session_.activityChanged(tr("Looking for the next stop…"));
    searching_.start(
        [=, all = marks_.breakpoints, step = session_.selection().step](const std::stop_token& stop) {
            return continueFrom(*trace, all, step, direction, {.permit = *permit, .stop = stop});
        },
        [=, this](const Result<std::optional<Hit>>& found) {
            stopSearching();
            const std::optional<Hit> hit = found.value_or(std::nullopt);
            if (!hit) {
                Q_EMIT session_.announced(!found          ? toSentences(found.error())
                                          : direction > 0 ? tr("No breakpoint stops after this step.")
                                                          : tr("No breakpoint stops before this step."));
                return;
            }
            // With another function selected, there would be nothing to see.
            const QString& selected = session_.selection().function;
            const bool staysInFunction =
                hit->part == selected || (!hit->line && trace->timeline().concerns(hit->step, selected) &&
                                          trace->timeline().changes(hit->step, selected));
            session_.select({.step = hit->step, .function = staysInFunction ? selected : QString()});
            if (hit->line)
                session_.pointAt(*hit->line);
            Q_EMIT session_.announced(
                tr("Stopped at step %1: %2").arg(QString::number(hit->step), hit->describe()));
        });
}

void Debugger::stopSearching() {
    searching_.cancel();
    if (std::exchange(isSearching_, false))
        Q_EMIT session_.activityChanged({});
}

void Debugger::goToBookmark(int direction) {
    const std::map<int, QString>& all = marks_.bookmarks;
    if (all.empty()) {
        Q_EMIT session_.announced(tr("There is no bookmark. Ctrl+D sets one."));
        return;
    }
    auto next = direction > 0 ? all.upper_bound(session_.selection().step)
                              : all.lower_bound(session_.selection().step);
    if (direction < 0)
        next = std::prev(next == all.begin() ? all.end() : next);
    session_.selectStep((next == all.end() ? all.begin() : next)->first);
}

} // namespace irscope

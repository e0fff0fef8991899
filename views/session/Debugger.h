// The shown run's breakpoints and bookmarks, and continuing to the next stop.
#pragma once

#include "core/breakpoints/Breakpoint.h"
#include "views/session/Session.h"

namespace irscope {

class Debugger : public QObject {
    Q_OBJECT

public:
    explicit Debugger(Session& session);

    const Marks& marks() const { return marks_; }
    void setMarks(Marks marks);
    void toggle(const Breakpoint& breakpoint);
    void toggleBookmark(int step);

    /// Asks for the text. A step with a note has a bookmark.
    void editNote(QWidget* parent, int step);

    /// At the place of the pipeline that the step belongs to.
    Breakpoint breakpointAt(int step) const;

    /// `direction` is 1 or -1.
    void proceed(QWidget* parent, int direction);
    void stopSearching();
    void goToBookmark(int direction);

Q_SIGNALS:
    void marksChanged();

private:
    Session& session_;
    Marks marks_;
    bool isSearching_ = false;
    LatestJob searching_{LatestJob::Pace::Long};
};

} // namespace irscope

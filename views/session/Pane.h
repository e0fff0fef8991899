// A view of the session. While it is hidden it does no work, and it catches up when it is shown.
#pragma once

#include "views/session/FactLoader.h"
#include "views/session/Session.h"

#include <QWidget>

class QToolBar;
class QVBoxLayout;

namespace irscope {

class Notice;

class Pane : public QWidget {
    Q_OBJECT

public:
    explicit Pane(Session& session);

    /// Ctrl+F, while the pane has the focus.
    virtual void startFind() {}

    /// Before another file is opened, or the window closes: may ask the user about unsaved work.
    virtual bool mayDiscard() { return true; }

    /// The pane may have come into sight, as when its tab is raised.
    void catchUp();

protected:
    /// The trace or the selection may have changed.
    virtual void refresh(const Trace& trace, const Selection& selection) = 0;

    /// Another run is open: forget what is known of the last.
    virtual void reset() {}

    /// Has `refresh` called soon, once for any number of calls.
    void invalidate();

    Session& session() const { return session_; }

    /// From the top: controls, a notice while there is one, and then whatever the pane adds.
    QToolBar& controls() const { return *controls_; }
    Notice& notice() const { return *notice_; }
    QVBoxLayout& column() const { return *column_; }

    /// A checkable action that invalidates the pane. Its state is remembered under `key`.
    QAction* addSwitch(const QString& key, const QString& text, const QString& tip, bool initially);

    FactLoader& facts() { return facts_; }

    /// A fact that the pane asked for has come, or could not be had. The pane is refreshed after this.
    virtual void onFactFetched() {}

    void showEvent(QShowEvent* event) override;

private:
    void refreshIfStale();

    Session& session_;
    QVBoxLayout* column_;
    QToolBar* controls_;
    Notice* notice_;
    FactLoader facts_;
    bool stale_ = true;
};

/// A dock that lies behind another counts as visible to Qt, which only moves it out of the window.
inline bool isInSight(const QWidget& widget) {
    const QWidget* window = widget.window();
    return widget.isVisible() && window->rect().intersects({widget.mapTo(window, QPoint()), widget.size()});
}

} // namespace irscope

// What the panes that show a graph share: layout in the background, search, fit and export.
#pragma once

#include "views/graph/GraphView.h"
#include "views/session/Pane.h"

class QLineEdit;
class QMenu;

namespace irscope {

class GraphPane : public Pane {
    Q_OBJECT

public:
    GraphPane(Session& session, const QString& name);

    void startFind() override;

protected:
    void reset() override;
    void resizeEvent(QResizeEvent* event) override;

    /// A switch in the pane's menu. `addMenuButton` ends the controls with that menu.
    QAction* addOption(const QString& key, const QString& text, const QString& tip, bool initially);
    void addMenuButton();

    /// Why the current function has no code at this step, and where to find some.
    QString explainMissingCode() const;

    /// Draws `shown`, which may be a part of `whole`. A search covers all of `whole`.
    void setGraph(Graph whole, Graph shown, const QString& centre, const QString& message);

    /// By a click or a search.
    virtual void choose(const Graph::Node& node) = 0;

    GraphView& view() const { return *view_; }

private:
    void findNext();
    void save(const QString& suffix);

    GraphView* view_;
    QLineEdit* search_;
    QMenu* menu_;
    Graph whole_;
    LatestJob drawing_{LatestJob::Pace::Later};
};

} // namespace irscope

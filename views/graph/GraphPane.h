// What the panes that show a graph share: layout in the background, search, fit and export.
#pragma once

#include "views/graph/GraphView.h"
#include "views/session/Pane.h"

class QLineEdit;

namespace irscope {

class GraphPane : public Pane {
    Q_OBJECT

public:
    GraphPane(Session& session, const QString& name);

    void startFind() override;

protected:
    void reset() override;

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
    Graph whole_;
    LatestJob drawing_{LatestJob::Pace::Later};
};

} // namespace irscope

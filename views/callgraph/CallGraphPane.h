// The call graph after the selected step, and how entry points reach the selected function.
#pragma once

#include "core/analysis/EntrySearch.h"
#include "views/graph/GraphPane.h"

class QListWidget;

namespace irscope {

class CallGraphPane : public GraphPane {
    Q_OBJECT

public:
    explicit CallGraphPane(Session& session);

protected:
    void refresh(const Trace& trace, const Selection& selection) override;
    void reset() override;
    void choose(const Graph::Node& node) override;

private:
    struct Content {
        CallGraph calls;
        Graph graph;
        std::vector<SearchEvent> search;
    };

    void present(Content content, const QString& focus);
    void listFindings(std::optional<int> function);
    void lightRow(int row);
    void light(std::span<const CallGraph::Chain> chains, const QString& focus);

    QAction* declarations_;
    QAction* nearby_;
    QListWidget* findings_;
    CallGraph calls_;
    std::vector<SearchEvent> search_;
    std::vector<CallGraph::Chain> chains_;
    std::optional<std::tuple<StepRange, QString, bool, bool>> shown_;
    LatestJob loading_{LatestJob::Pace::Later};
};

} // namespace irscope

// The call graph after the selected step, and how entry points reach the current function.
#pragma once

#include "core/analysis/EntrySearch.h"
#include "core/analysis/graph/CallerTree.h"
#include "views/graph/GraphPane.h"

class QSplitter;

namespace irscope {

class CallerList;

class CallGraphPane : public GraphPane {
    Q_OBJECT

public:
    explicit CallGraphPane(Session& session);

protected:
    void refresh(const Trace& trace, const Selection& selection) override;
    void reset() override;
    void choose(const Graph::Node& node) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    /// All that decides what the pane shows.
    struct Request {
        StepRange steps;
        int step;
        QString function;
        bool declarations;
        bool folds;
        int rows; ///< how many nodes fit above one another; 0 to show the whole graph whatever its size

        bool operator==(const Request&) const = default;
    };

    struct Content {
        Graph whole;
        Graph shown;
        QString selected; ///< the current function, or the kernel that stands for it
        QStringList captions;
        std::vector<SearchEvent> search;
        std::optional<CallerRow> callers;
        std::vector<CallerRow> odd;
    };

    static Result<Content> load(const Trace& trace, const Functions& functions, const Request& request);
    void present(Content content);
    void divideRoom();

    QAction* declarations_;
    QAction* helpers_;
    QAction* nearby_;
    CallerList* callers_;
    QSplitter* splitter_;
    QString selected_;
    bool dividedByUser_ = false;
    std::optional<Request> shown_;
    LatestJob loading_{LatestJob::Pace::Later};
};

} // namespace irscope

// The current function's blocks, of IR or machine code, with what the step did to them.
#pragma once

#include "views/graph/GraphPane.h"

namespace irscope {

class ControlFlowPane : public GraphPane {
    Q_OBJECT

public:
    explicit ControlFlowPane(Session& session);

protected:
    void refresh(const Trace& trace, const Selection& selection) override;
    void reset() override;
    void choose(const Graph::Node& node) override;

private:
    struct Request {
        StepRange steps;
        QString function;
        int rows;     ///< how many one-line nodes fit above one another; 0 to show the code whatever its size
        int revision; ///< of the facts on divergence; -1 to leave those out

        bool operator==(const Request&) const = default;
    };

    void present(const QString& block);

    QAction* code_;
    bool showsCode_ = true;
    Graph graph_;
    QString function_;
    bool chosenByUser_ = false;
    std::optional<Request> shown_;
    LatestJob loading_;
};

} // namespace irscope

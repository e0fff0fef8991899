// The selected function's blocks, of IR or machine code, with what the step did to them.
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
    void present(const QString& block);

    Graph graph_;
    QString function_;
    bool chosenByUser_ = false;
    std::optional<std::pair<StepRange, QString>> shown_;
    LatestJob loading_;
};

} // namespace irscope

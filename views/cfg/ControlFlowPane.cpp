#include "views/cfg/ControlFlowPane.h"

#include "core/analysis/graph/StepGraphs.h"
#include "views/session/Notice.h"

#include <QVBoxLayout>

namespace irscope {

ControlFlowPane::ControlFlowPane(Session& session) : GraphPane(session, tr("Control flow")) {
    column().addWidget(&view(), 1);
}

void ControlFlowPane::reset() {
    GraphPane::reset();
    loading_.cancel();
    shown_.reset();
}

void ControlFlowPane::refresh(const Trace& trace, const Selection& selection) {
    const QString function = focusOf(trace.timeline(), selection);
    // Between the first and the last run of a pass, other passes have had this function too.
    const StepRange steps = rangeOf(trace.timeline(), {.step = selection.step, .base = selection.base});
    if (std::exchange(shown_, {{steps, function}}) == std::pair(steps, function))
        return;
    loading_.start(
        [=](const std::stop_token&) { return controlFlowOf(trace, function, steps.from, steps.to); },
        [this, function](Result<Graph> graph) {
            if (!graph) {
                notice().warn(graph.error());
                return;
            }
            graph_ = *std::move(graph);
            const bool keepsBlock = std::exchange(function_, function) == function && chosenByUser_ &&
                                    graph_.indexOf(view().selected()) >= 0;
            const auto changed = std::ranges::find_if(
                graph_.nodes, [](const Graph::Node& node) { return node.mark != Graph::Mark::Same; });
            chosenByUser_ = keepsBlock;
            present(keepsBlock                      ? view().selected()
                    : changed != graph_.nodes.end() ? changed->key
                                                    : QString());
        });
}

void ControlFlowPane::present(const QString& block) {
    view().setHighlight(QString(block), {});
    const QString message = function_.isEmpty()    ? tr("Pick a function, or a step that ran on one.")
                            : graph_.nodes.empty() ? tr("%1 has no body at this step.").arg(function_)
                            : session().selection().function.isEmpty() ? tr("Of %1").arg(function_)
                                                                       : QString();
    setGraph(graph_, graph_, view().selected(), message);
}

void ControlFlowPane::choose(const Graph::Node& node) {
    chosenByUser_ = true;
    present(node.key);
    session().pointAt({.function = function_,
                       .side = node.mark == Graph::Mark::Removed ? Before : After,
                       .line = node.line});
}

} // namespace irscope

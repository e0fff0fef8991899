#include "views/cfg/ControlFlowPane.h"

#include "core/analysis/graph/StepGraphs.h"
#include "core/divergence/Divergence.h"
#include "views/pressure/KernelFollower.h"
#include "views/session/Notice.h"

#include <QAction>
#include <QToolBar>
#include <QVBoxLayout>

namespace irscope {
namespace {

void markDivergence(Graph& graph, const Divergence& divergence) {
    for (Graph::Node& node : graph.nodes) {
        if (node.mark == Graph::Mark::Removed)
            continue;
        if (const Divergence::Loop* loop = divergence.loopAt(node.line))
            node.title +=
                ControlFlowPane::tr(" · loop %1, %2")
                    .arg(QString::number(loop->facts.depth), loop->describeTrips().section(u',', 0, 0));
        node.warns = divergence.isDivergent(divergence.branchAfter(node.line));
        if (node.warns)
            node.title += ControlFlowPane::tr(" · diverges");
    }
}

} // namespace

ControlFlowPane::ControlFlowPane(Session& session)
    : GraphPane(session, tr("Control flow")),
      code_(addSwitch("cfg/code", tr("Always code"),
                      tr("Show the blocks' instructions even where the graph then does not fit"), false)) {
    controls().addAction(&KernelFollower::of(session).divergenceSwitch());
    connect(&KernelFollower::of(session), &KernelFollower::changed, this, &ControlFlowPane::invalidate);
    addMenuButton();
    column().addWidget(&view(), 1);
}

void ControlFlowPane::reset() {
    GraphPane::reset();
    loading_.cancel();
    shown_.reset();
}

void ControlFlowPane::refresh(const Trace& trace, const Selection& selection) {
    // Between the first and the last run of a pass, other passes have had this function too.
    const QString function = session().currentFunction();
    const int step = stepOnFunction(trace.timeline(), selection, function);
    const KernelFollower& kernel = KernelFollower::of(session());
    const Request request{.steps = rangeOf(trace.timeline(), {.step = step, .base = selection.base}),
                          .function = function,
                          .rows = code_->isChecked() ? 0 : std::max(GraphView::readableRowsIn(height()), 1),
                          .revision = kernel.divergenceSwitch().isChecked() ? kernel.revision() : -1};
    if (std::exchange(shown_, request) == request)
        return;
    loading_.start(
        [=](const std::stop_token&) -> Result<Graph> {
            Graph graph = TRY(controlFlowOf(trace, function, request.steps.from, request.steps.to));
            const Change* version = trace.timeline().codeAt(function, request.steps.to);
            if (request.revision >= 0 && version != nullptr &&
                &trace.timeline().dialectOf(*version) == &llvmIr())
                if (const auto divergence = Divergence::of(trace, *version))
                    markDivergence(graph, **divergence);
            return graph;
        },
        [this, request](Result<Graph> graph) {
            if (!graph) {
                notice().warn(graph.error());
                return;
            }
            graph_ = *std::move(graph);
            showsCode_ = request.rows == 0 || GraphView::fitsWithBodies(graph_, request.rows);
            const bool keepsBlock = std::exchange(function_, request.function) == request.function &&
                                    chosenByUser_ && graph_.indexOf(view().selected()) >= 0;
            const auto changed = std::ranges::find_if(
                graph_.nodes, [](const Graph::Node& node) { return node.mark != Graph::Mark::Same; });
            chosenByUser_ = keepsBlock;
            present(keepsBlock                      ? view().selected()
                    : changed != graph_.nodes.end() ? changed->key
                                                    : QString());
        });
}

void ControlFlowPane::present(const QString& block) {
    const QString name = session().functions()->nameOf(function_);
    view().setHighlight(QString(block), {});
    view().setCaption(graph_.nodes.empty() ? QString()
                      : showsCode_         ? name
                                           : tr("%1 · rest the mouse on a block for its code").arg(name));
    setGraph(graph_, showsCode_ ? graph_ : graph_.withoutBodies(), view().selected(),
             graph_.nodes.empty() ? explainMissingCode() : QString());
}

void ControlFlowPane::choose(const Graph::Node& node) {
    chosenByUser_ = true;
    present(node.key);
    session().pointAt({.function = function_,
                       .side = node.mark == Graph::Mark::Removed ? Before : After,
                       .line = node.line});
}

} // namespace irscope

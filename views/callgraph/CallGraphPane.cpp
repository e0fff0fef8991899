#include "views/callgraph/CallGraphPane.h"

#include "core/analysis/graph/StepGraphs.h"
#include "views/callgraph/CallerList.h"
#include "views/session/Notice.h"

#include <QSplitter>
#include <QVBoxLayout>

namespace irscope {
namespace {

constexpr std::size_t kMaxRelatives = 150;
constexpr int kWidthForTwoColumns = 620;

} // namespace

CallGraphPane::CallGraphPane(Session& session)
    : GraphPane(session, tr("Call graph")),
      declarations_(addOption("callGraph/declarations", tr("Declarations"),
                              tr("Show functions that have no body"), false)),
      helpers_(addOption(
          "callGraph/helpers", tr("Twins and Library Helpers"),
          tr("Show clang's __clang_ocl_kern_imp_ twins of kernels, and the functions of libraries"), false)),
      nearby_(addSwitch("callGraph/nearby", tr("Relatives"),
                        tr("Where the whole graph does not fit, show only the callers and callees of the "
                           "current function, and what the step changed"),
                        true)),
      callers_(new CallerList), splitter_(new QSplitter) {
    addMenuButton();
    splitter_->addWidget(&view());
    splitter_->addWidget(callers_);
    column().addWidget(splitter_, 1);

    connect(splitter_, &QSplitter::splitterMoved, this, [this] { dividedByUser_ = true; });
    connect(callers_, &CallerList::functionChosen, &session, &Session::selectFunction);
    connect(callers_, &CallerList::rowLit, this, [this](const QString& function, const CallSet& calls) {
        view().setHighlight(function.isEmpty() ? selected_ : function, calls);
    });
}

void CallGraphPane::reset() {
    GraphPane::reset();
    loading_.cancel();
    shown_.reset();
    callers_->clear();
}

void CallGraphPane::choose(const Graph::Node& node) {
    session().selectFunction(node.key);
}

void CallGraphPane::resizeEvent(QResizeEvent* event) {
    GraphPane::resizeEvent(event);
    divideRoom();
}

/// The tree stands beside the graph in a wide pane. In a narrow one it is below, and only as high as its
/// rows.
void CallGraphPane::divideRoom() {
    const Qt::Orientation orientation = width() >= kWidthForTwoColumns ? Qt::Horizontal : Qt::Vertical;
    if (splitter_->orientation() == orientation && dividedByUser_)
        return;
    dividedByUser_ = false;
    splitter_->setOrientation(orientation);
    const int room = orientation == Qt::Horizontal ? splitter_->width() : splitter_->height();
    const int forTree = orientation == Qt::Horizontal
                            ? std::min(room * 2 / 5, 460)
                            : std::clamp(callers_->heightOfRows() + 4, 1, std::max(room * 45 / 100, 1));
    splitter_->setSizes({room - forTree, forTree});
}

void CallGraphPane::refresh(const Trace& trace, const Selection& selection) {
    // The tree's height follows from the content, and so must not decide it.
    const int height = splitter_->height() * (splitter_->orientation() == Qt::Vertical ? 7 : 10) / 10;
    const Request request{.steps = rangeOf(trace.timeline(), selection),
                          .step = selection.step,
                          .function = session().currentFunction(),
                          .declarations = declarations_->isChecked(),
                          .folds = !helpers_->isChecked(),
                          .rows = nearby_->isChecked() ? std::max(GraphView::readableRowsIn(height), 1) : 0};
    if (std::exchange(shown_, request) == request)
        return;
    loading_.start([trace, functions = session().functions(),
                    request](const std::stop_token&) { return load(trace, *functions, request); },
                   [this](Result<Content> content) {
                       if (content)
                           present(*std::move(content));
                       else
                           notice().warn(content.error());
                   });
}

Result<CallGraphPane::Content> CallGraphPane::load(const Trace& trace, const Functions& functions,
                                                   const Request& request) {
    CallGraph before = TRY(CallGraph::after(trace, request.steps.from, functions));
    CallGraph after = TRY(CallGraph::after(trace, request.steps.to, functions));
    std::vector<SearchEvent> search = TRY(entrySearchAt(trace, request.step));
    Content content{.selected = request.function, .search = std::move(search)};
    const int bodies = after.bodyCount();
    if (request.folds) {
        before = before.folded(request.function);
        after = after.folded(request.function);
    }
    content.whole = callGraphOf(before, after, request.declarations);

    const QString holder = functions.kernelsHolding(request.function).value(0);
    if (content.whole.indexOf(request.function) < 0 && content.whole.indexOf(holder) >= 0) {
        content.selected = holder;
        if (functions.roleOf(request.function) != Functions::Role::Twin)
            content.captions << tr("%1 has no body at this step").arg(functions.nameOf(request.function));
    }
    if (const std::optional<int> function = after.find(content.selected))
        content.callers = callerTreeOf(after, *function);
    content.odd = oddFunctionsOf(after, content.selected);

    const int centre = content.whole.indexOf(content.selected);
    const bool narrows =
        request.rows > 0 && centre >= 0 && content.search.empty() && content.whole.breadth() > request.rows;
    content.shown =
        narrows ? content.whole.around(centre, kMaxRelatives, /*alongEdges=*/true) : content.whole;
    if (content.shown.nodes.size() < content.whole.nodes.size())
        content.captions
            << tr("%L1 of %L2 functions").arg(content.shown.nodes.size()).arg(content.whole.nodes.size());
    if (const int folded = bodies - after.bodyCount(); folded > 0)
        content.captions << tr("%L1 folded").arg(folded);
    return content;
}

void CallGraphPane::present(Content content) {
    selected_ = content.selected;
    callers_->setRows(content.search, content.callers, content.odd);
    callers_->setVisible(callers_->topLevelItemCount() > 0);
    divideRoom();
    view().setHighlight(selected_, content.callers ? content.callers->calls : CallSet());
    view().setCaption(content.captions.join(" · "));
    const QString message = content.shown.nodes.empty() ? explainMissingCode() : QString();
    setGraph(std::move(content.whole), std::move(content.shown), selected_, message);
}

} // namespace irscope

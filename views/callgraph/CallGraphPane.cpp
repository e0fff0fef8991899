#include "views/callgraph/CallGraphPane.h"

#include "core/analysis/Demangling.h"
#include "core/analysis/graph/StepGraphs.h"
#include "views/session/Notice.h"
#include "views/theme/Theme.h"

#include <QListWidget>
#include <QSplitter>
#include <QVBoxLayout>

namespace irscope {
namespace {

/// A graph of more nodes cannot be read at one look.
constexpr std::size_t kSmallGraph = 24;
constexpr std::size_t kMaxRelatives = 150;
constexpr int kMaxFindings = 300;
constexpr int kFunctionRole = Qt::UserRole;

} // namespace

CallGraphPane::CallGraphPane(Session& session)
    : GraphPane(session, tr("Call graph")),
      declarations_(addSwitch("callGraph/declarations", tr("Declarations"),
                              tr("Show functions that have no body"), false)),
      nearby_(addSwitch("callGraph/nearby", tr("Relatives"),
                        tr("In a large graph, show only the callers and callees of the selected function"),
                        true)),
      findings_(new QListWidget) {
    findings_->setAccessibleName(tr("Entries"));
    findings_->setFrameShape(QFrame::NoFrame);
    findings_->setWordWrap(true);
    findings_->setTextElideMode(Qt::ElideNone);
    findings_->setResizeMode(QListView::Adjust);
    findings_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    findings_->setAlternatingRowColors(true);
    auto* splitter = new QSplitter;
    splitter->addWidget(&view());
    splitter->addWidget(findings_);
    splitter->setSizes({6400, 3600});
    column().addWidget(splitter, 1);

    connect(findings_, &QListWidget::currentRowChanged, this, &CallGraphPane::lightRow);
    const auto follow = [&session](const QListWidgetItem* item) {
        if (const QString function = item->data(kFunctionRole).toString(); !function.isEmpty())
            session.selectFunction(function);
    };
    connect(findings_, &QListWidget::itemClicked, this, follow);
    connect(findings_, &QListWidget::itemActivated, this, follow);
}

void CallGraphPane::reset() {
    GraphPane::reset();
    loading_.cancel();
    shown_.reset();
}

void CallGraphPane::choose(const Graph::Node& node) {
    session().selectFunction(node.key);
}

void CallGraphPane::refresh(const Trace& trace, const Selection& selection) {
    const StepRange steps = rangeOf(trace.timeline(), selection);
    const QString focus = focusOf(trace.timeline(), selection);
    const bool declarations = declarations_->isChecked();
    const std::tuple wanted(steps, focus, declarations, nearby_->isChecked());
    if (std::exchange(shown_, wanted) == wanted)
        return;
    loading_.start(
        [=](const std::stop_token&) -> Result<Content> {
            Content content;
            content.calls = TRY(CallGraph::after(trace, steps.to));
            content.graph =
                callGraphOf(TRY(CallGraph::after(trace, steps.from)), content.calls, declarations);
            content.search = TRY(entrySearchAt(trace, selection.step));
            return content;
        },
        [this, focus](Result<Content> content) {
            if (content)
                present(*std::move(content), focus);
            else
                notice().warn(content.error());
        });
}

void CallGraphPane::present(Content content, const QString& focus) {
    calls_ = std::move(content.calls);
    search_ = std::move(content.search);
    listFindings(calls_.find(focus));
    light(chains_, focus);

    const int centre = content.graph.indexOf(focus);
    const bool narrows = nearby_->isChecked() && centre >= 0 && content.graph.nodes.size() > kSmallGraph;
    Graph shown = narrows ? content.graph.around(centre, kMaxRelatives, /*alongEdges=*/true) : content.graph;
    const QString message = shown.nodes.empty() ? tr("There are no functions at this step.") : QString();
    setGraph(std::move(content.graph), std::move(shown), focus, message);
}

/// A pass's own search for entries first, and the chains, one a row; then what is odd about this function and
/// about all others.
void CallGraphPane::listFindings(std::optional<int> function) {
    chains_.clear();
    findings_->clear();
    const auto add = [this](const QString& text, const QString& link = {}) {
        if (findings_->count() >= std::ssize(search_) + kMaxFindings)
            return;
        // A word joiner keeps a line from breaking inside a name such as !igc.functions.
        auto* item = new QListWidgetItem(QString(text).replace(" !", " !\u2060"), findings_);
        item->setData(kFunctionRole, link);
        item->setToolTip(theme::plainToolTip(text));
    };
    for (const SearchEvent& event : search_)
        add(event.text);
    if (function) {
        const CallGraph::Chains found = calls_.chainsOf(*function);
        chains_ = found.chains;
        for (const CallGraph::Chain& chain : chains_)
            add(calls_.describe(chain));
        if (!found.complete)
            add(tr("…and by further chains"));
        for (const QString& remark : calls_.remarksOn(*function))
            add(demangled(calls_.functions()[*function].name) + ": " + remark);
    }
    for (int other = 0; other < std::ssize(calls_.functions()); ++other) {
        const CallGraph::Function& each = calls_.functions()[other];
        if (!function && each.isEntry())
            add(calls_.describe({other}), each.name);
        if (const QStringList warnings = calls_.warningsOn(other); other != function && !warnings.empty())
            add("⚠ " + demangled(each.name) + ": " + warnings.join("; "), each.name);
    }
}

void CallGraphPane::lightRow(int row) {
    if (row >= 0 && row < std::ssize(search_)) {
        const QStringList& path = search_[row].path;
        QSet<std::pair<QString, QString>> edges;
        for (qsizetype link = 1; link < path.size(); ++link)
            edges.insert({path[link], path[link - 1]});
        view().setHighlight(path.back(), edges);
        view().centreOn(path.back());
    } else if (const auto chain = row - std::ssize(search_); chain >= 0 && chain < std::ssize(chains_)) {
        light({&chains_[chain], 1}, view().selected());
    }
}

void CallGraphPane::light(std::span<const CallGraph::Chain> chains, const QString& focus) {
    QSet<std::pair<QString, QString>> edges;
    for (const CallGraph::Chain& chain : chains)
        for (std::size_t link = 1; link < chain.size(); ++link)
            edges.insert({calls_.functions()[chain[link]].name, calls_.functions()[chain[link - 1]].name});
    view().setHighlight(QString(focus), edges);
}

} // namespace irscope

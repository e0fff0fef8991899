#include "core/analysis/graph/StepGraphs.h"

#include "core/support/Text.h"

#include <QRegularExpression>
#include <map>
#include <set>

namespace irscope {
namespace {

using Mark = Graph::Mark;

constexpr qsizetype kMaxColumns = 56;
constexpr qsizetype kMaxBodyLines = 14;

QString shortened(const QString& text) {
    return text.size() > kMaxColumns ? text.left(kMaxColumns - 1) + "…" : text;
}

/// Takes the nodes and edges of the graph after a step, and then those before it.
class Merger {
public:
    void addNode(Side side, Graph::Node node) {
        const auto [index, isNew] = indices_.try_emplace(node.key, static_cast<int>(graph_.nodes.size()));
        const bool changed = node.mark == Mark::Changed;
        if (isNew)
            graph_.nodes.push_back(std::move(node));
        Mark& mark = graph_.nodes[index->second].mark;
        if (side == After && changed)
            changed_.insert(index->second);
        mark = side == After                                 ? Mark::Added
               : isNew                                       ? Mark::Removed
               : changed || changed_.contains(index->second) ? Mark::Changed
                                                             : Mark::Same;
    }

    /// An edge with an end that is no node is dropped.
    void addEdge(Side side, const QString& from, const QString& to, bool back = false) {
        if (!indices_.contains(from) || !indices_.contains(to))
            return;
        const std::pair ends(indices_[from], indices_[to]);
        const auto [edge, isNew] =
            edges_.try_emplace(ends, Graph::Edge{.from = ends.first,
                                                 .to = ends.second,
                                                 .mark = side == After ? Mark::Added : Mark::Removed,
                                                 .back = back});
        if (side == Before && edge->second.mark == Mark::Added)
            edge->second.mark = Mark::Same;
    }

    Graph take() {
        for (const auto& [ends, edge] : edges_)
            graph_.edges.push_back(edge);
        return std::move(graph_);
    }

private:
    Graph graph_;
    std::map<QString, int> indices_;
    std::map<std::pair<int, int>, Graph::Edge> edges_;
    std::set<int> changed_;
};

/// The edges that lead back to a block on the way from the entry.
std::set<std::pair<std::size_t, std::size_t>> backEdgesOf(const std::vector<protocol::Block>& blocks) {
    enum class State : std::uint8_t { New, Open, Done };
    std::vector<State> states(blocks.size(), State::New);
    std::set<std::pair<std::size_t, std::size_t>> back;
    std::vector<std::pair<std::size_t, std::size_t>> path(blocks.empty() ? 0 : 1);
    while (!path.empty()) {
        const auto [block, taken] = path.back();
        ++path.back().second;
        states[block] = taken < blocks[block].successors.size() ? State::Open : State::Done;
        const std::size_t next =
            states[block] == State::Open ? blocks[block].successors[taken] : blocks.size();
        if (states[block] == State::Done)
            path.pop_back();
        else if (next < blocks.size() && states[next] == State::Open)
            back.emplace(block, next);
        else if (next < blocks.size() && states[next] == State::New)
            path.emplace_back(next, 0);
    }
    return back;
}

QString titleOfBlock(std::string_view label) {
    static const QRegularExpression aroundName(R"(\A\s*block |:?\s*(;.*|//.*| = OpLabel)?\z)");
    return shortened(toQString(label).remove(aroundName).trimmed());
}

/// Intel's back end for shaders has blocks with no labels.
Graph::Node nodeOf(const protocol::Block& block, bool isEntry, const Excerpt& code,
                   const std::set<int>& changedLines) {
    const int first = static_cast<int>(block.firstLine);
    const int end =
        static_cast<int>(std::min<std::size_t>(block.firstLine + block.lineCount, code.lines.size()));
    Graph::Node node{.key = "entry", .title = "entry", .line = first};
    for (int index = first; index < end; ++index) {
        const Excerpt::Line& line = code.lines[index];
        const bool isLabel =
            index == first && (!line.text.starts_with(' ') || !code.dialect->labelIn(line.text).empty());
        if (isLabel || (index == first && !isEntry)) {
            node.title = isLabel ? titleOfBlock(line.text) : QString("line %1").arg(first + 1);
            node.key = line.id != 0 ? QString::number(line.id) : node.title;
        }
        if (!isLabel && line.id != 0)
            node.body << shortened(toQString(trimmed(line.text)));
    }
    if (const qsizetype excess = node.body.size() - kMaxBodyLines; excess > 0) {
        node.body.remove(kMaxBodyLines - 3, excess + 1);
        node.body.insert(kMaxBodyLines - 3, QString("⋯ %1 more").arg(excess + 1));
    }
    node.mark = changedLines.lower_bound(first) != changedLines.lower_bound(end) ? Mark::Changed : Mark::Same;
    return node;
}

} // namespace

Graph callGraphOf(const CallGraph& before, const CallGraph& after, bool withDeclarations) {
    Merger merger;
    for (const Side side : {After, Before}) {
        const CallGraph& calls = side == After ? after : before;
        // Graphviz keeps the order of the nodes where it can, so this puts the kernels first.
        for (const bool entries : {true, false}) {
            for (int index = 0; index < std::ssize(calls.functions()); ++index) {
                const CallGraph::Function& function = calls.functions()[index];
                if (function.isEntry() == entries && (!function.isDeclaration || withDeclarations))
                    merger.addNode(side, {.key = function.name,
                                          .title = function.title,
                                          .tip = fullNameOf(function.name),
                                          .strong = function.isEntry(),
                                          .faint = function.isDeclaration,
                                          .warns = !calls.warningsOn(index).empty()});
            }
        }
        for (const CallGraph::Function& function : calls.functions())
            for (const int callee : function.callees)
                merger.addEdge(side, function.name, calls.functions()[callee].name);
    }
    Graph graph = merger.take();
    graph.horizontal = true;
    return graph;
}

int stepOnFunction(const Timeline& timeline, const Selection& selection, const QString& function) {
    int found = selection.step;
    for (const int step : selection.wholePass ? stepsOf(timeline, selection) : std::vector<int>())
        if (timeline.changes(step, function))
            found = step;
    return found;
}

Result<Graph> controlFlowOf(const Trace& trace, const QString& function, int from, int to) {
    const Timeline& timeline = trace.timeline();
    std::array versions{timeline.codeAt(function, from), timeline.codeAt(function, to)};
    const Change* any = versions[After] != nullptr ? versions[After] : versions[Before];
    if (any == nullptr)
        return Graph();
    // Machine blocks are not the IR's blocks, so at instruction selection all are new.
    if (versions[Before] != nullptr && versions[Before]->part != any->part)
        versions[Before] = nullptr;
    const Diff diff = TRY(compareParts(trace, {{.part = any->part, .from = from, .to = to}}, {})).at(0).diff;

    Merger merger;
    for (const Side side : {After, Before}) {
        if (versions[side] == nullptr)
            continue;
        std::set<int> changedLines;
        for (int row = 0; row < std::ssize(diff.rows); ++row)
            if (diff.rows[row].changed && !diff.textAt(row, side).empty())
                changedLines.insert(diff.rows[row].line[side]);
        const std::vector<protocol::Block> blocks = TRY(trace.layout(*versions[side])).blocks;
        QStringList keys;
        for (const protocol::Block& block : blocks) {
            Graph::Node node = nodeOf(block, keys.empty(), diff.sides[side], changedLines);
            node.strong = keys.empty();
            keys << node.key;
            merger.addNode(side, std::move(node));
        }
        const auto back = backEdgesOf(blocks);
        for (std::size_t block = 0; block < blocks.size(); ++block)
            for (const std::uint32_t successor : blocks[block].successors)
                merger.addEdge(side, keys[static_cast<qsizetype>(block)], keys.value(successor),
                               back.contains({block, successor}));
    }
    return merger.take();
}

} // namespace irscope

#include "core/analysis/graph/Graph.h"

#include <array>

namespace irscope {
namespace {

constexpr std::size_t kMaxMarkedStrangers = 4;

QString escapedForDot(QString text) {
    return text.replace(u'\\', "\\\\").replace(u'"', "\\\"").replace(u'&', "&amp;").replace(u'\n', "\\n");
}

QString colorOf(Graph::Mark mark) {
    return QStringList{"black", "darkgreen", "red", "darkorange"}.at(static_cast<int>(mark));
}

} // namespace

QString Graph::Node::heading() const {
    return QStringList{"", "+ ", "− ", "~ "}.at(static_cast<int>(mark)) + title + (warns ? " ⚠" : "");
}

int Graph::indexOf(const QString& key) const {
    const auto found = std::ranges::find(nodes, key, &Node::key);
    return found != nodes.end() ? static_cast<int>(found - nodes.begin()) : -1;
}

int Graph::breadth() const {
    std::vector<bool> isRoot(nodes.size(), true);
    std::vector<bool> isLeaf(nodes.size(), true);
    for (const Edge& edge : edges)
        if (edge.from != edge.to)
            isLeaf[edge.from] = isRoot[edge.to] = false;
    return static_cast<int>(std::max(std::ranges::count(isRoot, true), std::ranges::count(isLeaf, true)));
}

std::pair<int, int> Graph::longestPath() const {
    std::vector<int> waitingFor(nodes.size());
    std::vector<std::vector<int>> successors(nodes.size());
    for (const Edge& edge : edges) {
        if (edge.back)
            continue;
        successors[edge.from].push_back(edge.to);
        ++waitingFor[edge.to];
    }
    std::vector<int> order;
    for (int node = 0; node < std::ssize(nodes); ++node)
        if (waitingFor[node] == 0)
            order.push_back(node);
    std::vector<std::pair<int, int>> above(nodes.size());
    std::pair<int, int> longest;
    for (std::size_t next = 0; next < order.size(); ++next) {
        const int node = order[next];
        const std::pair<int, int> through(above[node].first + 1 + nodes[node].body.size(),
                                          above[node].second + 1);
        longest = std::max(longest, through);
        for (const int successor : successors[node]) {
            above[successor] = std::max(above[successor], through);
            if (--waitingFor[successor] == 0)
                order.push_back(successor);
        }
    }
    return longest;
}

Graph Graph::withoutBodies() const {
    Graph outline = *this;
    for (Node& node : outline.nodes)
        node.tip = std::exchange(node.body, {}).join(u'\n');
    return outline;
}

Graph Graph::around(int centre, std::size_t limit, bool alongEdges) const {
    constexpr int kForwards = 0;
    constexpr int kBackwards = 1;
    std::vector<std::array<std::vector<int>, 2>> neighbours(nodes.size());
    for (const Edge& edge : edges) {
        neighbours[edge.from][kForwards].push_back(edge.to);
        neighbours[edge.to][alongEdges ? kBackwards : kForwards].push_back(edge.from);
    }
    std::vector<int> newIndex(nodes.size(), -1);
    newIndex[centre] = 0;
    std::vector<std::pair<int, int>> queue{{centre, kForwards}, {centre, kBackwards}};
    for (std::size_t next = 0; next < queue.size(); ++next) {
        const auto [node, direction] = queue[next];
        for (const int neighbour : neighbours[node][direction])
            if (queue.size() <= limit && std::exchange(newIndex[neighbour], 0) < 0)
                queue.emplace_back(neighbour, direction);
    }

    for (std::size_t index = 0, left = alongEdges ? kMaxMarkedStrangers : 0; index < nodes.size() && left > 0;
         ++index)
        if (nodes[index].mark != Mark::Same && std::exchange(newIndex[index], 0) < 0)
            --left;

    Graph part{.horizontal = horizontal};
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        if (newIndex[index] < 0)
            continue;
        newIndex[index] = static_cast<int>(part.nodes.size());
        part.nodes.push_back(nodes[index]);
    }
    for (const Edge& edge : edges)
        if (newIndex[edge.from] >= 0 && newIndex[edge.to] >= 0)
            part.edges.push_back(
                {.from = newIndex[edge.from], .to = newIndex[edge.to], .mark = edge.mark, .back = edge.back});
    return part;
}

QString Graph::toDot() const {
    QString dot = QString("digraph {\n  rankdir=%1;\n  node [shape=box, fontname=monospace];\n")
                      .arg(horizontal ? "LR" : "TB");
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        const Node& node = nodes[index];
        QString label;
        for (const QString& line : QStringList{node.heading()} + node.body)
            label += escapedForDot(line) + "\\l";
        dot += "  n" + QString::number(index) + " [label=\"" + label + "\", color=" + colorOf(node.mark) +
               (node.strong  ? ", style=bold"
                : node.faint ? ", style=dotted"
                             : "") +
               "];\n";
    }
    for (const Edge& edge : edges)
        dot += QString("  n%1 -> n%2 [color=%3%4];\n")
                   .arg(edge.from)
                   .arg(edge.to)
                   .arg(colorOf(edge.mark), edge.back ? ", style=dashed" : "");
    return dot + "}\n";
}

} // namespace irscope

#include "core/analysis/graph/Graph.h"

#include <array>

namespace irscope {
namespace {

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

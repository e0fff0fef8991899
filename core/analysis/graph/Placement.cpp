#include "core/analysis/graph/Placement.h"

#include "core/support/Program.h"
#include "core/support/Text.h"

#include <QStandardPaths>

namespace irscope {
namespace {

constexpr double kPointsPerInch = 72;
constexpr int kPatienceMs = 1000;
constexpr int kLastResortMs = 20'000;
constexpr std::size_t kHopelessNodes = 1000;
constexpr std::size_t kNeighbourhood = 60;

QSizeF sizeOf(const Graph::Node& node, const Lettering& lettering) {
    qsizetype columns = node.title.size() + 4; // with room for the signs, so that a mark moves nothing
    for (const QString& line : node.body)
        columns = std::max(columns, line.size());
    return {static_cast<double>(columns) * lettering.character.width() + 2 * lettering.padding,
            static_cast<double>(node.body.size() + 1) * lettering.character.height() + 2 * lettering.padding};
}

bool fits(const Placement& placement, const Graph& graph, const Lettering& lettering) {
    const auto hasRoom = [&](const Graph::Node& node) {
        const QSizeF room = placement.nodes.value(node.key).size() + QSizeF(1, 1);
        const QSizeF needed = sizeOf(node, lettering);
        // A node that has lost its body must not keep the room for it.
        return room.expandedTo(needed) == room &&
               (!node.body.empty() || room.height() < 1.5 * needed.height());
    };
    const auto isRouted = [&](const Graph::Edge& edge) {
        return placement.edges.contains({graph.nodes[edge.from].key, graph.nodes[edge.to].key});
    };
    // With most nodes gone, the rest would be lost in the gaps.
    return 2 * std::ssize(graph.nodes) >= placement.nodes.size() &&
           std::ranges::all_of(graph.nodes, hasRoom) && std::ranges::all_of(graph.edges, isRouted);
}

/// Graphviz gets only numbers, and none of the user's text.
QByteArray toBareDot(const Graph& graph, const Lettering& lettering) {
    QString dot =
        QString(
            R"(digraph { rankdir=%1; nodesep=0.08; ranksep=%2; node [shape=box, fixedsize=true, label=""]; edge [arrowhead=none];)")
            .arg(graph.horizontal ? "LR" : "TB", graph.horizontal ? "0.4" : "0.25");
    for (std::size_t index = 0; index < graph.nodes.size(); ++index) {
        const QSizeF inches = sizeOf(graph.nodes[index], lettering) / kPointsPerInch;
        dot += QString("%1 [width=%2, height=%3];\n").arg(index).arg(inches.width()).arg(inches.height());
    }
    for (const Graph::Edge& edge : graph.edges)
        dot += QString("%1 -> %2;\n").arg(edge.from).arg(edge.to);
    return dot.toUtf8() + '}';
}

/// Lines of "node NAME X Y WIDTH HEIGHT ..." and "edge FROM TO COUNT X Y ...", in inches, with Y upwards.
Placement parsePlain(const QByteArray& plain, const Graph& graph) {
    Placement placement;
    for (const QByteArray& line : QByteArray(plain).replace("\\\n", "").split('\n')) {
        const QList<QByteArray> words = line.split(' ');
        const auto number = [&](qsizetype index) { return words.value(index).toDouble() * kPointsPerInch; };
        const auto key = [&](qsizetype index) { return graph.nodes.at(words.value(index).toUInt()).key; };
        if (words.front() == "node")
            placement.nodes.insert(
                key(1), {number(2) - number(4) / 2, -number(3) - number(5) / 2, number(4), number(5)});
        if (words.front() != "edge")
            continue;
        QList<QPointF> points;
        for (qsizetype point = 0; point < words.value(3).toInt(); ++point)
            points << QPointF(number(4 + 2 * point), -number(5 + 2 * point));
        placement.edges.insert({key(1), key(2)}, points);
    }
    return placement;
}

/// Nothing if time ran out.
Result<std::optional<Placement>> runDot(const Graph& graph, const Lettering& lettering, int limitMs,
                                        const std::stop_token& stop) {
    if (QStandardPaths::findExecutable("dot").isEmpty())
        return fail("Graphviz's dot, which lays graphs out, is missing", "Install the package graphviz.");
    const Captured dot =
        TRY(captureProgram({.program = "dot",
                            .arguments = {"-Tplain"},
                            .inputBytes = toBareDot(graph, lettering).toStdString(),
                            .limits = {.time = std::chrono::milliseconds(limitMs), .stop = stop}}));
    if (dot.exit.wasStopped())
        return std::nullopt;
    Placement placement = parsePlain(QByteArray::fromStdString(dot.output), graph);
    if (placement.nodes.size() != std::ssize(graph.nodes))
        return fail("Graphviz could not lay this graph out: " + toQString(dot.errors).trimmed());
    return placement;
}

} // namespace

Result<Drawing> draw(Graph graph, const QString& centre, const Lettering& lettering,
                     const Placement& previous, const std::stop_token& stop) {
    if (graph.nodes.empty())
        return Drawing();
    if (fits(previous, graph, lettering))
        return Drawing{.graph = std::move(graph), .placement = previous};
    if (graph.nodes.size() > kNeighbourhood && graph.nodes.size() < kHopelessNodes)
        if (std::optional<Placement> placement = TRY(runDot(graph, lettering, kPatienceMs, stop)))
            return Drawing{.graph = std::move(graph), .placement = *std::move(placement)};

    Graph part = graph.nodes.size() > kNeighbourhood
                     ? graph.around(std::max(graph.indexOf(centre), 0), kNeighbourhood, false)
                     : graph;
    std::optional<Placement> placement = TRY(runDot(part, lettering, kLastResortMs, stop));
    if (!placement)
        return fail("Graphviz took too long over this graph");
    const std::size_t leftOut = graph.nodes.size() - part.nodes.size();
    return Drawing{.graph = std::move(part), .placement = *std::move(placement), .leftOut = leftOut};
}

} // namespace irscope

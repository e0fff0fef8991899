// Where a graph's nodes and edges go. Graphviz decides, in a child process that can be ended.
#pragma once

#include "core/analysis/graph/Graph.h"
#include "core/support/Result.h"

#include <QHash>
#include <QRectF>

#include <stop_token>

namespace irscope {

/// By key, so that it can serve the graph of a later step.
struct Placement {
    QHash<QString, QRectF> nodes;
    QHash<std::pair<QString, QString>, QList<QPointF>> edges; ///< the control points of cubic Bézier curves
};

struct Drawing {
    Graph graph;
    Placement placement;
    std::size_t leftOut = 0; ///< nodes, because the whole graph was too large
};

/// The size of a character of the nodes' fixed-width font, and the room around their text.
struct Lettering {
    QSizeF character;
    double padding = 0;
};

/// Keeps the `previous` places if they fit. A graph that takes over a second is cut down to what is near
/// `centre`.
Result<Drawing> draw(Graph graph, const QString& centre, const Lettering& lettering,
                     const Placement& previous, const std::stop_token& stop = {});

} // namespace irscope

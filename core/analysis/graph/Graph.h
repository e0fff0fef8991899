// A graph to draw, with what a step did to it.
#pragma once

#include <QStringList>

#include <vector>

namespace irscope {

struct Graph {
    enum class Mark : std::uint8_t { Same, Added, Removed, Changed };

    struct Node {
        QString key; ///< the same from step to step
        QString title;
        QStringList body;
        Mark mark = Mark::Same;
        bool strong = false; ///< an entry
        bool faint = false;  ///< a declaration
        bool warns = false;
        int line = 0; ///< where a block starts in its function's text

        /// With a sign for its mark, which so needs no colour.
        QString heading() const;
        bool operator==(const Node&) const = default;
    };

    struct Edge {
        int from = 0;
        int to = 0;
        Mark mark = Mark::Same;
        bool back = false;

        bool operator==(const Edge&) const = default;
    };

    std::vector<Node> nodes;
    std::vector<Edge> edges;
    bool horizontal = false;

    bool operator==(const Graph&) const = default;

    /// -1 if there is none.
    int indexOf(const QString& key) const;

    /// The nodes nearest to one, and the edges among them. `alongEdges` leaves out mere siblings.
    Graph around(int centre, std::size_t limit, bool alongEdges) const;

    QString toDot() const;
};

} // namespace irscope

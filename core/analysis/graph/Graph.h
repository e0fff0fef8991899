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
        QString tip; ///< a function's whole name, or the code of a block whose body is not drawn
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

    /// About how many nodes a layout has to put side by side.
    int breadth() const;

    /// The lines of text, and the nodes, on the path without back edges that has the most lines.
    std::pair<int, int> longestPath() const;

    /// Each body becomes its node's tip.
    Graph withoutBodies() const;

    /// The nodes nearest to one, and the edges among them. `alongEdges` leaves out mere siblings, but keeps
    /// the first few nodes that the step added or removed.
    Graph around(int centre, std::size_t limit, bool alongEdges) const;

    QString toDot() const;
};

} // namespace irscope

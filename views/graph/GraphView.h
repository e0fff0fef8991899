// Draws a graph that Graphviz has laid out. Drag to pan, and turn the wheel to zoom.
#pragma once

#include "core/analysis/graph/Placement.h"

#include <QGraphicsView>

namespace irscope {

class GraphView : public QGraphicsView {
    Q_OBJECT

public:
    explicit GraphView(const QString& name);

    static Lettering lettering();

    /// How many nodes of one line fit above one another at a size that can be read.
    static int readableRowsIn(int height);
    /// Whether a graph that runs downwards fits into that many rows with the text in its nodes.
    static bool fitsWithBodies(const Graph& graph, int rows);

    /// Fits the graph into the view. If that makes it too small to read, it shows the part around the
    /// selected node. If the places are the same as before, a view that the user has moved stays where it is.
    void setDrawing(Drawing drawing);
    const Drawing& drawing() const { return drawing_; }

    /// The selected node, and the edges that are highlighted with it.
    void setHighlight(const QString& selected, const QSet<std::pair<QString, QString>>& litEdges);
    const QString& selected() const { return selected_; }
    const QSet<std::pair<QString, QString>>& litEdges() const { return lit_; }

    /// A line of small text in the corner.
    void setCaption(const QString& caption);
    const QString& caption() const { return caption_; }

    /// Shows the whole graph, however small that makes it.
    void fit();
    void zoom(double factor);
    void centreOn(const QString& key);

    QByteArray toSvg() const;
    QByteArray toPng() const;

Q_SIGNALS:
    void nodeClicked(const QString& key);

protected:
    void drawBackground(QPainter* painter, const QRectF& area) override;
    void drawForeground(QPainter* painter, const QRectF& area) override;
    bool viewportEvent(QEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    QRectF bounds() const;
    const Graph::Node* nodeAt(QPoint position) const;
    void frame();
    void scaleTo(double wanted);
    double scaleThatFits() const;
    void paintOverview(QPainter& painter) const;
    void paintGraph(QPainter& painter, const QRectF& area) const;
    void paintEdge(QPainter& painter, const Graph::Edge& edge, const QRectF& area) const;
    void paintNode(QPainter& painter, const Graph::Node& node) const;

    Drawing drawing_;
    QString selected_;
    QSet<std::pair<QString, QString>> lit_;
    QString caption_;
    QPoint pressed_;
    bool movedByUser_ = false;
};

} // namespace irscope

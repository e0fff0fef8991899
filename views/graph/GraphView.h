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

    /// If the places are the same as before, the view stays where it is.
    void setDrawing(Drawing drawing);
    const Drawing& drawing() const { return drawing_; }

    /// The selected node, and the nodes and edges that are lit with it.
    void setHighlight(const QString& selected, const QSet<std::pair<QString, QString>>& litEdges);
    const QString& selected() const { return selected_; }
    const QSet<std::pair<QString, QString>>& litEdges() const { return lit_; }

    void fit();
    void zoom(double factor);
    void centreOn(const QString& key);

    QByteArray toSvg() const;
    QByteArray toPng() const;

Q_SIGNALS:
    void nodeClicked(const QString& key);

protected:
    void drawBackground(QPainter* painter, const QRectF& area) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    QRectF bounds() const;
    void paintGraph(QPainter& painter, const QRectF& area) const;
    void paintEdge(QPainter& painter, const Graph::Edge& edge, const QRectF& area) const;
    void paintNode(QPainter& painter, const Graph::Node& node) const;

    Drawing drawing_;
    QString selected_;
    QSet<std::pair<QString, QString>> lit_;
    QPoint pressed_;
};

} // namespace irscope

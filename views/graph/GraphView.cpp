#include "views/graph/GraphView.h"

#include "views/session/Saving.h"
#include "views/theme/Theme.h"

#include <QApplication>
#include <QBuffer>
#include <QMenu>
#include <QPainterPath>
#include <QSvgGenerator>
#include <QToolTip>
#include <QWheelEvent>

#include <cmath>

namespace irscope {
namespace {

using Mark = Graph::Mark;

constexpr double kMargin = 6;
constexpr double kMinZoom = 0.02;
constexpr double kMaxZoom = 4;
constexpr double kReadableZoom = 0.75;
constexpr double kPadding = 3;
constexpr double kGapBetweenRows = 6;
constexpr double kGapBetweenRanks = 18;
constexpr int kOverviewSize = 130;
constexpr double kMaxPngPixels = 60e6;

/// In pixels, so that it is the same on the screen and in an export.
QFont nodeFont() {
    QFont font = theme::codeFont();
    font.setPixelSize(QFontInfo(QFont()).pixelSize()); // a graph has a zoom of its own
    font.setHintingPreference(QFont::PreferNoHinting);
    return font;
}

QColor inkOf(Mark mark, const QColor& otherwise) {
    const theme::Colors& colors = theme::colors();
    return std::array{otherwise, colors.added, colors.removed, colors.changed}.at(static_cast<int>(mark));
}

} // namespace

GraphView::GraphView(const QString& name) {
    setAccessibleName(name);
    setScene(new QGraphicsScene(this));
    setFrameShape(QFrame::NoFrame);
    setDragMode(ScrollHandDrag);
    setTransformationAnchor(AnchorUnderMouse);
    setResizeAnchor(AnchorViewCenter);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setViewportUpdateMode(FullViewportUpdate); // the caption and the overview do not scroll
    setAcceptDrops(false);
    setMinimumSize(1, 1);
}

Lettering GraphView::lettering() {
    const QFontMetricsF metrics(nodeFont());
    return {.character = {metrics.horizontalAdvance(u'x'), metrics.height()}, .padding = kPadding};
}

int GraphView::readableRowsIn(int height) {
    const double row = lettering().character.height() + 2 * kPadding + kGapBetweenRows;
    return static_cast<int>(height / (row * kReadableZoom));
}

bool GraphView::fitsWithBodies(const Graph& graph, int rows) {
    const double line = lettering().character.height();
    const auto [lines, nodes] = graph.longestPath();
    return nodes <= 1 || lines * line + nodes * (2 * kPadding + kGapBetweenRanks) <=
                             rows * (line + 2 * kPadding + kGapBetweenRows);
}

QRectF GraphView::bounds() const {
    QRectF all;
    for (const Graph::Node& node : drawing_.graph.nodes)
        all |= drawing_.placement.nodes.value(node.key);
    for (const Graph::Edge& edge : drawing_.graph.edges)
        all |= QPolygonF(drawing_.placement.edges.value(
                             {drawing_.graph.nodes[edge.from].key, drawing_.graph.nodes[edge.to].key}))
                   .boundingRect();
    return all.adjusted(-kMargin, -kMargin, kMargin, kMargin);
}

void GraphView::setDrawing(Drawing drawing) {
    const bool moved = drawing.placement.nodes != drawing_.placement.nodes;
    drawing_ = std::move(drawing);
    viewport()->update();
    // With room around it, so that any node can be dragged to the middle.
    setSceneRect(bounds().adjusted(-4000, -4000, 4000, 4000));
    if (moved || !movedByUser_)
        frame();
}

void GraphView::frame() {
    movedByUser_ = false;
    scaleTo(std::max(scaleThatFits(), kReadableZoom));
    centreOn(selected_);
}

void GraphView::resizeEvent(QResizeEvent* event) {
    QGraphicsView::resizeEvent(event);
    if (!movedByUser_)
        frame();
}

void GraphView::setCaption(const QString& caption) {
    caption_ = caption;
    viewport()->update();
}

void GraphView::setHighlight(const QString& selected, const QSet<std::pair<QString, QString>>& litEdges) {
    lit_ = litEdges;
    const QRect box = mapFromScene(drawing_.placement.nodes.value(selected)).boundingRect();
    if (std::exchange(selected_, selected) != selected && drawing_.placement.nodes.contains(selected) &&
        !viewport()->rect().contains(box))
        centreOn(selected);
    viewport()->update();
}

double GraphView::scaleThatFits() const {
    const QRectF all = bounds();
    return std::min({viewport()->width() / all.width(), viewport()->height() / all.height(), 1.0});
}

void GraphView::fit() {
    zoom(scaleThatFits() / transform().m11());
    centerOn(bounds().center());
}

void GraphView::zoom(double factor) {
    movedByUser_ = true;
    scaleTo(transform().m11() * factor);
}

void GraphView::scaleTo(double wanted) {
    const double factor = std::clamp(wanted, kMinZoom, kMaxZoom) / transform().m11();
    scale(factor, factor);
}

/// Without leaving more empty room at the graph's edges than it must.
void GraphView::centreOn(const QString& key) {
    if (drawing_.graph.nodes.empty())
        return;
    const QRectF box =
        drawing_.placement.nodes.value(drawing_.graph.nodes[std::max(drawing_.graph.indexOf(key), 0)].key);
    const QRectF all = bounds();
    const QSizeF half = QSizeF(viewport()->size()) / transform().m11() / 2;
    // Of a node that is larger than the view, the start of the text is what must be in sight.
    const QPointF node(std::min(box.center().x(), box.left() - kMargin + half.width()),
                       std::min(box.center().y(), box.top() - kMargin + half.height()));
    const auto within = [](double wanted, double low, double high) {
        return low < high ? std::clamp(wanted, low, high) : (low + high) / 2;
    };
    centerOn(within(node.x(), all.left() + half.width(), all.right() - half.width()),
             within(node.y(), all.top() + half.height(), all.bottom() - half.height()));
}

void GraphView::drawBackground(QPainter* painter, const QRectF& area) {
    paintGraph(*painter, area);
}

void GraphView::drawForeground(QPainter* painter, const QRectF& /*area*/) {
    painter->save();
    painter->resetTransform();
    paintOverview(*painter);
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.85);
    painter->setFont(small);
    const QFontMetrics metrics(small);
    const QString text = metrics.elidedText(caption_, Qt::ElideRight, viewport()->width() - 8);
    const QRect box(0, viewport()->height() - metrics.height(), metrics.horizontalAdvance(text) + 8,
                    metrics.height());
    if (!text.isEmpty())
        painter->fillRect(box, theme::colors().paper);
    painter->setPen(theme::colors().faint);
    painter->drawText(box, Qt::AlignCenter | Qt::TextSingleLine, text);
    painter->restore();
}

/// The whole graph in a corner, with a frame around the part that is in sight.
void GraphView::paintOverview(QPainter& painter) const {
    const QRectF all = bounds();
    const QRectF inSight = mapToScene(viewport()->rect()).boundingRect();
    if (drawing_.graph.nodes.empty() || viewport()->height() < 2 * kOverviewSize ||
        inSight.adjusted(-kMargin, -kMargin, kMargin, kMargin).contains(all))
        return;
    const theme::Colors& colors = theme::colors();
    const double factor = std::min(kOverviewSize / all.width(), 2 * kOverviewSize / all.height());
    // It takes the upper corner that is further from the selected node.
    const bool isLeft = drawing_.placement.nodes.value(selected()).center().x() > inSight.center().x();
    const QTransform toCorner =
        QTransform::fromTranslate(-(isLeft ? all.left() : all.right()), -all.top()) *
        QTransform::fromScale(factor, factor) *
        QTransform::fromTranslate(isLeft ? kMargin : viewport()->width() - kMargin, kMargin);
    painter.setPen(colors.border);
    painter.setBrush(colors.window);
    painter.drawRect(toCorner.mapRect(all));
    for (const Graph::Node& node : drawing_.graph.nodes)
        painter.fillRect(toCorner.mapRect(drawing_.placement.nodes.value(node.key)),
                         inkOf(node.mark, colors.handle));
    painter.setPen(colors.accent);
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(toCorner.mapRect(inSight & all));
}

void GraphView::paintGraph(QPainter& painter, const QRectF& area) const {
    painter.fillRect(area, theme::colors().paper);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(nodeFont());
    for (const Graph::Edge& edge : drawing_.graph.edges)
        paintEdge(painter, edge, area);
    for (const Graph::Node& node : drawing_.graph.nodes)
        if (area.adjusted(-2, -2, 2, 2).intersects(drawing_.placement.nodes.value(node.key)))
            paintNode(painter, node);
}

void GraphView::paintEdge(QPainter& painter, const Graph::Edge& edge, const QRectF& area) const {
    const std::pair ends(drawing_.graph.nodes[edge.from].key, drawing_.graph.nodes[edge.to].key);
    const QList<QPointF> points = drawing_.placement.edges.value(ends);
    const QMarginsF arrowhead(kMargin, kMargin, kMargin, kMargin);
    if (points.size() < 4 || !area.intersects(QPolygonF(points).boundingRect() + arrowhead))
        return;
    QPainterPath curve(points.front());
    for (qsizetype index = 1; index + 2 < points.size(); index += 3)
        curve.cubicTo(points[index], points[index + 1], points[index + 2]);

    const theme::Colors& colors = theme::colors();
    const bool lit = lit_.contains(ends);
    const QColor ink = inkOf(edge.mark, lit ? colors.accent : edge.back ? colors.global : colors.faint);
    painter.strokePath(curve, QPen(ink, lit || edge.mark == Mark::Added ? 2.2 : 1.1,
                                   edge.mark == Mark::Removed ? Qt::DotLine
                                   : edge.back                ? Qt::DashLine
                                                              : Qt::SolidLine));
    QLineF side(points.back(), curve.pointAtPercent(0.97));
    side.setLength(8);
    QPolygonF head{points.back()};
    for (const double turn : {22, -44}) {
        side.setAngle(side.angle() + turn);
        head << side.p2();
    }
    painter.setPen(Qt::NoPen);
    painter.setBrush(ink);
    painter.drawPolygon(head);
}

void GraphView::paintNode(QPainter& painter, const Graph::Node& node) const {
    const theme::Colors& colors = theme::colors();
    const QRectF box = drawing_.placement.nodes.value(node.key);
    const bool isSelected = node.key == selected_;
    const QColor fill = std::array{node.strong ? colors.heading : colors.paper, colors.addedLine,
                                   colors.removedLine, colors.changedLine}
                            .at(static_cast<int>(node.mark));
    painter.setPen(QPen(isSelected ? colors.accent : inkOf(node.mark, colors.faint), isSelected ? 2.5 : 1,
                        node.faint ? Qt::DashLine : Qt::SolidLine));
    painter.setBrush(fill);
    const double radius = node.strong && node.body.empty() ? box.height() / 2 : 2;
    painter.drawRoundedRect(box, radius, radius);
    if (painter.transform().m11() < 0.25)
        return; // too small to read

    const Lettering letters = lettering();
    QRectF line(box.topLeft() + QPointF(letters.padding, letters.padding),
                QSizeF(box.width() - 2 * letters.padding, letters.character.height()));
    painter.setPen(node.faint ? colors.faint : node.body.empty() ? colors.text : colors.global);
    painter.drawText(line, Qt::TextSingleLine | (node.body.empty() ? Qt::AlignHCenter : Qt::AlignLeft),
                     node.heading());
    painter.setPen(colors.text);
    for (const QString& text : node.body) {
        line.translate(0, line.height());
        painter.drawText(line, Qt::TextSingleLine, text);
    }
}

QByteArray GraphView::toSvg() const {
    QBuffer buffer;
    QSvgGenerator svg;
    svg.setOutputDevice(&buffer);
    svg.setSize(bounds().size().toSize());
    svg.setViewBox(bounds());
    QPainter painter(&svg);
    paintGraph(painter, bounds());
    painter.end();
    return buffer.data();
}

QByteArray GraphView::toPng() const {
    const QRectF all = bounds();
    const double factor = std::min({2.0, std::sqrt(kMaxPngPixels / (all.width() * all.height())),
                                    30'000 / std::max(all.width(), all.height())});
    QImage image((all.size() * factor).toSize(), QImage::Format_RGB32);
    image.fill(theme::colors().paper);
    QPainter painter(&image);
    painter.scale(factor, factor);
    painter.translate(-all.topLeft());
    paintGraph(painter, all);
    painter.end();
    QBuffer buffer;
    image.save(&buffer, "PNG");
    return buffer.data();
}

void GraphView::wheelEvent(QWheelEvent* event) {
    zoom(std::pow(1.0015, event->angleDelta().y()));
}

void GraphView::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Plus || event->key() == Qt::Key_Equal || event->key() == Qt::Key_Minus)
        zoom(event->key() == Qt::Key_Minus ? 0.8 : 1.25);
    else if (event->key() == Qt::Key_0)
        fit();
    else
        QGraphicsView::keyPressEvent(event);
    movedByUser_ |= event->key() >= Qt::Key_Left && event->key() <= Qt::Key_PageDown;
}

void GraphView::mousePressEvent(QMouseEvent* event) {
    pressed_ = event->pos();
    QGraphicsView::mousePressEvent(event);
}

void GraphView::mouseReleaseEvent(QMouseEvent* event) {
    QGraphicsView::mouseReleaseEvent(event);
    if (event->button() != Qt::LeftButton)
        return;
    if ((event->pos() - pressed_).manhattanLength() >= QApplication::startDragDistance())
        movedByUser_ = true;
    else if (const Graph::Node* node = nodeAt(event->pos()))
        Q_EMIT nodeClicked(QString(node->key));
}

const Graph::Node* GraphView::nodeAt(QPoint position) const {
    const auto node = std::ranges::find_if(drawing_.graph.nodes, [&](const Graph::Node& each) {
        return drawing_.placement.nodes.value(each.key).contains(mapToScene(position));
    });
    return node != drawing_.graph.nodes.end() ? &*node : nullptr;
}

bool GraphView::viewportEvent(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QGraphicsView::viewportEvent(event);
    const auto& help = *static_cast<QHelpEvent*>(event);
    const Graph::Node* node = nodeAt(help.pos());
    QToolTip::showText(help.globalPos(), node != nullptr ? theme::plainToolTip(node->tip) : QString(), this);
    return true;
}

/// Only a call graph runs from left to right, and its keys are the symbols.
void GraphView::contextMenuEvent(QContextMenuEvent* event) {
    const Graph::Node* node = nodeAt(event->pos());
    if (node == nullptr)
        return;
    QMenu menu;
    menu.addAction(tr("&Copy Name"),
                   [this, name = drawing_.graph.horizontal ? node->key : node->title.section(" · ", 0, 0)] {
                       copyToClipboard(this, name);
                   });
    menu.exec(event->globalPos());
}

} // namespace irscope

// The size of the input over the time of a reduction.
#pragma once

#include <QElapsedTimer>
#include <QTimer>
#include <QWidget>

namespace irscope {

class SizePlot : public QWidget {
    Q_OBJECT

public:
    SizePlot();

    void start();
    void add(int lines);
    void stop() { ticks_.stop(); }

    const std::vector<QPointF>& points() const { return points_; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::vector<QPointF> points_; ///< seconds, and lines
    double seconds_ = 0;
    QElapsedTimer clock_;
    QTimer ticks_;
};

} // namespace irscope

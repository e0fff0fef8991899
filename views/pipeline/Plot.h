// A figure over the outline's rows. A click or a drag selects a row.
#pragma once

#include "views/session/Session.h"

#include <QWidget>

namespace irscope {

class Plot : public QWidget {
    Q_OBJECT

public:
    struct Point {
        std::optional<int> value;
        bool isEstimate = false;
    };

    Plot(Session& session, const QString& name, int lines);

    /// There is a point for each row of the overview. `unit` is what they count.
    void setPoints(std::shared_ptr<const Session::Overview> overview, std::vector<Point> points,
                   const QString& unit);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override { mouseMoveEvent(event); }
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    QString describe(int row) const;

    Session& session_;
    std::shared_ptr<const Session::Overview> overview_;
    std::vector<Point> points_;
    QString unit_;
};

} // namespace irscope

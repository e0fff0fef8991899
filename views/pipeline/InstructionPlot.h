// The number of instructions over the outline's rows. A click or a drag selects a row.
#pragma once

#include "views/session/Session.h"

#include <QWidget>

namespace irscope {

class InstructionPlot : public QWidget {
    Q_OBJECT

public:
    explicit InstructionPlot(Session& session);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override { mouseMoveEvent(event); }
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    Session& session_;
};

} // namespace irscope

// A scroll bar that shows where the changes of a diff and the hits of a search are.
#pragma once

#include "views/theme/Theme.h"

#include <QScrollBar>

namespace irscope {

class ChangeRuler : public QScrollBar {
    Q_OBJECT

public:
    /// Lines of one colour, in the left or the right half of the bar, or in both.
    struct Band {
        int firstLine = 0;
        int endLine = 0;
        QColor theme::Colors::* color = nullptr;
        Qt::Edges halves = Qt::LeftEdge | Qt::RightEdge;
    };

    ChangeRuler() : QScrollBar(Qt::Vertical) {}

    void setChanges(std::vector<Band> bands);
    void setHits(const std::vector<int>& lines);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::vector<Band> changes_;
    std::vector<Band> hits_;
};

} // namespace irscope

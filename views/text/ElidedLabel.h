// One line of plain text that never widens its pane. What does not fit is in its tool tip.
#pragma once

#include <QLabel>

namespace irscope {

class ElidedLabel : public QLabel {
    Q_OBJECT

public:
    explicit ElidedLabel(const QString& name);

    void setLine(const QString& text);

protected:
    void paintEvent(QPaintEvent* event) override;
};

} // namespace irscope

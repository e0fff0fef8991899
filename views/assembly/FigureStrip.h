// A kernel's figures, each in a box of its own, in as many rows as the width calls for.
#pragma once

#include <QWidget>

namespace irscope {

class FigureStrip : public QWidget {
    Q_OBJECT

public:
    FigureStrip();

    /// Such as "351 instructions". Those that count spills are drawn as warnings.
    void setPhrases(const QStringList& phrases);
    const QStringList& phrases() const { return phrases_; }

    /// Where each is drawn at that width.
    std::vector<QRect> boxesAt(int width) const;

    int heightForWidth(int width) const override;
    QSize sizeHint() const override;

Q_SIGNALS:
    void spillsClicked();

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    QFont fontOf(bool isNumber) const;

    QStringList phrases_;
};

} // namespace irscope

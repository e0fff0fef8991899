// A label whose text changes at each step. It takes the room that it is given, so that a new text does not
// have its neighbours laid out and painted again.
#pragma once

#include <QLabel>

namespace irscope {

class Readout : public QWidget {
public:
    Readout() {
        label_->setTextFormat(Qt::PlainText);
        label_->setContentsMargins(4, 0, 4, 0);
        setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    }

    QLabel& label() const { return *label_; }
    QSize sizeHint() const override { return {0, fontMetrics().height()}; }

protected:
    void resizeEvent(QResizeEvent* /*event*/) override { label_->resize(size()); }

private:
    QLabel* label_ = new QLabel(this);
};

} // namespace irscope

// After a new selection, holds a window's painting back for a moment, until its panes have their contents.
//
// Each pane's answer would otherwise cost a frame of its own, and the panes would show different steps
// meanwhile.
#pragma once

#include <QTimer>

namespace irscope {

class FrameGate : public QObject {
public:
    explicit FrameGate(QWidget* window);

    /// While a key repeats, frames still get through.
    void close();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void open();

    QTimer patience_;
    bool holdsFrame_ = false;
};

} // namespace irscope

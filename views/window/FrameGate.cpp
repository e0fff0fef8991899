#include "views/window/FrameGate.h"

#include "views/session/LatestJob.h"

#include <QCoreApplication>
#include <QPointer>
#include <QWidget>

namespace irscope {
namespace {

constexpr std::chrono::milliseconds kPatience(40);

} // namespace

FrameGate::FrameGate(QWidget* window) : QObject(window) {
    window->installEventFilter(this);
    patience_.setSingleShot(true);
    patience_.setInterval(kPatience);
    connect(&patience_, &QTimer::timeout, this, &FrameGate::open);
}

void FrameGate::close() {
    if (!holdsFrame_)
        patience_.start();
}

bool FrameGate::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() != QEvent::UpdateRequest || !patience_.isActive() || !LatestJob::anyUrgent())
        return false;
    if (!std::exchange(holdsFrame_, true))
        LatestJob::afterUrgentWork([gate = QPointer(this)] {
            if (gate)
                gate->open();
        });
    return true;
}

void FrameGate::open() {
    if (std::exchange(holdsFrame_, false))
        QCoreApplication::postEvent(parent(), new QEvent(QEvent::UpdateRequest), Qt::LowEventPriority);
}

} // namespace irscope

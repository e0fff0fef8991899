#include "views/session/LatestJob.h"

#include <QCoreApplication>
#include <QThreadPool>

namespace irscope {
namespace {

/// Recordings, replays and layouts mostly wait for a child process, and must not hold up a diff.
constexpr int kThreads = 12;

int pending = 0; // belongs to the UI thread

QThreadPool& pool() {
    static QThreadPool threads;
    threads.setMaxThreadCount(kThreads);
    return threads;
}

} // namespace

void LatestJob::launch(std::function<std::function<void()>(const std::stop_token&)> work) {
    cancel();
    stop_ = {};
    ++pending;
    pool().start([work = std::move(work), stop = stop_.get_token()] {
        if (!stop.stop_requested())
            post(stop, work(stop));
        post({}, [] { --pending; });
    });
}

void LatestJob::post(const std::stop_token& stop, std::function<void()> call) {
    QMetaObject::invokeMethod(
        QCoreApplication::instance(),
        [stop, call = std::move(call)] {
            if (!stop.stop_requested())
                call();
        },
        Qt::QueuedConnection);
}

bool LatestJob::anyPending() {
    return pending > 0;
}

void LatestJob::waitForAll() {
    pool().waitForDone();
}

} // namespace irscope

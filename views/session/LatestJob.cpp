#include "views/session/LatestJob.h"

#include <QCoreApplication>
#include <QThreadPool>

#include <condition_variable>

namespace irscope {
namespace {

/// Recordings, replays and layouts mostly wait for a child process, and must not hold up a diff.
constexpr int kThreads = 12;

constexpr std::chrono::milliseconds kLeadOfUrgentWork(50);

std::array<int, 2> pending; // by pace; it belongs to the UI thread

QThreadPool& pool() {
    static QThreadPool threads;
    threads.setMaxThreadCount(kThreads);
    return threads;
}

} // namespace

void LatestJob::launch(std::function<std::function<void()>(const std::stop_token&)> work) {
    cancel();
    stop_ = {};
    int& count = ++pending.at(static_cast<std::size_t>(pace_));
    pool().start([work = std::move(work), stop = stop_.get_token(), pace = pace_, &count] {
        if (std::mutex mutex; pace == Pace::Later) {
            std::unique_lock lock(mutex);
            std::condition_variable_any().wait_for(lock, stop, kLeadOfUrgentWork, [] { return false; });
        }
        if (!stop.stop_requested())
            post(stop, work(stop));
        post({}, [&count] { --count; });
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
    return pending != std::array{0, 0};
}

bool LatestJob::anyUrgent() {
    return pending.at(static_cast<std::size_t>(Pace::Urgent)) > 0;
}

void LatestJob::waitForAll() {
    pool().waitForDone();
}

} // namespace irscope

#include "views/session/LatestJob.h"

#include <QCoreApplication>
#include <QThreadPool>

#include <condition_variable>
#include <sys/resource.h>
#include <unistd.h>

namespace irscope {
namespace {

/// Recordings, replays and layouts mostly wait for a child process, and must not hold up a diff.
constexpr int kThreads = 12;

constexpr std::chrono::milliseconds kLeadOfUrgentWork(50);
constexpr int kNicenessOfLaterWork = 12;

// These belong to the UI thread.
std::array<int, 3> pending; // by pace
std::vector<std::function<void()>> waitingForUrgentWork;

/// Background jobs get their own thread pool, because a thread cannot raise its priority again.
QThreadPool& poolFor(LatestJob::Pace pace) {
    static std::array<QThreadPool, 2> pools;
    QThreadPool& pool = pools.at(pace == LatestJob::Pace::Later ? 1 : 0);
    pool.setMaxThreadCount(kThreads);
    return pool;
}

/// Lets urgent work go first. The processes that this thread starts inherit its niceness.
void giveWay(const std::stop_token& stop) {
    setpriority(PRIO_PROCESS, gettid(), kNicenessOfLaterWork);
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, stop, kLeadOfUrgentWork, [] { return false; });
}

} // namespace

void LatestJob::launch(std::function<std::function<void()>(const std::stop_token&)> work) {
    cancel();
    stop_ = {};
    int& count = ++pending.at(static_cast<std::size_t>(pace_));
    poolFor(pace_).start([work = std::move(work), stop = stop_.get_token(), pace = pace_, &count] {
        if (pace == Pace::Later)
            giveWay(stop);
        if (!stop.stop_requested())
            post(stop, work(stop));
        post({}, [&count] {
            --count;
            if (!anyUrgent())
                for (const std::function<void()>& call : std::exchange(waitingForUrgentWork, {}))
                    call();
        });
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
    return pending != std::array{0, 0, 0};
}

bool LatestJob::anyUrgent() {
    return pending.at(static_cast<std::size_t>(Pace::Urgent)) > 0;
}

void LatestJob::afterUrgentWork(std::function<void()> call) {
    waitingForUrgentWork.push_back(std::move(call));
}

void LatestJob::waitForAll() {
    for (const Pace pace : {Pace::Urgent, Pace::Later})
        poolFor(pace).waitForDone();
}

} // namespace irscope

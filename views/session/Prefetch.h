// Does the work for the request that will most likely come next, before the user asks.
#pragma once

#include "views/session/LatestJob.h"

#include <QTimer>

#include <mutex>
#include <utility>

namespace irscope {

template <typename Request, typename Content>
class Prefetch {
public:
    using Work = std::function<Content(const std::stop_token&)>;

    Prefetch() {
        // The work would compete with the painting of the present frame.
        constexpr std::chrono::milliseconds kFrame(12);
        delay_.setSingleShot(true);
        delay_.setInterval(kFrame);
        QObject::connect(&delay_, &QTimer::timeout, [this] {
            job_.start([task = task_](const std::stop_token&) { return &task->result(); }, [](Content*) {});
        });
    }
    Prefetch(const Prefetch&) = delete;
    Prefetch& operator=(const Prefetch&) = delete;
    ~Prefetch() { drop(); }

    void start(Request request, Work work) {
        drop();
        task_ = std::make_shared<Task>(std::move(request), std::move(work));
        delay_.start();
    }

    /// Returns `work`, or for the request that was foreseen, work that hands over what has been begun.
    Work claim(const Request& request, Work work) {
        if (task_ && task_->request == request)
            work = [task = std::exchange(task_, nullptr)](const std::stop_token& stop) {
                const std::stop_callback forward(stop, [&] { task->stop.request_stop(); });
                return std::move(task->result());
            };
        drop();
        return work;
    }

    void drop() {
        delay_.stop();
        if (const std::shared_ptr<Task> task = std::exchange(task_, nullptr))
            task->stop.request_stop();
    }

private:
    /// Whichever thread comes first does the work, and the other waits for it.
    class Task {
    public:
        Task(Request foreseen, Work work) : request(std::move(foreseen)), work_(std::move(work)) {}

        Content& result() {
            std::call_once(once_, [this] { content_ = std::exchange(work_, {})(stop.get_token()); });
            return content_;
        }

        Request request;
        std::stop_source stop;

    private:
        Work work_;
        std::once_flag once_;
        Content content_;
    };

    std::shared_ptr<Task> task_;
    QTimer delay_;
    LatestJob job_{LatestJob::Pace::Long};
};

} // namespace irscope

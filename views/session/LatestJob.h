// Work off the UI thread, of which only the newest counts.
#pragma once

#include <functional>
#include <memory>
#include <stop_token>

namespace irscope {

class LatestJob {
public:
    enum class Pace : std::uint8_t {
        Urgent, ///< what a pane needs for the next frame
        Long,   ///< starts at once too, but no frame waits for it
        Later, ///< as a graph or a replay: first waits a moment for a newer request, and yields to other work
    };

    explicit LatestJob(Pace pace = Pace::Urgent) : pace_(pace) {}
    LatestJob(const LatestJob&) = delete;
    LatestJob& operator=(const LatestJob&) = delete;
    ~LatestJob() { cancel(); }

    /// Runs `work(stop_token)` on another thread, and then `deliver(result)` on this one, unless another
    /// `start`, a `cancel` or the destructor came first. So `deliver` may use the job's owner; `work` may
    /// not.
    template <typename Work, typename Deliver>
    void start(Work work, Deliver deliver) {
        launch([work = std::move(work), deliver = std::move(deliver)](const std::stop_token& stop) {
            auto result = std::make_shared<decltype(work(stop))>(work(stop));
            return [deliver, result] { deliver(std::move(*result)); };
        });
    }

    void cancel() { stop_.request_stop(); }

    /// From the work to the UI thread, with the same promise as for its result.
    static void post(const std::stop_token& stop, std::function<void()> call);

    /// Whether any job of the program has yet to deliver.
    static bool anyPending();
    static bool anyUrgent();

    /// Calls once, when the last urgent job has delivered.
    static void afterUrgentWork(std::function<void()> call);

    /// Blocks until all work has returned. Cancel it first.
    static void waitForAll();

private:
    void launch(std::function<std::function<void()>(const std::stop_token&)> work);

    Pace pace_;
    std::stop_source stop_;
};

} // namespace irscope

// Turns Ctrl-C and a polite kill into a call, so that the trace is closed and temporary files are removed.
#pragma once

#include <functional>
#include <thread>

namespace irscope {

/// One at a time. A second signal ends the process as usual.
class Interruption {
public:
    /// `onSignal` runs on a thread of its own.
    explicit Interruption(std::function<void()> onSignal);
    ~Interruption();
    Interruption(const Interruption&) = delete;
    Interruption& operator=(const Interruption&) = delete;

private:
    std::jthread listener_;
};

} // namespace irscope

// The worker's line to irscope.
#pragma once

#include "core/protocol/Events.h"
#include "core/protocol/Request.h"

#include <deque>
#include <sys/types.h>

namespace irscope::worker {

class Channel {
public:
    /// Reads the request from standard input, and takes over standard output for events: what the compiler
    /// prints there joins its standard error in the output file. Ends the process if there is no request.
    Channel();

    const protocol::Request& request() const { return request_; }

    /// Frees the bytes of the request's input, once they are parsed.
    void dropInput() { std::string().swap(request_.input.bytes); }

    /// Queues the event until the next `flush`.
    void send(const protocol::Event& event) { protocol::appendFrame(queued_, event); }
    void flush();

    /// What the compiler has printed since the last `takeOutput`.
    std::string peekOutput() const;
    std::string takeOutput();
    std::uint64_t outputTaken() const { return outputTaken_; }

    /// Both end the process at once. Tearing a compiler down takes time, and can crash.
    [[noreturn]] void done();
    [[noreturn]] void reject(protocol::Rejected rejection);

    /// Like `fork`, but the child ends with the worker. Since it shares the line, it says nothing but one
    /// last event, and no `Done`.
    pid_t forkMuted();
    [[noreturn]] void sendLast(const protocol::Event& event);

    /// Forks a muted child that goes on beside the worker, and is true in that child. `done` waits for it.
    bool forkHelper();

private:
    void awaitHelpers(std::size_t allowed);
    std::string readOutput(std::uint64_t end) const;

    protocol::Request request_;
    int events_ = -1;
    int output_ = -1;
    std::uint64_t outputTaken_ = 0;
    std::string queued_;
    bool muted_ = false;
    bool isShared_ = false; ///< with helpers, so that whoever writes must hold a lock
    std::deque<pid_t> helpers_;
};

} // namespace irscope::worker

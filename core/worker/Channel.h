// The worker's line to irscope.
#pragma once

#include "core/protocol/EventRing.h"
#include "core/protocol/Request.h"
#include "core/worker/OutputFile.h"

#include <deque>
#include <sys/types.h>

namespace irscope::worker {

class Channel {
public:
    /// Reads the request from standard input, and takes over standard output: what the compiler
    /// prints there joins its standard error in the output file. Ends the process if there is no request.
    Channel();

    const protocol::Request& request() const { return request_; }

    /// Frees the bytes of the request's input, once they are parsed.
    void dropInput() { std::string().swap(request_.input.bytes); }

    /// Queues the event until the next `flush`.
    void send(const protocol::Event& event) { protocol::appendFrame(queued_, event); }
    void flush();

    /// irscope gets this event only if the worker dies before the next `sendIfDying` or `retract`.
    void sendIfDying(const protocol::Event& event);
    void retract() { ring_.setLastWords({}); }

    /// What the compiler has printed since the last `takeOutput`.
    std::string peekOutput() const { return output_.peek(); }
    std::string takeOutput() { return output_.take(); }
    std::uint64_t outputTaken() const { return output_.taken(); }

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
    void wakeReader();
    void awaitHelpers(std::size_t allowed);

    protocol::Request request_;
    protocol::EventRing ring_;
    int doorbell_ = -1;           ///< a pipe that irscope sleeps on, for a few milliseconds at a time
    std::size_t sinceWaking_ = 0; ///< bytes written
    OutputFile output_;
    std::string queued_;
    bool muted_ = false;
    bool isShared_ = false; ///< with helpers, so that whoever writes must hold a lock
    std::deque<pid_t> helpers_;
};

} // namespace irscope::worker

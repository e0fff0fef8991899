#include "core/worker/Channel.h"

#include "core/protocol/Wire.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <fcntl.h>
#include <malloc.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace irscope::worker {
namespace {

constexpr std::size_t kBytesWorthWaking = 1 << 20;
constexpr int kWaitForRoomUs = 500;
constexpr int kLargeBlock = 2 << 20;
constexpr std::size_t kMostHelpers = 3;

std::string readStandardInput() {
    std::string bytes;
    std::array<char, 1 << 16> buffer{};
    while (const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), stdin))
        bytes.append(buffer.data(), count);
    return bytes;
}

protocol::Request readRequest() {
    const std::string bytes = isatty(STDIN_FILENO) != 0 ? "" : readStandardInput();
    auto request = bytes.starts_with(protocol::kVersionLine)
                       ? protocol::decode<protocol::Request>(
                             std::string_view(bytes).substr(protocol::kVersionLine.size()))
                       : std::nullopt;
    if (!request) {
        std::fputs("This program is started by irscope, and only by one that speaks ", stderr);
        std::fputs(std::string(protocol::kVersionLine).c_str(), stderr);
        _exit(2);
    }
    return *std::move(request);
}

} // namespace

Channel::Channel()
    : request_(readRequest()), ring_(request_.eventRing),
      output_(request_.scratchFolder + '/' + protocol::kOutputFile) {
    if (!ring_.isOpen()) {
        std::perror("The worker cannot share memory with irscope");
        _exit(2);
    }
    fcntl(ring_.descriptor(), F_SETFD, FD_CLOEXEC);

    // Texts come and go by the megabyte. Giving their memory back each time would cost a page fault for each
    // 4 KB.
    mallopt(M_MMAP_THRESHOLD, kLargeBlock);
    mallopt(M_TRIM_THRESHOLD, 4 * kLargeBlock);

    doorbell_ = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    fcntl(doorbell_, F_SETFL, O_NONBLOCK);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    std::setvbuf(stdout, nullptr, _IONBF, 0);
}

void Channel::wakeReader() {
    sinceWaking_ = 0;
    if (write(doorbell_, "", 1) < 0 && errno != EINTR && errno != EAGAIN)
        _exit(1); // nobody listens any more
}

void Channel::sendIfDying(const protocol::Event& event) {
    flush();
    send(event);
    if (!muted_)
        ring_.setLastWords(queued_);
    queued_.clear();
}

void Channel::flush() {
    const bool locks = isShared_ && lockf(doorbell_, F_LOCK, 0) == 0;
    for (std::string_view rest = muted_ ? std::string_view() : queued_; !rest.empty();) {
        const std::size_t written = ring_.write(rest);
        rest.remove_prefix(written);
        sinceWaking_ += written;
        if (sinceWaking_ >= kBytesWorthWaking || written == 0)
            wakeReader();
        if (written == 0)
            usleep(kWaitForRoomUs);
    }
    if (locks)
        std::ignore = lockf(doorbell_, F_ULOCK, 0);
    queued_.clear();
    if (queued_.capacity() > kLargeBlock)
        queued_.shrink_to_fit();
}

pid_t Channel::forkMuted() {
    const pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        helpers_.clear();
        muted_ = true;
    }
    return child;
}

bool Channel::forkHelper() {
    awaitHelpers(kMostHelpers - 1);
    isShared_ = true;
    const pid_t child = forkMuted();
    if (child > 0)
        helpers_.push_back(child);
    return child == 0;
}

void Channel::awaitHelpers(std::size_t allowed) {
    for (; helpers_.size() > allowed; helpers_.pop_front())
        waitpid(helpers_.front(), nullptr, 0);
}

void Channel::done() {
    awaitHelpers(0);
    send(protocol::Done{});
    flush();
    wakeReader();
    _exit(0);
}

void Channel::sendLast(const protocol::Event& event) {
    queued_.clear();
    muted_ = false;
    send(event);
    flush();
    _exit(0);
}

void Channel::reject(protocol::Rejected rejection) {
    send(std::move(rejection));
    done();
}

} // namespace irscope::worker

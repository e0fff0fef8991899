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

constexpr std::uint64_t kMaxOutputOfStep = 16 << 20;
constexpr int kPipeSize = 1 << 20;
constexpr int kLargeBlock = 2 << 20;
constexpr std::size_t kMostHelpers = 3;

std::string readStandardInput() {
    std::string bytes;
    std::array<char, 1 << 16> buffer{};
    while (const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), stdin))
        bytes.append(buffer.data(), count);
    return bytes;
}

std::uint64_t sizeOf(int file) {
    return std::max<off_t>(lseek(file, 0, SEEK_END), 0);
}

} // namespace

Channel::Channel() {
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
    request_ = std::move(*request);

    // Texts come and go by the megabyte. Giving their memory back each time would cost a page fault for each
    // 4 KB.
    mallopt(M_MMAP_THRESHOLD, kLargeBlock);
    mallopt(M_TRIM_THRESHOLD, 4 * kLargeBlock);

    events_ = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    fcntl(events_, F_SETPIPE_SZ, kPipeSize);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    std::setvbuf(stdout, nullptr, _IONBF, 0);
    output_ = open((request_.scratchFolder + '/' + protocol::kOutputFile).c_str(), O_RDONLY | O_CLOEXEC);
}

void Channel::flush() {
    const bool locks = isShared_ && lockf(events_, F_LOCK, 0) == 0;
    for (std::string_view rest = queued_; !rest.empty() && !muted_;) {
        const ssize_t written = write(events_, rest.data(), rest.size());
        if (written < 0 && errno != EINTR)
            _exit(1); // nobody listens any more
        rest.remove_prefix(std::max<ssize_t>(written, 0));
    }
    if (locks)
        std::ignore = lockf(events_, F_ULOCK, 0);
    queued_.clear();
    if (queued_.capacity() > kLargeBlock)
        queued_.shrink_to_fit();
}

std::string Channel::readOutput(std::uint64_t end) const {
    if (end <= outputTaken_)
        return {};
    std::string text(std::min(end - outputTaken_, kMaxOutputOfStep), '\0');
    const ssize_t count = pread(output_, text.data(), text.size(), static_cast<off_t>(outputTaken_));
    text.resize(std::max<ssize_t>(count, 0));
    if (outputTaken_ + text.size() < end)
        text += "\n[the rest of this step's output is left out]\n";
    return text;
}

std::string Channel::peekOutput() const {
    return readOutput(sizeOf(output_));
}

std::string Channel::takeOutput() {
    const std::uint64_t end = sizeOf(output_);
    std::string text = readOutput(end);
    outputTaken_ = end;
    return text;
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

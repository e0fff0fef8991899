#include "core/worker/OutputFile.h"

#include "core/protocol/Request.h"

#include <algorithm>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace irscope::worker {
namespace {

constexpr std::uint64_t kMaxOutputOfStep = 16 << 20;

} // namespace

OutputFile::OutputFile(const std::string& path)
    : descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC)), taken_(protocol::kStartOfOutput.size()) {}

std::uint64_t OutputFile::size() const {
    return std::max<off_t>(lseek(descriptor_, 0, SEEK_END), 0);
}

std::string OutputFile::read(std::uint64_t end) const {
    if (end <= taken_)
        return {};
    std::string text(std::min(end - taken_, kMaxOutputOfStep), '\0');
    const ssize_t count = pread(descriptor_, text.data(), text.size(), static_cast<off_t>(taken_));
    text.resize(std::max<ssize_t>(count, 0));
    if (taken_ + text.size() < end)
        text += "\n[the rest of this step's output is left out]\n";
    return text;
}

std::string OutputFile::take() {
    if (end_ != nullptr && *end_ == '\0')
        return {};
    const std::uint64_t end = size();
    std::string text = read(end);
    taken_ = end;
    watchEnd();
    return text;
}

/// Where the file ends with a page, there is no byte to watch.
void OutputFile::watchEnd() {
    const std::uint64_t pageSize = sysconf(_SC_PAGESIZE);
    if (end_ != nullptr)
        munmap(lastPage_, pageSize);
    const std::uint64_t inPage = taken_ % pageSize;
    lastPage_ = inPage != 0 ? mmap(nullptr, pageSize, PROT_READ, MAP_SHARED, descriptor_,
                                   static_cast<off_t>(taken_ - inPage))
                            : MAP_FAILED;
    end_ = lastPage_ != MAP_FAILED ? static_cast<const char*>(lastPage_) + inPage : nullptr;
}

} // namespace irscope::worker

#include "core/protocol/EventRing.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <sys/mman.h>
#include <unistd.h>

namespace irscope::protocol {
namespace {

constexpr std::size_t kRingBytes = 8 << 20;
constexpr std::size_t kLastWordsBytes = 64 << 10;
constexpr std::size_t kCacheLineBytes = 64;

} // namespace

/// It starts as zeros. A compiler that runs wild can write anything here, so no number is trusted.
struct EventRing::Shared {
    alignas(kCacheLineBytes) std::atomic<std::uint64_t> written;
    alignas(kCacheLineBytes) std::atomic<std::uint64_t> read;
    alignas(kCacheLineBytes) std::size_t lastWordsSize;
    std::array<char, kLastWordsBytes> lastWords;
    std::array<char, kRingBytes> bytes;
};

EventRing::EventRing()
    : descriptor_(memfd_create("irscope-events", MFD_CLOEXEC)),
      shared_(descriptor_ >= 0 && ftruncate(descriptor_, sizeof(Shared)) == 0 ? map(descriptor_) : nullptr) {}

EventRing::EventRing(int descriptor) : descriptor_(descriptor), shared_(map(descriptor)) {}

EventRing::~EventRing() {
    if (shared_ != nullptr)
        munmap(shared_, sizeof(Shared));
    if (descriptor_ >= 0)
        close(descriptor_);
}

EventRing::Shared* EventRing::map(int descriptor) {
    void* memory = mmap(nullptr, sizeof(Shared), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    return memory != MAP_FAILED ? static_cast<Shared*>(memory) : nullptr;
}

std::size_t EventRing::write(std::string_view bytes) {
    const std::uint64_t written = shared_->written.load(std::memory_order_relaxed);
    const std::size_t unread = written - shared_->read.load(std::memory_order_acquire);
    bytes = bytes.substr(0, kRingBytes - std::min(unread, kRingBytes));

    const std::size_t start = written % kRingBytes;
    const std::size_t beforeEnd = bytes.copy(&shared_->bytes[start], kRingBytes - start);
    bytes.copy(shared_->bytes.data(), bytes.size() - beforeEnd, beforeEnd);
    shared_->written.store(written + bytes.size(), std::memory_order_release);
    return bytes.size();
}

void EventRing::readInto(FrameReader& reader) {
    const std::uint64_t read = shared_->read.load(std::memory_order_relaxed);
    const std::size_t count = std::min(shared_->written.load(std::memory_order_acquire) - read, kRingBytes);

    const std::string_view ring(shared_->bytes.data(), kRingBytes);
    const std::string_view beforeEnd = ring.substr(read % kRingBytes, count);
    reader.feed(beforeEnd);
    reader.feed(ring.substr(0, count - beforeEnd.size()));
    shared_->read.store(read + count, std::memory_order_release);
}

void EventRing::setLastWords(std::string_view frame) {
    shared_->lastWordsSize =
        frame.size() <= kLastWordsBytes ? frame.copy(shared_->lastWords.data(), frame.size()) : 0;
}

std::string_view EventRing::lastWords() const {
    return {shared_->lastWords.data(), std::min(shared_->lastWordsSize, kLastWordsBytes)};
}

} // namespace irscope::protocol

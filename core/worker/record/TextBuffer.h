// Joins millions of short texts. To call `memcpy` for each would take longer than the copying does.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Allocator.h>

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

namespace irscope::worker {

/// A text that may be read a little beyond its end, so that it can be copied in whole chunks.
struct PaddedText {
    static constexpr std::size_t kChunk = 32;

    const char* data = nullptr;
    std::uint32_t size = 0;

    static PaddedText copyOf(llvm::StringRef text, llvm::BumpPtrAllocator& storage) {
        char* copy = storage.Allocate<char>(text.size() + kChunk);
        std::ranges::copy(text, copy);
        return {.data = copy, .size = static_cast<std::uint32_t>(text.size())};
    }

    llvm::StringRef text() const { return {data, size}; }
    PaddedText slice(std::uint32_t begin, std::uint32_t end) const {
        return {.data = data + begin, .size = end - begin};
    }
};

class TextBuffer {
public:
    void clear() { size_ = 0; }
    llvm::StringRef text() const { return {bytes_.data(), size_}; }

    void append(llvm::StringRef text) { std::ranges::copy(text, extendBy(text.size())); }

    void append(PaddedText text) {
        char* to = extendBy(text.size);
        std::memcpy(to, text.data, PaddedText::kChunk);
        for (std::size_t at = PaddedText::kChunk; at < text.size; at += PaddedText::kChunk)
            std::memcpy(to + at, text.data + at, PaddedText::kChunk);
    }

private:
    char* extendBy(std::size_t count) {
        if (size_ + count + PaddedText::kChunk > bytes_.size()) [[unlikely]]
            bytes_.resize(2 * (size_ + count + PaddedText::kChunk));
        return bytes_.data() + std::exchange(size_, size_ + count);
    }

    std::vector<char> bytes_;
    std::size_t size_ = 0;
};

} // namespace irscope::worker

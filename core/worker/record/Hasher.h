// Folds words into a fingerprint. It runs on every instruction after every pass, so it is a single multiply.
#pragma once

#include "core/worker/record/Fingerprint.h"

#include <llvm/ADT/StringRef.h>

#include <cstring>

namespace irscope::worker {

class Hasher {
public:
    template <typename... Words>
    void add(const Words&... words) {
        (mix(words), ...);
    }

    Fingerprint result() const { return state_; }

    /// The result, made fit for a `DenseMap`, which keeps the two largest values to itself.
    Fingerprint key() const { return state_ >> 1; }

private:
    void mix(llvm::StringRef text) {
        std::uint64_t word = 0;
        mix(text.size());
        for (; text.size() >= sizeof word; text = text.drop_front(sizeof word)) {
            std::memcpy(&word, text.data(), sizeof word);
            mix(word);
        }
        for (const char letter : text)
            word = word << 8 | static_cast<unsigned char>(letter);
        mix(word);
    }

    void mix(const void* address) { mix(reinterpret_cast<std::uintptr_t>(address)); }

    /// Folding the product's upper half in lets each bit of a word reach each bit of the state.
    template <typename Number>
        requires std::is_integral_v<Number> || std::is_enum_v<Number>
    void mix(Number number) {
        const __uint128_t product =
            __uint128_t{state_ ^ static_cast<std::uint64_t>(number)} * 0x9e3779b97f4a7c15U;
        state_ = static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
    }

    std::uint64_t state_ = 0x243f6a8885a308d3U;
};

} // namespace irscope::worker

// Folds words into a fingerprint. It runs on every instruction after every pass, so two words take one
// multiplication.
#pragma once

#include "core/worker/record/Fingerprint.h"

#include <llvm/ADT/StringRef.h>

#include <cstring>

namespace irscope::worker {

class Hasher {
public:
    /// Each is a number, an address or a text.
    void add(const auto& last) { mix(wordOf(last), 0); }
    void add(const auto& first, const auto& second, const auto&... rest) {
        mix(wordOf(first), wordOf(second));
        if constexpr (sizeof...(rest) > 0)
            add(rest...);
    }

    Fingerprint result() const { return state_; }

    /// The result, made fit for a `DenseMap`, which keeps the two largest values to itself.
    Fingerprint key() const { return state_ >> 1; }

private:
    static std::uint64_t wordOf(const void* address) { return reinterpret_cast<std::uintptr_t>(address); }

    template <typename Number>
        requires std::is_integral_v<Number> || std::is_enum_v<Number>
    static std::uint64_t wordOf(Number number) {
        return static_cast<std::uint64_t>(number);
    }

    static std::uint64_t wordOf(llvm::StringRef text) {
        Hasher hasher;
        std::uint64_t word = 0;
        for (; text.size() >= sizeof word; text = text.drop_front(sizeof word)) {
            std::memcpy(&word, text.data(), sizeof word);
            hasher.mix(word, 0);
        }
        for (const char letter : text)
            word = word << 8 | static_cast<unsigned char>(letter);
        hasher.mix(word, text.size());
        return hasher.result();
    }

    /// Folding the product's upper half in lets each bit of a word reach each bit of the state. The constant
    /// is one that no program has, since a factor of zero would wipe the state out.
    void mix(std::uint64_t first, std::uint64_t second) {
        const __uint128_t product = __uint128_t{state_ ^ first} * (second ^ 0xd3a5c91e6b7f2459U);
        state_ = static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
    }

    std::uint64_t state_ = 0x243f6a8885a308d3U;
};

} // namespace irscope::worker

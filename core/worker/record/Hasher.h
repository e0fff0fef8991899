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

    template <typename Word>
    static std::uint64_t wordAt(const char* letters) {
        Word word = 0;
        std::memcpy(&word, letters, sizeof word);
        return word;
    }

    /// The last word overlaps the one before it. A loop over the last letters would be mispredicted often.
    static std::uint64_t wordOf(llvm::StringRef text) {
        Hasher hasher;
        const std::size_t size = text.size();
        if (size >= 8) {
            for (std::size_t at = 0; at + 8 < size; at += 8)
                hasher.mix(wordAt<std::uint64_t>(text.data() + at), 0);
            hasher.mix(wordAt<std::uint64_t>(text.end() - 8), size);
        } else if (size >= 4) {
            hasher.mix(wordAt<std::uint32_t>(text.begin()) << 32 | wordAt<std::uint32_t>(text.end() - 4),
                       size);
        } else if (size > 0) {
            hasher.mix(wordAt<std::uint8_t>(text.begin()) << 16 |
                           wordAt<std::uint8_t>(text.data() + size / 2) << 8 |
                           wordAt<std::uint8_t>(text.end() - 1),
                       size);
        }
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

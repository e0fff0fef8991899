// Folds words into a fingerprint. It runs on every instruction after every pass, so it is a single multiply.
#pragma once

#include "core/worker/record/Fingerprint.h"

#include <llvm/ADT/Hashing.h>
#include <llvm/ADT/StringRef.h>

#include <bit>

namespace irscope::worker {

class Hasher {
public:
    template <typename... Words>
    void add(const Words&... words) {
        (mix(toWord(words)), ...);
    }

    Fingerprint result() const { return state_; }

private:
    static std::uint64_t toWord(llvm::StringRef text) { return llvm::hash_value(text); }
    static std::uint64_t toWord(const void* address) { return reinterpret_cast<std::uintptr_t>(address); }

    template <typename Number>
        requires std::is_integral_v<Number> || std::is_enum_v<Number>
    static std::uint64_t toWord(Number number) {
        return static_cast<std::uint64_t>(number);
    }

    void mix(std::uint64_t word) { state_ = (std::rotl(state_, 23) ^ word) * 0x9e3779b97f4a7c15U; }

    std::uint64_t state_ = 1;
};

} // namespace irscope::worker

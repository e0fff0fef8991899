// What must hold for any bytes at all. libFuzzer and the seeded property tests share these.
#pragma once

#include <span>
#include <string>

namespace irscope::fuzz {

struct Target {
    const char* name;
    void (*check)(std::string_view bytes); ///< throws if something does not hold
    std::string (*seed)();                 ///< a valid input to start from
};

std::span<const Target> targets();

} // namespace irscope::fuzz

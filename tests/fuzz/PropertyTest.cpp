// The fuzz targets on seeded mutations of their valid inputs.
#include "tests/fuzz/Targets.h"

#include <gtest/gtest.h>

#include <random>

namespace irscope::test {
namespace {

constexpr int kRounds = 1500;

/// Cuts a stretch out, copies one elsewhere, or overwrites a byte.
void mutate(std::string& bytes, std::mt19937& random) {
    const auto position = [&] { return random() % (bytes.size() + 1); };
    const std::size_t at = position();
    const std::size_t length = random() % (random() % 2 == 0 ? 4 : 200);
    switch (random() % 3) {
    case 0: bytes.erase(at, length); break;
    case 1: bytes.insert(position(), bytes.substr(at, length)); break;
    default: bytes.replace(at, 1, 1, static_cast<char>(random()));
    }
}

class AnyBytes : public testing::TestWithParam<fuzz::Target> {};

TEST_P(AnyBytes, BreakNothing) {
    for (int seed = 0; seed < kRounds; ++seed) {
        std::mt19937 random(seed);
        std::string bytes = GetParam().seed();
        for (int count = seed % 8; count > 0; --count)
            mutate(bytes, random);
        ASSERT_NO_THROW(GetParam().check(bytes)) << "seed " << seed;
    }
}

INSTANTIATE_TEST_SUITE_P(Fuzz, AnyBytes, testing::ValuesIn(fuzz::targets().begin(), fuzz::targets().end()),
                         [](const auto& each) { return each.param.name; });

} // namespace
} // namespace irscope::test

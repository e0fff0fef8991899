// What the numbers in IGC's metadata and in SPIR-V's types stand for.
#pragma once

#include <array>
#include <span>
#include <string_view>

namespace irscope::schema {

struct Named {
    long long number;
    std::string_view name;
};

using Enumeration = std::span<const Named>;

/// Empty for a number that has none.
constexpr std::string_view nameOf(Enumeration enumeration, long long number) {
    for (const Named& named : enumeration)
        if (named.number == number)
            return named.name;
    return {};
}

// clang-format off
inline constexpr auto kFunctionTypes = std::to_array<Named>({{0, "kernel"}, {1, "callable shader"}, {2, "user function"}});
inline constexpr auto kResourceTypes = std::to_array<Named>({
    {0, "other"}, {1, "UAV"}, {2, "SRV"}, {3, "sampler"}, {4, "bindless UAV"}, {5, "bindless sampler"}});
inline constexpr auto kAddressSpaces = std::to_array<Named>({
    {0, "private"}, {1, "global"}, {2, "constant"}, {3, "local"}, {4, "generic"}, {5, "thread argument"},
    {6, "global, with 32-bit addresses"}, {9, "code"}, {20, "global or private"}});

/// A vector-compiler argument's kind has its category in the low three bits, and its role above them.
inline constexpr auto kArgumentCategories = std::to_array<Named>({{0, "general"}, {1, "sampler"}, {2, "surface"}});
inline constexpr auto kArgumentRoles = std::to_array<Named>({
    {1, "local size"}, {2, "group count"}, {3, "local id"}, {4, "scoreboard deltas"}, {5, "scoreboard binding index"},
    {6, "scoreboard dependency count"}, {11, "printf buffer"}, {12, "private base"},
    {13, "piece of a by-value argument"}, {14, "by-value argument in shared virtual memory"},
    {15, "implicit-argument buffer"}, {16, "pseudo input"}, {17, "assert buffer"}, {18, "indirect data buffer"},
    {19, "scratch buffer"}, {23, "sync buffer"}});
inline constexpr auto kInputOutputKinds = std::to_array<Named>({
    {0, "normal"}, {1, "input"}, {2, "output"}, {3, "input and output"}, {4, "fixed"}});

inline constexpr auto kImageDimensions = std::to_array<Named>({
    {0, "1D"}, {1, "2D"}, {2, "3D"}, {3, "cube"}, {4, "rectangle"}, {5, "buffer"}, {6, "subpass data"}});
inline constexpr auto kImageAccesses = std::to_array<Named>({{0, "read-only"}, {1, "write-only"}, {2, "read-write"}});
inline constexpr auto kMatrixUses = std::to_array<Named>({{0, "matrix A"}, {1, "matrix B"}, {2, "accumulator"}});
inline constexpr auto kScopes = std::to_array<Named>({{2, "work-group"}, {3, "sub-group"}});
// clang-format on

} // namespace irscope::schema

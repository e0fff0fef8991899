// How a kernel is started: its sizes and arguments. Traces store these values, so the numbers of the
// enumerators and the order of the fields are part of the trace format.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace irscope::protocol {

enum class ElementType : std::uint8_t { I8, I16, I32, I64, F16, BF16, F32, F64 };

inline constexpr std::array<std::string_view, 8> kElementTypeNames{"i8",  "i16",  "i32", "i64",
                                                                   "f16", "bf16", "f32", "f64"};

constexpr std::string_view nameOf(ElementType type) {
    return kElementTypeNames.at(static_cast<std::size_t>(type));
}

constexpr unsigned bytesOf(ElementType type) {
    return std::array{1U, 2U, 4U, 8U, 2U, 2U, 4U, 8U}.at(static_cast<std::size_t>(type));
}

/// What an argument holds. Those from `Positive` on depend on the launch's seed.
enum class Fill : std::uint8_t {
    Numbers, ///< repeated as often as needed
    Bytes,
    Zero,
    Iota,     ///< 0, 1, 2, ...
    Positive, ///< integers from 1 to 15; floats above 0, up to 1
    Small,    ///< integers from -8 to 15; floats from -2 to 2
    Edges,    ///< the type's edge values, in an order that pairs each with each of another argument's
    Random,   ///< a mixture of edge values, neighbours of powers of two, and any bits
};

inline constexpr std::array<std::string_view, 8> kFillNames{"numbers",  "bytes", "zero",  "iota",
                                                            "positive", "small", "edges", "random"};

/// What is not set is chosen by the worker.
struct Argument {
    std::string name; ///< or its position, from 0. A structure's fields are `NAME.0`, `NAME.1` and so on.
    std::optional<Fill> fill;
    std::vector<std::string> numbers;
    std::string bytes;
    std::optional<ElementType> type;
    std::uint64_t count = 0;          ///< of a buffer's elements
    std::uint64_t offset = 0;         ///< the element that the kernel's pointer points at
    std::vector<std::uint32_t> shape; ///< an image's width, height and depth

    static auto fields(auto& self) {
        return std::tie(self.name, self.fill, self.numbers, self.bytes, self.type, self.count, self.offset,
                        self.shape);
    }
};

/// What is not set is chosen by the worker.
struct Launch {
    std::string kernel;
    std::vector<std::uint32_t> groups;    ///< none, or X, Y and Z
    std::vector<std::uint32_t> groupSize; ///< likewise
    std::uint32_t seed = 1;               ///< the first
    std::uint32_t seeds = 0;
    std::vector<Argument> arguments;
    /// Work-items that are not run. They are numbered group by group, with X running fastest.
    std::vector<std::uint32_t> leftOut;

    static auto fields(auto& self) {
        return std::tie(self.kernel, self.groups, self.groupSize, self.seed, self.seeds, self.arguments,
                        self.leftOut);
    }
};

/// Its global id, as "5" or "(5, 2)".
std::string nameOfWorkItem(std::uint32_t workItem, const std::vector<std::uint32_t>& groups,
                           const std::vector<std::uint32_t>& groupSize);

inline constexpr std::uint64_t kMostWorkItemsOfGroup = 1024;
inline constexpr std::uint64_t kMostWorkItems = 1 << 22;
inline constexpr std::uint64_t kMostBytesOfBuffer = 64 << 20;

} // namespace irscope::protocol

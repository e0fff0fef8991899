// What compilers wrap device code in, told by its first bytes.
#pragma once

#include <cstdint>
#include <string_view>

namespace irscope::protocol {

enum class Container : std::uint8_t {
    None,
    Bundle,
    TextBundle,
    CompressedBundle,
    OffloadBinary,
    Elf,
    Archive
};

inline constexpr std::string_view kBundleMagic = "__CLANG_OFFLOAD_BUNDLE__";
inline constexpr std::string_view kTextBundleStart = "__CLANG_OFFLOAD_BUNDLE____START__ ";

constexpr Container containerOf(std::string_view bytes) {
    using enum Container;
    return bytes.starts_with(kBundleMagic)                                        ? Bundle
           : bytes.substr(0, 64).find(kTextBundleStart) != std::string_view::npos ? TextBundle
           : bytes.starts_with("CCOB")                                            ? CompressedBundle
           : bytes.starts_with("\x10\xff\x10\xad")                                ? OffloadBinary
           : bytes.starts_with("\177ELF")                                         ? Elf
           : bytes.starts_with("!<arch>\n")                                       ? Archive
                                                                                  : None;
}

/// Whether the bytes are an ELF file with machine code for an AMD GPU.
constexpr bool isCodeObject(std::string_view bytes) {
    constexpr std::size_t kMachineAt = 18;
    return containerOf(bytes) == Container::Elf && bytes.size() > kMachineAt + 1 &&
           bytes.substr(kMachineAt, 2) == std::string_view("\xe0\0", 2);
}

} // namespace irscope::protocol

// An address carries the number of its object in its high bits, so every access can be checked, even after
// the pointer has been an integer. Each object lies well inside its range, which leaves room for addresses
// before its start. Local and private addresses fit 31 bits, since some targets have no more for them.
#pragma once

#include "core/worker/interpreter/Numbers.h"

namespace irscope::worker::interpreter {

inline constexpr unsigned kLocalAddressSpace = 3;

inline constexpr unsigned kWideShift = 40;
inline constexpr Bits kWideMargin = Bits{1} << (kWideShift - 1);
inline constexpr unsigned kNarrowShift = 18;
inline constexpr Bits kNarrowMargin = Bits{1} << 15;
inline constexpr std::uint64_t kMostBytesOfNarrowObject = (Bits{1} << kNarrowShift) - kNarrowMargin;

/// The numbers of the objects in global memory.
inline constexpr std::uint32_t kKernargSegment = 1;
inline constexpr std::uint32_t kDispatchPacket = 2;
inline constexpr std::uint32_t kIgcPrivateMemory = 3;
inline constexpr std::uint32_t kIgcConstants = 4;
inline constexpr std::uint32_t kFirstBuffer = 16;
inline constexpr std::uint32_t kFirstSymbol = 1 << 12;

/// The numbers of the local and private objects. Each lane sees its own copy of a private one.
inline constexpr std::uint32_t kDynamicLocalMemory = 1;
inline constexpr std::uint32_t kFirstLocalArgument = 2;
inline constexpr std::uint32_t kFirstLocalVariable = 64;
inline constexpr std::uint32_t kEndOfLocalVariables = 1024;
inline constexpr std::uint32_t kFirstIgcScratch = 1024; ///< there is one for each wave
inline constexpr std::uint32_t kFirstPrivate = 2048;
inline constexpr std::uint32_t kEndOfPrivate = 8192;

constexpr Bits wideAddress(std::uint32_t object) {
    return (Bits{object} << kWideShift) + kWideMargin;
}

constexpr Bits narrowAddress(std::uint32_t object) {
    return (Bits{object} << kNarrowShift) + kNarrowMargin;
}

constexpr bool isWide(Bits address) {
    return address >> kWideShift != 0;
}

constexpr bool isPrivate(Bits address) {
    return address >> kNarrowShift >= kFirstPrivate && address >> kNarrowShift < kEndOfPrivate;
}

constexpr bool isLocal(Bits address) {
    return address != 0 && address >> kNarrowShift < kFirstPrivate;
}

/// An `addrspacecast` between pointers of these widths. AMDGPU's null of 32 bits has all of them set.
constexpr Bits castAddress(Bits address, unsigned fromBits, unsigned toBits) {
    const auto nullOf = [](unsigned bits) { return bits == 32 ? lowBits(32) : 0; };
    return address == nullOf(fromBits) ? nullOf(toBits) : address & lowBits(toBits);
}

/// The address at which the object of this address starts.
constexpr Bits baseOf(Bits address) {
    return isWide(address) ? (address & ~lowBits(kWideShift)) + kWideMargin
                           : (address & ~lowBits(kNarrowShift)) + kNarrowMargin;
}

} // namespace irscope::worker::interpreter

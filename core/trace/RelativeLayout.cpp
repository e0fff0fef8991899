#include "core/trace/RelativeLayout.h"

#include <utility>

namespace irscope {
namespace {

/// The sign goes to the lowest bit, so that a small difference is a small number.
std::uint32_t differenceOf(std::uint32_t value, std::uint32_t origin) {
    return value >= origin ? 2 * (value - origin) : 2 * (origin - value) - 1;
}

std::uint32_t sumOf(std::uint32_t difference, std::uint32_t origin) {
    return difference % 2 == 0 ? origin + difference / 2 : origin - (difference + 1) / 2;
}

} // namespace

protocol::Layout toRelative(protocol::Layout layout) {
    for (std::uint32_t last = 0; std::uint32_t& id : layout.lineIds)
        if (id != 0)
            id = 1 + differenceOf(id, std::exchange(last, id));
    for (std::uint32_t index = 0, end = 0; protocol::Block& block : layout.blocks) {
        block.firstLine =
            differenceOf(block.firstLine, std::exchange(end, block.firstLine + block.lineCount));
        for (std::uint32_t& successor : block.successors)
            successor = differenceOf(successor, index);
        ++index;
    }
    return layout;
}

protocol::Layout fromRelative(protocol::Layout layout) {
    for (std::uint32_t last = 0; std::uint32_t& id : layout.lineIds)
        if (id != 0)
            id = last = sumOf(id - 1, last);
    for (std::uint32_t index = 0, end = 0; protocol::Block& block : layout.blocks) {
        block.firstLine = sumOf(block.firstLine, end);
        end = block.firstLine + block.lineCount;
        for (std::uint32_t& successor : block.successors)
            successor = sumOf(successor, index);
        ++index;
    }
    return layout;
}

} // namespace irscope

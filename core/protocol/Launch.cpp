#include "core/protocol/Launch.h"

namespace irscope::protocol {

std::string nameOfWorkItem(std::uint32_t workItem, const std::vector<std::uint32_t>& groups,
                           const std::vector<std::uint32_t>& groupSize) {
    std::uint32_t group = workItem / (groupSize.at(0) * groupSize.at(1) * groupSize.at(2));
    std::size_t dimensions = 3;
    while (dimensions > 1 && groups.at(dimensions - 1) * groupSize.at(dimensions - 1) == 1)
        --dimensions;
    std::string name;
    for (std::size_t each = 0; each < dimensions; workItem /= groupSize[each], group /= groups[each], ++each)
        name += (each == 0 ? "" : ", ") +
                std::to_string(group % groups[each] * groupSize[each] + workItem % groupSize[each]);
    return dimensions == 1 ? name : '(' + name + ')';
}

} // namespace irscope::protocol

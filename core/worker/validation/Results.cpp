#include "core/worker/validation/Results.h"

namespace irscope::worker::validation {

void forEachElement(const Object& object, const Object& other,
                    const std::function<void(std::uint64_t, Scalar)>& visit) {
    if (!object.isResult || (!object.isWritten && !other.isWritten))
        return;
    const std::uint64_t size = std::min(object.size(), other.size());
    for (std::uint64_t at = 0; at < size;) {
        if (!object.wasWrittenAt(at) && !other.wasWrittenAt(at)) {
            ++at;
            continue;
        }
        const std::optional<Scalar> second = other.typeAt(at);
        const std::optional<Scalar> first = object.typeAt(at);
        Scalar type = first && (first->isFloat() || !second || !second->isFloat())
                          ? *first
                          : second.value_or(object.accessedType.value_or(Scalar()));
        type = at + type.bytes() <= size && type.bits % 8 == 0 ? type : Scalar{.bits = 8};
        visit(at, type);
        at += type.bytes();
    }
}

std::string nameOfElement(const Object& object, std::uint64_t at, Scalar type, std::uint64_t origin) {
    if (object.image.dimensions == 0)
        return std::to_string(static_cast<std::int64_t>(at - origin) /
                              static_cast<std::int64_t>(type.bytes()));
    const Size3 texel =
        coordinatesOf(static_cast<std::uint32_t>(at / 4 / ImageShape::kChannels), object.image.size);
    std::string name;
    for (unsigned axis = 0; axis < object.image.dimensions; ++axis)
        name += std::to_string(texel.at(axis)) + ", ";
    return name + "xyzw"[at / 4 % ImageShape::kChannels];
}

std::uint64_t effortOf(const Outcome& outcome) {
    constexpr std::uint64_t kEffortOfStart = 100;
    constexpr std::uint64_t kBytesPerInstruction = 32;
    std::uint64_t effort = kEffortOfStart + outcome.instructions;
    for (const auto& [address, object] : outcome.objects)
        effort += object.size() / kBytesPerInstruction;
    return effort;
}

} // namespace irscope::worker::validation

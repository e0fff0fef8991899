#include "core/worker/interpreter/operations/Images.h"

#include "core/worker/interpreter/operations/Accesses.h"

#include <algorithm>
#include <cmath>

namespace irscope::worker::interpreter {
namespace {

/// The bits of a `sampler_t`.
constexpr Bits kNormalizedCoordinates = 1;
constexpr Bits kAddressingBits = 0xe;
constexpr Bits kLinearFilter = 0x20;
enum class Addressing : std::uint8_t { None = 0, ClampToEdge = 2, Clamp = 4, Repeat = 6, MirroredRepeat = 8 };

using Position = std::array<std::int64_t, 3>;
using Texel = std::array<Value, ImageShape::kChannels>;

const ImageShape* shapeOf(Wave& wave, Bits image) {
    const Object* object = wave.run.objectAt(wideAddress(image));
    if (object != nullptr && object->image.dimensions > 0)
        return &object->image;
    wave.unsupported("an image that is no argument of the kernel");
    return nullptr;
}

bool isInside(const ImageShape& shape, const Position& position) {
    return std::ranges::equal(position, shape.size,
                              [](std::int64_t at, std::int64_t size) { return at >= 0 && at < size; });
}

std::optional<Bits> addressOfTexel(Wave& wave, int lane, Bits image, const ImageShape& shape,
                                   const Position& at) {
    if (isInside(shape, at))
        return wideAddress(image) +
               ((at[2] * shape.size[1] + at[1]) * shape.size[0] + at[0]) * ImageShape::kChannels * 4;
    wave.fault(lane, Fault::Kind::OutOfBuffer,
               "goes outside the image '" + wave.run.objectAt(wideAddress(image))->name + "', to (" +
                   std::to_string(at[0]) + ", " + std::to_string(at[1]) +
                   (shape.dimensions > 2 ? ", " + std::to_string(at[2]) : "") + ")");
    return std::nullopt;
}

std::int64_t addressed(std::int64_t at, std::int64_t size, Addressing mode) {
    const std::int64_t inPeriod = (at % (2 * size) + 2 * size) % (2 * size);
    switch (mode) {
    case Addressing::ClampToEdge: return std::clamp<std::int64_t>(at, 0, size - 1);
    case Addressing::Repeat: return inPeriod % size;
    case Addressing::MirroredRepeat: return std::min(inPeriod, 2 * size - 1 - inPeriod);
    default: return at;
    }
}

/// Outside an image that clamps, it is the border's colour, which is transparent black.
std::optional<Texel> texelAt(Wave& wave, int lane, Bits image, const ImageShape& shape, Position at,
                             Addressing mode, Scalar type) {
    for (std::size_t axis = 0; axis < at.size(); ++axis)
        at[axis] = addressed(at[axis], shape.size[axis], mode);
    Texel texel;
    if (mode == Addressing::Clamp && !isInside(shape, at))
        return texel;
    const std::optional<Bits> address = addressOfTexel(wave, lane, image, shape, at);
    return address && loadValues(wave, lane, {}, *address, type, texel) ? std::optional(texel) : std::nullopt;
}

/// The coordinates in texels. A coordinate that is not defined leaves its mark in `doubt`.
std::array<double, 3> pointOf(Wave& wave, int lane, const ImageShape& shape, Bits sampler,
                              const Coordinates& coordinates, Value& doubt) {
    std::array<double, 3> point{};
    for (std::size_t axis = 0; axis < std::min<std::size_t>(shape.dimensions, coordinates.size()); ++axis) {
        const Scalar type = coordinates[axis].type;
        const Value value = wave.in(coordinates[axis])[lane];
        const double number = type.isFloat() ? toDouble(value.bits, type)
                                             : static_cast<double>(signExtended(value.bits, type.bits));
        taint(doubt, value);
        doubt.undef |= std::isfinite(number) ? 0 : ~Bits{0};
        point[axis] = std::isfinite(number) ? std::clamp(number, -0x1p40, 0x1p40) : 0;
        if (shape.isArray && axis + 1 == shape.dimensions)
            point[axis] = std::clamp(std::nearbyint(point[axis]), 0.0, shape.size[axis] - 1.0);
        else if ((sampler & kNormalizedCoordinates) != 0)
            point[axis] *= shape.size[axis];
    }
    return point;
}

Position floorOf(const std::array<double, 3>& point) {
    Position position{};
    std::ranges::transform(point, position.begin(),
                           [](double at) { return static_cast<std::int64_t>(std::floor(at)); });
    return position;
}

std::optional<Texel> interpolated(Wave& wave, int lane, Bits image, const ImageShape& shape,
                                  std::array<double, 3> point, Addressing mode) {
    const unsigned axes = shape.dimensions - (shape.isArray ? 1 : 0);
    for (unsigned axis = 0; axis < axes; ++axis)
        point[axis] -= 0.5;
    std::array<double, ImageShape::kChannels> sums{};
    Texel result;
    for (unsigned corner = 0; corner < 1U << axes; ++corner) {
        Position at = floorOf(point);
        double weight = 1;
        for (unsigned axis = 0; axis < axes; ++axis) {
            const double beyond = point[axis] - std::floor(point[axis]);
            weight *= (corner >> axis & 1) != 0 ? beyond : 1 - beyond;
            at[axis] += corner >> axis & 1;
        }
        const std::optional<Texel> texel =
            weight != 0 ? texelAt(wave, lane, image, shape, at, mode, kFloat) : Texel();
        if (!texel)
            return std::nullopt;
        for (std::size_t channel = 0; channel < sums.size(); ++channel) {
            sums[channel] += weight * toDouble((*texel)[channel].bits, kFloat);
            result[channel].bits = toFloatBits(sums[channel], kFloat);
            taint(result[channel], (*texel)[channel]);
        }
    }
    return result;
}

/// The operands are the image, perhaps a sampler, and the coordinates.
void readForOpenCl(Wave& wave, const Instruction& instruction) {
    const std::vector<Operand>& operands = instruction.operands;
    const bool hasSampler = instruction.name.find("sampler") != std::string::npos;
    const Coordinates coordinates = elementsOf(operands.at(hasSampler ? 2 : 1));
    for (const int lane : EachLane{wave.active()})
        readImage(wave, lane, wave.in(operands[0]).bits[lane],
                  hasSampler ? wave.in(operands[1]).bits[lane] : kPlainSampler, coordinates,
                  instruction.result);
}

void writeForOpenCl(Wave& wave, const Instruction& instruction) {
    const Coordinates coordinates = elementsOf(instruction.operands[1]);
    const std::vector<Operand> channels = elementsOf(instruction.operands.back());
    for (const int lane : EachLane{wave.active()})
        writeImage(wave, lane, wave.in(instruction.operands[0]).bits[lane], coordinates, channels);
}

/// The immediate is the axis of the result's first element.
void giveImageSize(Wave& wave, const Instruction& instruction) {
    for (const int lane : EachLane{wave.active()})
        if (const ImageShape* shape = shapeOf(wave, wave.in(instruction.operands[0]).bits[lane]))
            for (std::uint32_t element = 0; element < instruction.result.count; ++element) {
                const std::size_t axis = instruction.immediate + element;
                wave.out(instruction.result, element)
                    .set(lane, {.bits = axis < 3 ? shape->size.at(axis) : 0});
            }
}

} // namespace

Coordinates elementsOf(const Operand& vector) {
    Coordinates elements;
    for (std::uint32_t element = 0; element < vector.count; ++element)
        elements.push_back(vector.slice(element, 1));
    return elements;
}

void readImage(Wave& wave, int lane, Bits image, Bits sampler, const Coordinates& coordinates,
               const Operand& result) {
    const ImageShape* shape = shapeOf(wave, image);
    if (shape == nullptr)
        return;
    if (result.type.bits != kFloat.bits || result.count != ImageShape::kChannels) {
        wave.unsupported("a read of an image that gives other than four channels of 32 bits");
        return;
    }
    const auto mode = static_cast<Addressing>(sampler & kAddressingBits);
    Value doubt;
    const std::array<double, 3> point = pointOf(wave, lane, *shape, sampler, coordinates, doubt);
    std::optional<Texel> texel = (sampler & kLinearFilter) != 0
                                     ? interpolated(wave, lane, image, *shape, point, mode)
                                     : texelAt(wave, lane, image, *shape, floorOf(point), mode, result.type);
    for (std::uint32_t channel = 0; texel && channel < result.count; ++channel) {
        Value& value = (*texel)[channel];
        taint(value, doubt);
        value.undef &= kFloat.mask();
        wave.out(result, channel).set(lane, value);
    }
}

void writeImage(Wave& wave, int lane, Bits image, const Coordinates& coordinates,
                const std::vector<Operand>& channels) {
    const ImageShape* shape = shapeOf(wave, image);
    if (shape == nullptr)
        return;
    if (channels.size() != ImageShape::kChannels || channels[0].type.bits != kFloat.bits) {
        wave.unsupported("a write to an image of other than four channels of 32 bits");
        return;
    }
    Value doubt;
    const Position at = floorOf(pointOf(wave, lane, *shape, kPlainSampler, coordinates, doubt));
    Texel texel;
    std::ranges::transform(channels, texel.begin(),
                           [&](const Operand& channel) { return wave.in(channel)[lane]; });
    if (wave.decisive(doubt, lane, "a coordinate"))
        if (const std::optional<Bits> address = addressOfTexel(wave, lane, image, *shape, at))
            storeValues(wave, lane, {}, *address, channels[0].type, texel);
}

void addImages(Table& table) {
    for (const std::string type : {"f", "i", "ui"}) {
        table["cl read_image" + type] = {readForOpenCl};
        table["cl write_image" + type] = {writeForOpenCl};
    }
    table["cl get_image_width"] = table["cl get_image_dim"] = {giveImageSize};
    table["cl get_image_height"] = with({giveImageSize}, 1);
    table["cl get_image_depth"] = with({giveImageSize}, 2);
    table["__translate_sampler_initializer"] = table.at("zext");
}

} // namespace irscope::worker::interpreter

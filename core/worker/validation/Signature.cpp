#include "core/worker/validation/Signature.h"

#include "core/worker/interpreter/Addresses.h"

#include <algorithm>

namespace irscope::worker::validation {
namespace {

using protocol::Argument;
using protocol::Fill;
using protocol::Rejected;

Size3 sizeOf(const std::vector<std::uint32_t>& numbers) {
    Size3 size{1, 1, 1};
    std::copy_n(numbers.begin(), std::min(numbers.size(), size.size()), size.begin());
    return size;
}

std::optional<Rejected> checkNumber(const Input& input, const Argument& argument) {
    const std::string is = "the argument '" + input.name + "' is ";
    if (argument.fill == Fill::Bytes || argument.count != 0 || argument.offset != 0 ||
        !argument.shape.empty())
        return Rejected{.cause = is + "a number, and no buffer",
                        .remedy = "Give it a number, as in " + input.name + "=16."};
    if (argument.numbers.size() > 1 && argument.numbers.size() != input.fields.size())
        return Rejected{.cause = is + "given " + std::to_string(argument.numbers.size()) +
                                 " numbers, and has room for " + std::to_string(input.fields.size()),
                        .remedy = "Give it one number, or one for each element."};
    const auto unfit = std::ranges::find_if(
        argument.numbers, [&](const std::string& number) { return !parseNumber(number, input.type()); });
    if (unfit != argument.numbers.end())
        return Rejected{.cause = is + "of the type " + std::string(nameOf(input.type().element())) +
                                 ", which cannot hold " + *unfit,
                        .remedy = "Give it a number of that type."};
    return std::nullopt;
}

/// The type that holds all the numbers, for a buffer whose type is not given.
protocol::ElementType widestTypeOf(const std::vector<std::string>& numbers) {
    return std::ranges::all_of(
               numbers, [](const std::string& each) { return parseNumber(each, {.bits = 64}).has_value(); })
               ? protocol::ElementType::I64
               : protocol::ElementType::F64;
}

std::optional<Rejected> checkBuffer(const Input& input, const Argument& argument) {
    const Scalar type = Scalar::of(argument.type.value_or(widestTypeOf(argument.numbers)));
    const std::uint64_t most =
        input.kind == Input::Kind::LocalBuffer ? kMostBytesOfNarrowObject : protocol::kMostBytesOfBuffer;
    const std::uint64_t elementBytes = argument.type ? type.bytes() : 4;
    const Size3 shape = sizeOf(argument.shape);
    if (std::max(argument.count, argument.offset) > most / elementBytes || argument.bytes.size() > most ||
        1.0 * shape[0] * shape[1] * shape[2] * ImageShape::kChannels * 4 > static_cast<double>(most))
        return Rejected{.cause = "the argument '" + input.name + "' is larger than the limit of " +
                                 std::to_string(most >> 10) + " KB",
                        .remedy = "Give it fewer elements."};
    if (argument.count != 0 && argument.offset > argument.count)
        return Rejected{.cause = "the offset of the argument '" + input.name + "' is past its end",
                        .remedy = "Give an offset that is at most its count. Both are in elements."};
    if (input.kind == Input::Kind::Image && argument.type && type.bits != 32)
        return Rejected{.cause = "the image '" + input.name + "' is given the type " +
                                 std::string(nameOf(type.element())),
                        .remedy = "An image has four channels of f32 or i32."};
    if (input.kind == Input::Kind::Image && argument.fill == Fill::Bytes &&
        argument.bytes.size() != std::uint64_t{shape[0]} * shape[1] * shape[2] * ImageShape::kChannels * 4)
        return Rejected{
            .cause = "the file of the image '" + input.name + "' does not have 16 bytes for each texel",
            .remedy = "Give its size, as in shape=64x48, or an .npy file of the shape (height, width, 4)."};
    for (const std::string& number : argument.numbers)
        if (!parseNumber(number, type))
            return Rejected{.cause = "the elements of '" + input.name + "' cannot hold " + number,
                            .remedy = "Give numbers of their type, or another type, as in type=f32."};
    return std::nullopt;
}

/// `contents(index)` returns the bits of that element.
Object::Source sourceOf(const auto& contents, unsigned elementBytes) {
    return [=](std::uint8_t* bytes, std::uint64_t offset, std::uint64_t count) {
        Bits element = contents(offset / elementBytes);
        for (std::uint64_t at = offset; at < offset + count; ++at) {
            element = at % elementBytes == 0 ? contents(at / elementBytes) : element;
            bytes[at - offset] = static_cast<std::uint8_t>(element >> 8 * (at % elementBytes));
        }
    };
}

/// A number that the type cannot hold is converted, since the type may be one that the kernel's accesses
/// gave.
Bits bitsOf(const std::string& number, Scalar type) {
    constexpr Scalar kWidest{.kind = Scalar::Kind::Double, .bits = 64};
    const double approximate = toDouble(parseNumber(number, kWidest).value_or(0), kWidest);
    return parseNumber(number, type)
        .value_or(std::abs(approximate) < 0x1p63 ? static_cast<std::int64_t>(approximate) & type.mask() : 0);
}

} // namespace

Signature::Signature(const Program& program, const protocol::KernelRequest& request)
    : kernel_(program.kernel), parameterCount_(std::min<std::size_t>(
                                   kernel_->parameters.size(), request.igc.explicitArguments.value_or(~0U))),
      largestGroup_(std::min(kernel_->largestGroup, request.largestGroup != 0 ? request.largestGroup : ~0U)),
      platform_{.waveSize = std::clamp<std::uint32_t>(kernel_->waveSize != 0  ? kernel_->waveSize
                                                      : request.waveSize != 0 ? request.waveSize
                                                                              : kernel_->usualWaveSize,
                                                      1, kMostLanes),
                .isIgc = request.isIgc,
                .igc = request.igc,
                .hasLibclcArguments = request.isOpenCl} {
    for (const auto& [address, function] : program.functions) {
        hasFastMath_ |= function->hasFastMath;
        usesFloats_ |= function->usesFloats;
    }
    for (std::uint32_t index = 0; index < parameterCount_; ++index)
        addInputs(kernel_->parameters[index], index);
}

void Signature::addInputs(const Parameter& parameter, std::uint32_t index) {
    // Clang passes a pointer or a small structure of HIP's under the name `NAME.coerce`.
    const std::string name =
        parameter.name.empty()
            ? "arg" + std::to_string(index)
            : parameter.name.substr(0, parameter.name.ends_with(".coerce") ? parameter.name.rfind('.')
                                                                           : std::string::npos);
    const auto add = [&](const std::string& suffix, std::vector<Field> fields) {
        const Field& first = fields.front();
        const Input::Kind kind = parameter.kind == Parameter::Kind::Image     ? Input::Kind::Image
                                 : parameter.kind == Parameter::Kind::Sampler ? Input::Kind::Sampler
                                 : first.type.kind != Scalar::Kind::Pointer   ? Input::Kind::Number
                                 : first.addressSpace == kLocalAddressSpace   ? Input::Kind::LocalBuffer
                                                                              : Input::Kind::Buffer;
        inputs_.push_back(
            {.name = name + suffix,
             .position = std::to_string(index) + suffix,
             .kind = kind,
             .parameter = index,
             .fields = std::move(fields),
             .image = {.dimensions = parameter.imageDimensions, .isArray = parameter.isImageArray}});
    };
    if (parameter.kind != Parameter::Kind::Structure && !parameter.fields.empty()) {
        add("", parameter.fields);
        return;
    }
    for (std::size_t field = 0; field < parameter.fields.size(); ++field)
        add('.' + std::to_string(field), {parameter.fields[field]});
}

bool Signature::allowsGroup(const Size3& size) const {
    const std::uint32_t items = size[0] * size[1] * size[2];
    return requiredGroup() ? size == *requiredGroup()
                           : items >= kernel_->smallestGroup && items <= largestGroup_;
}

std::optional<Rejected> Signature::arrange(protocol::Launch& launch) const {
    if (const std::optional<Size3>& required = requiredGroup();
        !launch.groupSize.empty() && !allowsGroup(sizeOf(launch.groupSize)))
        return Rejected{.cause = "the kernel was not compiled for groups of that size",
                        .remedy = required ? "It requires the size " + std::to_string((*required)[0]) + ',' +
                                                 std::to_string((*required)[1]) + ',' +
                                                 std::to_string((*required)[2]) + '.'
                                           : "Give a group from " + std::to_string(kernel_->smallestGroup) +
                                                 " to " + std::to_string(largestGroup_) + " work-items."};
    std::vector<Argument> arranged(inputs_.size());
    std::vector<std::string> names;
    std::ranges::transform(inputs_, std::back_inserter(names), &Input::name);
    for (Argument& argument : launch.arguments) {
        const auto input = std::ranges::find_if(inputs_, [&](const Input& each) {
            return each.name == argument.name || each.position == argument.name ||
                   each.name + ".coerce" == argument.name;
        });
        if (input == inputs_.end())
            return Rejected{
                .cause = "the kernel has no argument '" + argument.name + "'",
                .remedy = "An argument is named by its position from 0, or by its name if the IR has one.",
                .unknownName = argument.name,
                .validNames = names};
        const bool isNumber = input->kind == Input::Kind::Number || input->kind == Input::Kind::Sampler;
        if (std::optional<Rejected> rejection =
                isNumber ? checkNumber(*input, argument) : checkBuffer(*input, argument))
            return rejection;
        arranged[input - inputs_.begin()] = std::move(argument);
    }
    for (std::size_t index = 0; index < names.size(); ++index)
        arranged[index].name = names[index];
    launch.arguments = std::move(arranged);
    return std::nullopt;
}

Bits Signature::addressOf(std::size_t input) const {
    const auto earlier = [&](auto isAlike) {
        return static_cast<std::uint32_t>(
            std::count_if(inputs_.begin(), inputs_.begin() + static_cast<std::ptrdiff_t>(input), isAlike));
    };
    return inputs_[input].kind == Input::Kind::LocalBuffer
               ? narrowAddress(kFirstLocalArgument + earlier([](const Input& each) {
                                   return each.kind == Input::Kind::LocalBuffer;
                               }))
               : wideAddress(kFirstBuffer + earlier(std::mem_fn(&Input::holdsElements)));
}

Draw Signature::drawOf(Fill fill, Scalar type, std::uint32_t seed, std::size_t input) const {
    return {.fill = fill,
            .type = type,
            .seed = seed,
            .argument = static_cast<std::uint32_t>(input),
            .isModerate = hasFastMath_};
}

Object Signature::objectOf(const protocol::Launch& launch, std::size_t index, std::uint64_t mostBytes) const {
    const Input& input = inputs_[index];
    const Argument& argument = launch.arguments[index];
    const Scalar type = Scalar::of(argument.type.value_or(protocol::ElementType::I32));
    Object object;
    object.name = input.name;
    std::uint64_t size = argument.count * type.bytes();
    if (input.kind == Input::Kind::LocalBuffer) {
        object.kind = Object::Kind::Local;
        object.limit = size == 0 ? kMostBytesOfNarrowObject : 0;
        object.reset(size);
        return object;
    }
    object.kind = Object::Kind::Buffer;
    object.isResult = true;
    if (input.kind == Input::Kind::Image) {
        object.image = input.image;
        object.image.size = sizeOf(argument.shape);
        size = std::uint64_t{object.image.size[0]} * object.image.size[1] * object.image.size[2] *
               ImageShape::kChannels * 4;
    }
    if (argument.fill == Fill::Bytes) {
        std::vector<std::uint8_t> bytes(argument.bytes.begin(), argument.bytes.end());
        bytes.resize(size != 0 ? size : bytes.size());
        object.assign(bytes);
        return object;
    }
    std::vector<Bits> numbers;
    std::ranges::transform(argument.numbers, std::back_inserter(numbers),
                           [&](const std::string& number) { return bitsOf(number, type); });
    const Draw draw = drawOf(argument.fill.value_or(Fill::Zero), type, launch.seed, index);
    object.source = sourceOf(
        [=](std::uint64_t element) {
            return numbers.empty() ? draw[element] : numbers[element % numbers.size()];
        },
        type.bytes());
    object.limit = size == 0 ? mostBytes + argument.offset * type.bytes() : 0;
    object.growTo(size);
    return object;
}

Dispatch Signature::dispatchOf(const protocol::Launch& launch, std::uint64_t mostBytes) const {
    Dispatch dispatch{.groups = sizeOf(launch.groups), .groupSize = sizeOf(launch.groupSize)};
    dispatch.arguments.resize(parameterCount_);
    for (std::size_t index = 0; index < inputs_.size(); ++index) {
        const Input& input = inputs_[index];
        const Argument& given = launch.arguments[index];
        Dispatch::Argument& argument = dispatch.arguments[input.parameter];
        const bool isNumber = input.kind == Input::Kind::Number || input.kind == Input::Kind::Sampler;
        const Bits address = isNumber ? 0 : addressOf(index);
        if (!isNumber)
            dispatch.objects[address] = objectOf(launch, index, mostBytes);
        for (std::size_t element = 0; element < input.fields.size(); ++element) {
            argument.fields.push_back(input.fields[element]);
            argument.values.push_back(
                isNumber ? bitsOf(given.numbers[element % given.numbers.size()], input.type())
                : input.kind == Input::Kind::Image
                    ? address >> kWideShift
                    : address +
                          given.offset * protocol::bytesOf(given.type.value_or(protocol::ElementType::I32)));
        }
    }
    for (const std::uint32_t workItem : launch.leftOut) {
        dispatch.leftOut.resize(dispatch.workItems());
        if (workItem < dispatch.workItems())
            dispatch.leftOut[workItem] = true;
    }
    return dispatch;
}

} // namespace irscope::worker::validation

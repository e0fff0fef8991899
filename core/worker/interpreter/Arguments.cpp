#include "core/worker/interpreter/Arguments.h"

#include "core/worker/interpreter/Wave.h"

#include <algorithm>

namespace irscope::worker::interpreter {
namespace {

constexpr std::uint64_t kBytesOfHiddenArguments = 256;
constexpr std::uint64_t kBytesOfDispatchPacket = 64;

using Values = std::vector<Bits>;

void put(Object& object, std::uint64_t at, std::uint8_t bits, Bits value) {
    object.store(at, {.bits = bits}, {.bits = value});
}

Object zeroed(const char* name, std::uint64_t size) {
    Object object;
    object.name = name;
    object.isReadOnly = true;
    object.assign(std::vector<std::uint8_t>(size));
    return object;
}

void putArgument(Object& object, std::uint64_t at, const Parameter& parameter, const Values& values) {
    for (std::size_t index = 0; index < std::min(parameter.fields.size(), values.size()); ++index)
        object.store(at + parameter.fields[index].offset, parameter.fields[index].type,
                     {.bits = values[index]});
}

/// An implicit argument of IGC's that tells of one of the user's.
std::optional<Values> implicitArgumentAbout(Run& run, std::string_view name,
                                            const protocol::IgcRecords::Implicit& record) {
    if (record.argument >= run.dispatch.arguments.size())
        return std::nullopt;
    const Dispatch::Argument& argument = run.dispatch.arguments[record.argument];
    if (name.starts_with("const_reg_")) {
        const auto field = std::ranges::find(argument.fields, record.offset, &Field::offset);
        if (field != argument.fields.end())
            return Values{argument.values[field - argument.fields.begin()]};
    }
    const std::array<std::string_view, 3> sizes{"imageWidth", "imageHeigt",
                                                "imageDepth"}; // as IGC spells them
    const auto* size = std::ranges::find(sizes, name);
    const Object* image = size != sizes.end() ? run.objectAt(wideAddress(argument.values.front())) : nullptr;
    return image != nullptr ? std::optional(Values{image->image.size.at(size - sizes.begin())})
                            : std::nullopt;
}

/// IGC names its implicit arguments, and numbers those that would have the same name.
std::optional<Values> implicitArgument(Wave& wave, int lane, std::size_t position, std::string_view name) {
    const Dispatch& dispatch = wave.run.dispatch;
    const auto of = [](const Size3& size) { return Values(size.begin(), size.end()); };
    if (name == "r0")
        return Values{0,
                      wave.groupId(0),
                      0,
                      0,
                      0,
                      narrowAddress(kFirstIgcScratch + wave.index()),
                      wave.groupId(1),
                      wave.groupId(2)};
    name = name.substr(0, name.find_last_not_of("0123456789") + 1);
    if (name == "payloadHeader")
        return Values{0, 0, 0, dispatch.groupSize[0], dispatch.groupSize[1], dispatch.groupSize[2], 0, 0};
    if (name == "localIdX" || name == "localIdY" || name == "localIdZ")
        return Values{wave.localId(lane, name.back() - 'X')};
    if (name == "localSize" || name == "enqueuedLocalSize")
        return of(dispatch.groupSize);
    if (name == "numWorkGroups")
        return of(dispatch.groups);
    if (name == "globalSize")
        return of(dispatch.globalSize());
    if (name == "workDim")
        return Values{dispatch.dimensions()};
    if (name == "privateBase")
        return Values{wideAddress(kIgcPrivateMemory)};
    if (name == "constBase" && !wave.run.platform.igc.constants.empty())
        return Values{wideAddress(kIgcConstants)};
    if (name == "bufferOffset" || name == "smpSnapWA")
        return Values{0};
    const std::vector<protocol::IgcRecords::Implicit>& records = wave.run.platform.igc.implicitArguments;
    return position < records.size() ? implicitArgumentAbout(wave.run, name, records[position])
                                     : std::nullopt;
}

void bindImplicitArgument(Wave& wave, const Parameter& parameter, std::size_t position) {
    for (const int lane : EachLane{wave.active()}) {
        const std::optional<Values> values = implicitArgument(wave, lane, position, parameter.name);
        if (!values || values->size() != parameter.registers.count) {
            wave.unsupported("the implicit argument " + parameter.name);
            return;
        }
        for (std::uint32_t element = 0; element < values->size(); ++element)
            wave.out(parameter.registers, element)
                .set(lane, {.bits = (*values)[element] & parameter.registers.type.mask()});
    }
}

void bindArgument(Wave& wave, const Parameter& parameter, const Values& values) {
    if (values.size() != parameter.fields.size()) {
        wave.unsupported("the changed type of the parameter " + parameter.name);
        return;
    }
    const Bits address = parameter.isInMemory ? wave.allocate(parameter.name, parameter.bytes) : 0;
    for (const int lane : EachLane{wave.active()}) {
        for (std::uint32_t element = 0; element < parameter.registers.count; ++element)
            wave.out(parameter.registers, element)
                .set(lane, {.bits = parameter.isInMemory ? address : values[element]});
        if (parameter.isInMemory && parameter.bytes > 0)
            if (const Location copy = wave.locate(lane, {}, address, parameter.bytes, Use::Write);
                copy.object)
                putArgument(*copy.object, copy.at, parameter, values);
    }
}

} // namespace

void bindArguments(Wave& wave) {
    const std::vector<Parameter>& parameters = wave.run.program.kernel->parameters;
    const std::vector<Dispatch::Argument>& arguments = wave.run.dispatch.arguments;
    if (parameters.size() < arguments.size()) {
        wave.unsupported("a kernel that has lost parameters");
        return;
    }
    for (std::size_t index = 0; index < parameters.size(); ++index) {
        if (parameters[index].isUsed && index < arguments.size())
            bindArgument(wave, parameters[index], arguments[index].values);
        else if (parameters[index].isUsed)
            bindImplicitArgument(wave, parameters[index], index - arguments.size());
    }
}

std::optional<Bits> valueOfBinding(const Run& run, std::uint32_t addressSpace) {
    using Binding = protocol::IgcRecords::Binding;
    const auto binding = std::ranges::find(run.platform.igc.bindings, addressSpace, &Binding::addressSpace);
    if (binding == run.platform.igc.bindings.end())
        return std::nullopt;
    const std::optional<std::uint32_t> argument = binding->argument;
    if (!argument)
        return binding->sampler;
    const std::vector<Parameter>& parameters = run.program.kernel->parameters;
    if (*argument < parameters.size() && parameters[*argument].name == "constBase")
        return wideAddress(kIgcConstants);
    return *argument < run.dispatch.arguments.size()
               ? std::optional(run.dispatch.arguments[*argument].values[0])
               : std::nullopt;
}

Object igcConstantsOf(const Run& run) {
    std::vector<std::uint8_t> bytes;
    for (const auto& [address, variable] : run.program.variables) {
        using Constant = protocol::IgcRecords::Constant;
        const auto placed = std::ranges::find(run.platform.igc.constants, variable->name, &Constant::name);
        if (placed == run.platform.igc.constants.end() || !variable->isConstant ||
            placed->offset > protocol::kMostBytesOfBuffer)
            continue;
        bytes.resize(std::max(bytes.size(), placed->offset + variable->initializer.size()));
        std::ranges::copy(variable->initializer, bytes.begin() + placed->offset);
    }
    Object constants = zeroed("constBase", 0);
    constants.assign(bytes);
    return constants;
}

Object kernargSegmentOf(const Run& run) {
    const Function& kernel = *run.program.kernel;
    const Dispatch& dispatch = run.dispatch;
    const std::uint64_t hidden = kernel.hiddenArgumentsOffset;
    Object segment = zeroed("kernarg", hidden + kBytesOfHiddenArguments);
    for (std::size_t index = 0; index < dispatch.arguments.size(); ++index)
        putArgument(segment, kernel.parameters[index].segmentOffset, kernel.parameters[index],
                    dispatch.arguments[index].values);
    if (run.platform.hasLibclcArguments) {
        put(segment, hidden, 32, dispatch.dimensions());
    } else if (kernel.codeObjectVersion >= 5) {
        for (std::size_t dimension = 0; dimension < 3; ++dimension) {
            put(segment, hidden + 4 * dimension, 32, dispatch.groups.at(dimension));
            put(segment, hidden + 12 + 2 * dimension, 16, dispatch.groupSize.at(dimension));
        }
        put(segment, hidden + 64, 16, dispatch.dimensions());
    }
    return segment;
}

Object dispatchPacketOf(const Dispatch& dispatch) {
    Object packet = zeroed("dispatch", kBytesOfDispatchPacket);
    put(packet, 2, 16, dispatch.dimensions());
    for (std::size_t dimension = 0; dimension < 3; ++dimension) {
        put(packet, 4 + 2 * dimension, 16, dispatch.groupSize.at(dimension));
        put(packet, 12 + 4 * dimension, 32, dispatch.globalSize().at(dimension));
    }
    return packet;
}

std::string nameOfWorkItem(std::uint32_t workItem, const Dispatch& dispatch) {
    return protocol::nameOfWorkItem(workItem, {dispatch.groups.begin(), dispatch.groups.end()},
                                    {dispatch.groupSize.begin(), dispatch.groupSize.end()});
}

} // namespace irscope::worker::interpreter

#include "core/worker/lowering/Kernels.h"

#include <llvm/Support/Regex.h>

#include <numeric>

namespace irscope::worker::lowering {
namespace {

/// Without HSA or Mesa, the kernarg segment starts with the sizes of the launch.
constexpr std::uint64_t kLegacyArgumentsOffset = 36;

/// What OpenCL's front end says of an argument, as in `!kernel_arg_type`.
std::string noteOn(const llvm::Argument& argument, const char* kind) {
    const llvm::MDNode* notes = argument.getParent()->getMetadata(kind);
    const auto* note = notes != nullptr && argument.getArgNo() < notes->getNumOperands()
                           ? llvm::dyn_cast_or_null<llvm::MDString>(notes->getOperand(argument.getArgNo()))
                           : nullptr;
    return note != nullptr ? note->getString().str() : "";
}

std::vector<std::uint32_t> numbersInMetadata(const llvm::Function& function, const char* kind) {
    std::vector<std::uint32_t> numbers;
    if (const llvm::MDNode* node = function.getMetadata(kind))
        for (const llvm::MDOperand& operand : node->operands())
            if (const auto* number = llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(operand))
                numbers.push_back(number->getZExtValue());
    return numbers;
}

std::vector<std::uint32_t> numbersInAttribute(const llvm::Function& function, const char* name) {
    std::vector<std::uint32_t> numbers;
    for (const llvm::StringRef text : llvm::split(function.getFnAttribute(name).getValueAsString(), ','))
        if (std::uint32_t number = 0; !text.getAsInteger(10, number))
            numbers.push_back(number);
    return numbers;
}

/// OpenCL C spells an image's type `image2d_t`. SPIR-V has its dimensions less one, its depth, and its
/// layers.
void recognizeHandle(const llvm::Argument& argument, Parameter& parameter) {
    static const llvm::Regex ofOpenCl("(^|opencl\\.)image([123])d(_array)?_");
    static const llvm::Regex ofSpirv("spirv\\.Image[^0-9]*void[_, ]+([012])[_, ]+[0-9][_, ]+(1)?");
    static const llvm::Regex sampler("^sampler_t |opencl\\.sampler_t|spirv\\.Sampler");
    const std::string type = noteOn(argument, "kernel_arg_base_type") + ' ' + textOf(*argument.getType());
    llvm::SmallVector<llvm::StringRef> match;
    if (ofOpenCl.match(type, &match))
        parameter.imageDimensions = match[2].front() - '0';
    else if (ofSpirv.match(type, &match))
        parameter.imageDimensions = match[1].front() - '0' + 1;
    if (parameter.imageDimensions > 0) {
        parameter.kind = Parameter::Kind::Image;
        parameter.isImageArray = !match.back().empty();
        parameter.imageDimensions += parameter.isImageArray ? 1 : 0;
    } else if (sampler.match(type)) {
        parameter.kind = Parameter::Kind::Sampler;
    }
}

void describeLaunchBounds(const llvm::Function& source, Function& function) {
    std::vector<std::uint32_t> required = numbersInMetadata(source, "reqd_work_group_size");
    if (required.empty())
        required = numbersInAttribute(source, "nvvm.reqntid");
    if (!required.empty()) {
        required.resize(3, 1);
        function.requiredGroupSize = {required[0], required[1], required[2]};
    }
    if (const std::vector<std::uint32_t> flat = numbersInAttribute(source, "amdgpu-flat-work-group-size");
        flat.size() == 2)
        std::tie(function.smallestGroup, function.largestGroup) = std::pair(flat[0], flat[1]);
    if (const std::vector<std::uint32_t> most = numbersInAttribute(source, "nvvm.maxntid"); !most.empty())
        function.largestGroup = std::accumulate(most.begin(), most.end(), 1U, std::multiplies());

    const llvm::StringRef features = source.getFnAttribute("target-features").getValueAsString();
    function.waveSize = features.contains("+wavefrontsize64")   ? 64
                        : features.contains("+wavefrontsize32") ? 32
                                                                : 0;
    const llvm::Triple triple(compat::tripleOf(*source.getParent()));
    const bool isRdna = source.getFnAttribute("target-cpu").getValueAsString().take_front(4) == "gfx1";
    function.usualWaveSize = triple.isNVPTX() || isRdna ? 32 : triple.isAMDGCN() ? 64 : 16;
    for (const std::uint32_t size : numbersInMetadata(source, "intel_reqd_sub_group_size"))
        function.waveSize = size;
}

void describeAmdAbi(const llvm::Function& source, Function& function) {
    function.codeObjectVersion = compat::kDefaultCodeObjectVersion;
    for (const char* flag : {"amdhsa_code_object_version", "amdgpu_code_object_version"})
        if (const auto* version = llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(
                source.getParent()->getModuleFlag(flag)))
            function.codeObjectVersion = version->getZExtValue() / 100;
    for (const std::uint32_t id : numbersInMetadata(source, "llvm.amdgcn.lds.kernel.id"))
        function.ldsKernelId = id;
}

} // namespace

void describeSignature(const llvm::Function& source, Function& function) {
    const llvm::DataLayout& layout = source.getParent()->getDataLayout();
    const llvm::CallingConv::ID convention = source.getCallingConv();
    const bool isLegacy =
        llvm::Triple(compat::tripleOf(*source.getParent())).getOS() == llvm::Triple::UnknownOS;
    const std::uint64_t start =
        isLegacy && convention == llvm::CallingConv::AMDGPU_KERNEL ? kLegacyArgumentsOffset : 0;
    std::uint64_t end = 0;
    for (const llvm::Argument& argument : source.args()) {
        Parameter& parameter = function.parameters.emplace_back();
        parameter.name = argument.hasName() ? argument.getName().str() : noteOn(argument, "kernel_arg_name");
        parameter.isUsed = !argument.use_empty();
        parameter.isInMemory = argument.hasByValAttr() || argument.hasByRefAttr();
        llvm::Type& type =
            parameter.isInMemory ? *argument.getPointeeInMemoryValueType() : *argument.getType();
        parameter.kind = type.isAggregateType() ? Parameter::Kind::Structure : Parameter::Kind::Plain;
        parameter.fields = fieldsOf(type, layout).value_or(std::vector<Field>());
        parameter.bytes = bytesOf(type, layout);
        if (type.isSized()) {
            const llvm::MaybeAlign given =
                argument.hasByRefAttr() ? argument.getParamAlign() : llvm::MaybeAlign();
            end = llvm::alignTo(end, layout.getValueOrABITypeAlignment(given, &type));
        }
        parameter.segmentOffset = start + std::exchange(end, end + parameter.bytes);
        if (convention != llvm::CallingConv::C || source.hasMetadata("kernel_arg_base_type"))
            recognizeHandle(argument, parameter);
    }
    function.hiddenArgumentsOffset = llvm::alignTo(start + end, 8);
    describeLaunchBounds(source, function);
    describeAmdAbi(source, function);
}

} // namespace irscope::worker::lowering

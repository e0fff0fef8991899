#include "passes/Compat.h"
#include "passes/Passes.h"
#include "passes/image-analysis/Origin.h"
#include "passes/schema/ImplicitArguments.h"

#include <llvm/IR/InstIterator.h>

#include <set>

namespace irscope::passes {
namespace {

struct Query {
    llvm::StringRef callee; ///< after `__builtin_IB_`
    std::string_view argument;
    bool CompileOptions::* needlessWith = nullptr;
};

constexpr auto kQueries = std::to_array<Query>({
    {"get_image_height", "IMAGE_HEIGHT", &CompileOptions::bindlessImages},
    {"get_image_width", "IMAGE_WIDTH", &CompileOptions::bindlessImages},
    {"get_image_depth", "IMAGE_DEPTH", &CompileOptions::bindlessImages},
    {"get_image_num_mip_levels", "IMAGE_NUM_MIP_LEVELS"},
    {"get_image_channel_data_type", "IMAGE_CHANNEL_DATA_TYPE"},
    {"get_image_channel_order", "IMAGE_CHANNEL_ORDER"},
    {"get_image1d_array_size", "IMAGE_ARRAY_SIZE", &CompileOptions::bindlessImages},
    {"get_image2d_array_size", "IMAGE_ARRAY_SIZE", &CompileOptions::bindlessImages},
    {"get_image_num_samples", "IMAGE_NUM_SAMPLES"},
    {"get_address_mode", "SAMPLER_ADDRESS"},
    {"is_normalized_coords", "SAMPLER_NORMALIZED"},
    {"get_snap_wa_reqd", "SAMPLER_SNAP_WA", &CompileOptions::bindlessImagesExtension},
});

/// SPIR and IGC's own triples pack a sampler's properties differently.
InlineSampler decodeSampler(int bits, llvm::StringRef triple) {
    // None, clamp to border, clamp to edge, repeat, mirrored repeat.
    constexpr std::array kHardwareModes{2, 3, 2, 0, 1};
    constexpr std::array kModesOfSpir{0, 2, 1, 3, 4, 0, 0, 0};

    const bool spir = !triple.starts_with("igil") && !triple.starts_with("gpu_64");
    const std::size_t mode = spir ? kModesOfSpir[(bits & 0x0e) / 2] : bits & 7;
    return {.value = bits,
            .addressMode = static_cast<int>(mode),
            .hardwareAddressMode = kHardwareModes[mode < kHardwareModes.size() ? mode : 0],
            .linear = (bits & (spir ? 0x20 : 0x10)) != 0,
            .normalized = (bits & (spir ? 0x01 : 0x08)) != 0};
}

class ImageAnalysis {
public:
    explicit ImageAnalysis(Context& context) : context_(context) {}

    bool analyze(llvm::Function& function) {
        needed_.clear();
        for (llvm::Instruction& instruction : llvm::instructions(function))
            if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
                call != nullptr && call->getCalledFunction() != nullptr) {
                visitQuery(*call);
                visitSampling(*call);
            }
        std::vector<ArgumentInfo> arguments;
        arguments.reserve(needed_.size());
        for (const auto& [id, number] : needed_)
            arguments.push_back({.id = id, .explicitArgument = number});
        if (!arguments.empty())
            metadata_.addImplicitArguments(function, arguments);
        return !arguments.empty();
    }

private:
    bool need(std::string_view argument, int number) {
        return needed_.emplace(schema::implicitArgumentId(kIdTable, argument), number).second;
    }

    void visitQuery(const llvm::CallInst& call) {
        llvm::StringRef callee = call.getCalledFunction()->getName();
        if (!callee.consume_front("__builtin_IB_"))
            return;
        const auto* query = llvm::find_if(kQueries, [&](const Query& each) { return each.callee == callee; });
        if (query == kQueries.end() || (query->needlessWith != nullptr && options_.*query->needlessWith))
            return;
        if (call.arg_size() == 0) {
            context_.error("__builtin_IB_" + callee + " needs the image or sampler as its operand",
                           call.getFunction(), &call);
            return;
        }
        const auto* argument = llvm::dyn_cast_or_null<llvm::Argument>(
            images::originOf(call.getArgOperand(0), *call.getFunction(), metadata_));
        const llvm::StringRef type = argument != nullptr ? metadata_.baseType(*argument) : "";
        if ((type.starts_with("image") || type.starts_with("sampler_t")) &&
            need(query->argument, argument->getArgNo()))
            context_.remark(call, "added the implicit argument " + llvm::Twine(query->argument) +
                                      " for argument " + llvm::Twine(argument->getArgNo()));
    }

    void visitSampling(llvm::CallInst& call) {
        if (!options_.tracksSamplers || !call.getCalledFunction()->getName().ends_with("sample_l") ||
            call.arg_size() < 2)
            return;
        const auto* constant = llvm::dyn_cast_or_null<llvm::ConstantInt>(
            images::originOf(call.getArgOperand(1), *call.getFunction(), metadata_));
        if (constant == nullptr)
            return;
        const auto bits = static_cast<int>(constant->getLimitedValue());
        if (!need("INLINE_SAMPLER", bits))
            return;
        InlineSampler sampler = decodeSampler(bits, compat::tripleOf(context_.module()));
        sampler.index = samplerCount_++;
        metadata_.addInlineSampler(*call.getFunction(), sampler);
        context_.remark(call,
                        "added the implicit argument INLINE_SAMPLER for the sampler " + llvm::Twine(bits));
    }

    Context& context_;
    ModuleMetadata& metadata_ = context_.metadata();
    CompileOptions options_ = metadata_.options();
    std::set<std::pair<int, int>> needed_; ///< ids, and the arguments that they are about
    int samplerCount_ = 0;
};

} // namespace

bool analyzeImageFunctions(llvm::Module& module, Context& context) {
    ImageAnalysis analysis(context);
    bool changed = false;
    for (llvm::Function& function : module)
        changed |= analysis.analyze(function);
    return changed;
}

} // namespace irscope::passes

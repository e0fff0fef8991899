#include "core/worker/llvm/LaunchBound.h"

#include "core/worker/Compat.h"

#include <llvm/IR/Constants.h>

namespace irscope::worker {
namespace {

/// Older LLVMs describe NVIDIA's kernels by nodes of a function and pairs of a key and a value.
llvm::Function* functionOf(const llvm::MDNode& node) {
    return node.getNumOperands() > 0 ? llvm::mdconst::dyn_extract_or_null<llvm::Function>(node.getOperand(0))
                                     : nullptr;
}

llvm::StringRef keyAt(const llvm::MDNode& node, unsigned operand) {
    const auto* key = llvm::dyn_cast_or_null<llvm::MDString>(node.getOperand(operand));
    return key != nullptr ? key->getString() : "";
}

llvm::SetVector<llvm::Function*> kernelsOfFreeSize(llvm::Module& module,
                                                   const llvm::NamedMDNode& annotations) {
    llvm::SetVector<llvm::Function*> kernels;
    llvm::DenseSet<const llvm::Function*> fixed;
    for (llvm::Function& function : module)
        if (function.getCallingConv() == llvm::CallingConv::PTX_Kernel)
            kernels.insert(&function);
    for (const llvm::MDNode* node : annotations.operands()) {
        for (unsigned key = 1; key < node->getNumOperands(); key += 2) {
            if (keyAt(*node, key) == "kernel")
                kernels.insert(functionOf(*node));
            else if (keyAt(*node, key).take_front(7) == "reqntid")
                fixed.insert(functionOf(*node));
        }
    }
    kernels.remove_if([&](const llvm::Function* kernel) {
        return kernel == nullptr || fixed.contains(kernel) || kernel->hasMetadata("reqd_work_group_size");
    });
    return kernels;
}

void boundByAnnotations(llvm::Module& module, unsigned bound) {
    llvm::LLVMContext& context = module.getContext();
    llvm::NamedMDNode& annotations = *module.getOrInsertNamedMetadata("nvvm.annotations");
    const llvm::SetVector<llvm::Function*> kernels = kernelsOfFreeSize(module, annotations);
    const llvm::SmallVector<llvm::MDNode*> nodes(annotations.operands());
    annotations.clearOperands();
    for (llvm::MDNode* node : nodes) {
        if (!kernels.contains(functionOf(*node))) {
            annotations.addOperand(node);
            continue;
        }
        llvm::SmallVector<llvm::Metadata*> kept{node->getOperand(0)};
        for (unsigned key = 1; key + 1 < node->getNumOperands(); key += 2)
            if (keyAt(*node, key).take_front(7) != "maxntid")
                kept.append({node->getOperand(key), node->getOperand(key + 1)});
        if (kept.size() > 1)
            annotations.addOperand(llvm::MDNode::get(context, kept));
    }
    for (llvm::Function* kernel : kernels)
        annotations.addOperand(llvm::MDNode::get(
            context,
            {llvm::ConstantAsMetadata::get(kernel), llvm::MDString::get(context, "maxntidx"),
             llvm::ConstantAsMetadata::get(llvm::ConstantInt::get(llvm::Type::getInt32Ty(context), bound))}));
}

} // namespace

void boundLaunches(llvm::Module& module, Recorder& recorder) {
    recorder.begin(
        recorder.pipeline().add({.name = "Launch bound", .argument = "launch-bound", .builtIn = true}));
    const unsigned bound = recorder.channel().request().launchBound;
    for (llvm::Function& function : module) {
        if (function.hasMetadata("reqd_work_group_size") || function.hasFnAttribute("nvvm.reqntid"))
            continue;
        if (function.getCallingConv() == llvm::CallingConv::AMDGPU_KERNEL)
            function.addFnAttr("amdgpu-flat-work-group-size", "1," + std::to_string(bound));
        else if (function.getCallingConv() == llvm::CallingConv::PTX_Kernel &&
                 compat::kNvptxBoundsAreAttributes)
            function.addFnAttr("nvvm.maxntid", std::to_string(bound));
    }
    if (!compat::kNvptxBoundsAreAttributes && llvm::Triple(module.getTargetTriple()).isNVPTX())
        boundByAnnotations(module, bound);
    recorder.finish();
}

} // namespace irscope::worker

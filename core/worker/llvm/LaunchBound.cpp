#include "core/worker/llvm/LaunchBound.h"

#include "core/worker/Compat.h"

#include <llvm/IR/Constants.h>

namespace irscope::worker {
namespace {

/// Older LLVMs describe NVIDIA's kernels by nodes of a function, a key and a value.
void boundByAnnotations(llvm::Module& module, unsigned bound) {
    llvm::LLVMContext& context = module.getContext();
    llvm::NamedMDNode& annotations = *module.getOrInsertNamedMetadata("nvvm.annotations");
    llvm::SetVector<llvm::Function*> kernels;
    for (llvm::Function& function : module)
        if (function.getCallingConv() == llvm::CallingConv::PTX_Kernel)
            kernels.insert(&function);
    const llvm::SmallVector<llvm::MDNode*> nodes(annotations.operands());
    annotations.clearOperands();
    for (llvm::MDNode* node : nodes) {
        const auto* key = node->getNumOperands() == 3
                              ? llvm::dyn_cast_or_null<llvm::MDString>(node->getOperand(1))
                              : nullptr;
        if (key != nullptr && key->getString() == "kernel")
            kernels.insert(llvm::mdconst::dyn_extract_or_null<llvm::Function>(node->getOperand(0)));
        if (key == nullptr || key->getString().drop_back() != "maxntid")
            annotations.addOperand(node);
    }
    for (llvm::Function* kernel : kernels)
        if (kernel != nullptr)
            annotations.addOperand(llvm::MDNode::get(
                context, {llvm::ConstantAsMetadata::get(kernel), llvm::MDString::get(context, "maxntidx"),
                          llvm::ConstantAsMetadata::get(
                              llvm::ConstantInt::get(llvm::Type::getInt32Ty(context), bound))}));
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

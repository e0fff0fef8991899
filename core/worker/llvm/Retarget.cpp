#include "core/worker/llvm/Retarget.h"

#include "core/worker/llvm/Targets.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Transforms/IPO/Internalize.h>

#include <numbers>

namespace irscope::worker {
namespace {

constexpr unsigned kPrivateOnAmdgpu = 5;

std::string replaced(llvm::StringRef text, llvm::StringRef from, llvm::StringRef to) {
    llvm::SmallVector<llvm::StringRef> pieces;
    text.split(pieces, from);
    return llvm::join(pieces, to);
}

/// Generic is 4 in SPIR and 0 on both targets; constant is 2 there and 4 here. An address space is a part of
/// a type, which nothing in a module can change, so this works on its text.
std::string withAddressSpacesMapped(const llvm::Module& module) {
    std::string printed;
    llvm::raw_string_ostream out(printed);
    module.print(out, nullptr);

    std::string text;
    for (llvm::StringRef rest = printed; !rest.empty();) {
        const auto [whole, later] = rest.split('\n');
        const std::size_t string = std::min(whole.find(" c\""), whole.size());
        std::string line =
            replaced(replaced(whole.take_front(string), " addrspace(4)", ""), "addrspace(2)", "addrspace(4)");
        if (!llvm::StringRef(line).contains("addrspace("))
            line = replaced(line, "= addrspacecast ", "= bitcast ");
        text.append(line).append(whole.drop_front(string)).push_back('\n');
        rest = later;
    }
    return text;
}

void mapAddressSpacesInNames(llvm::Module& module) {
    for (const auto& [from, to] : {std::pair("PU3AS4", "P"), {"PU3AS2", "PU3AS4"}}) {
        for (llvm::Function& function : llvm::make_early_inc_range(module)) {
            if (!function.isDeclaration() || !function.getName().contains(from))
                continue;
            const std::string name = replaced(function.getName(), from, to);
            if (llvm::Function* namesake = module.getFunction(name)) {
                function.replaceAllUsesWith(namesake);
                function.eraseFromParent();
            } else {
                function.setName(name);
            }
        }
    }
}

/// AMDGPU passes a kernel's aggregates in constant memory, and others only from private memory. So the callee
/// makes the copy that `byval` promises.
void copyArgumentsInCallee(llvm::Function& function) {
    for (llvm::Argument& argument : function.args()) {
        llvm::Type* type = argument.getParamByValType();
        if (type == nullptr || function.isDeclaration())
            continue;
        llvm::IRBuilder<> builder(&function.getEntryBlock(), function.getEntryBlock().begin());
        llvm::AllocaInst* copy = builder.CreateAlloca(type, 0U);
        argument.replaceAllUsesWith(copy);
        builder.CreateMemCpy(copy, copy->getAlign(), &argument, argument.getParamAlign(),
                             function.getParent()->getDataLayout().getTypeAllocSize(type).getFixedValue());
        argument.removeAttr(llvm::Attribute::ByVal);
        if (function.getCallingConv() == llvm::CallingConv::AMDGPU_KERNEL)
            argument.addAttr(llvm::Attribute::getWithByRefType(function.getContext(), type));
        for (llvm::User* user : function.users())
            if (auto* call = llvm::dyn_cast<llvm::CallBase>(user))
                call->removeParamAttr(argument.getArgNo(), llvm::Attribute::ByVal);
    }
}

void moveAllocas(llvm::Function& function) {
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
        auto* old = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
        if (instruction.isLifetimeStartOrEnd()) {
            instruction.eraseFromParent(); // it takes the alloca itself, and no cast
        } else if (old != nullptr && old->getAddressSpace() != kPrivateOnAmdgpu) {
            llvm::IRBuilder<> builder(old);
            llvm::AllocaInst* moved =
                builder.CreateAlloca(old->getAllocatedType(), kPrivateOnAmdgpu, old->getArraySize());
            moved->setAlignment(old->getAlign());
            moved->takeName(old);
            old->replaceAllUsesWith(builder.CreateAddrSpaceCast(moved, old->getType()));
            old->eraseFromParent();
        }
    }
}

llvm::Value* approximateLog2(llvm::IRBuilder<>& builder, llvm::Value* value) {
    const llvm::FunctionCallee scalar = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
        "llvm.nvvm.lg2.approx.f", builder.getFloatTy(), builder.getFloatTy());
    const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(value->getType());
    if (vector == nullptr)
        return builder.CreateCall(scalar, value);
    llvm::Value* result = value;
    for (unsigned lane = 0; lane < vector->getNumElements(); ++lane)
        result = builder.CreateInsertElement(
            result, builder.CreateCall(scalar, builder.CreateExtractElement(value, lane)), lane);
    return result;
}

/// libclc writes its native_ and half_ functions with intrinsics that NVPTX cannot select. Those functions
/// may be as rough as the hardware is, so they get its approximations.
void useApproximationsOfNvptx(llvm::Function& function) {
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
        auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
        if (call == nullptr || !call->getType()->getScalarType()->isFloatTy())
            continue;
        call->setHasApproxFunc(true); // which is all that sin and cos need
        llvm::IRBuilder<> builder(call);
        const auto times = [&](llvm::Value* value, double factor) {
            return builder.CreateFMul(value, llvm::ConstantFP::get(call->getType(), factor));
        };
        const auto exp2 = [&](llvm::Value* value) {
            return builder.CreateUnaryIntrinsic(llvm::Intrinsic::exp2, value);
        };
        llvm::Value* x = call->arg_empty() ? nullptr : call->getArgOperand(0);
        llvm::Value* result = nullptr;
        switch (call->getIntrinsicID()) {
        case llvm::Intrinsic::exp: result = exp2(times(x, std::numbers::log2e)); break;
        case llvm::Intrinsic::log2: result = approximateLog2(builder, x); break;
        case llvm::Intrinsic::log: result = times(approximateLog2(builder, x), std::numbers::ln2); break;
        case llvm::Intrinsic::log10:
            result = times(approximateLog2(builder, x), std::numbers::ln2 / std::numbers::ln10);
            break;
        default: continue;
        }
        call->replaceAllUsesWith(result);
        call->eraseFromParent();
    }
}

} // namespace

bool isSpir(llvm::StringRef triple) {
    return triple.take_front(4) == "spir";
}

OwnedModule retargetSpir(const llvm::Module& module, Channel& channel) {
    const std::string& triple = channel.request().triple;
    const std::string text = withAddressSpacesMapped(module);
    OwnedModule copy{.context = std::make_unique<llvm::LLVMContext>()};
    llvm::SMDiagnostic error;
    copy.module = compat::parseText({text, module.getModuleIdentifier()}, error, *copy.context,
                                    [&](llvm::StringRef, llvm::StringRef) { return dataLayoutOf(triple); });
    if (!copy.module)
        channel.reject({.cause = "cannot retarget this module: " + error.getMessage().str() + " in `" +
                                 error.getLineContents().trim().str() + '`',
                        .remedy = "Have clang compile its source for " + triple + '.'});
    copy.module->setTargetTriple(compat::asTriple(triple));
    mapAddressSpacesInNames(*copy.module);

    const bool isAmdgpu = llvm::Triple(triple).isAMDGCN();
    const auto conventionFor = [&](llvm::CallingConv::ID convention) -> llvm::CallingConv::ID {
        if (convention == llvm::CallingConv::SPIR_KERNEL)
            return isAmdgpu ? llvm::CallingConv::AMDGPU_KERNEL : llvm::CallingConv::PTX_Kernel;
        return convention == llvm::CallingConv::SPIR_FUNC ? llvm::CallingConv::ID{llvm::CallingConv::C}
                                                          : convention;
    };
    for (llvm::Function& function : *copy.module) {
        function.setCallingConv(conventionFor(function.getCallingConv()));
        for (llvm::Instruction& instruction : llvm::instructions(function))
            if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction))
                call->setCallingConv(conventionFor(call->getCallingConv()));
        if (isAmdgpu) {
            copyArgumentsInCallee(function);
            moveAllocas(function);
        }
    }
    return copy;
}

void retargetDevice(llvm::Module& module, Recorder& recorder) {
    recorder.begin(recorder.pipeline().add({.name = "Retarget", .argument = "retarget", .builtIn = true}));
    for (llvm::Function& function : module) {
        if (function.hasFnAttribute("target-cpu"))
            function.addFnAttr("target-cpu", recorder.channel().request().device);
        function.removeFnAttr("target-features");
    }
    recorder.finish();
}

void linkLibrary(llvm::Module& module, Recorder& recorder) {
    const std::string& name = recorder.channel().request().libraryName;
    recorder.begin(recorder.pipeline().add({.name = "Link " + name,
                                            .argument = "link-" + name,
                                            .builtIn = true,
                                            .kind = protocol::StepKind::Link}));
    const std::string& path = recorder.channel().request().library;
    llvm::SMDiagnostic error;
    std::unique_ptr<llvm::Module> library = llvm::getLazyIRFileModule(path, error, module.getContext());
    if (!library)
        recorder.abandon(protocol::Status::Error, "cannot read " + path + ": " + error.getMessage().str());
    library->setTargetTriple(module.getTargetTriple());
    library->setDataLayout(module.getDataLayout());
    const auto internalize = [](llvm::Module& linked, const llvm::StringSet<>& imported) {
        llvm::internalizeModule(
            linked, [&](const llvm::GlobalValue& value) { return !imported.contains(value.getName()); });
    };
    if (llvm::Linker::linkModules(module, std::move(library), llvm::Linker::LinkOnlyNeeded, internalize))
        recorder.abandon(protocol::Status::Error, "cannot link " + path);

    for (llvm::Function& function : module)
        if (name == "libclc" && llvm::Triple(compat::tripleOf(module)).isNVPTX() &&
            function.hasLocalLinkage() &&
            (function.getName().contains("native_") || function.getName().contains("half_")))
            useApproximationsOfNvptx(function);

    std::vector<std::string> unresolved;
    for (const llvm::Function& function : module)
        if (function.isDeclaration() && !function.isIntrinsic() && !function.use_empty() &&
            (name == "libclc" || function.getName().take_front(5) == "__nv_"))
            unresolved.push_back(llvm::demangle(function.getName().str()));
    if (!unresolved.empty())
        llvm::errs() << name << " lacks these built-ins, so they stay unresolved calls: "
                     << llvm::join(unresolved, "; ") << '\n';
    recorder.finish();
}

} // namespace irscope::worker

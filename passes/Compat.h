// Every difference between LLVM versions that the passes care about. Nothing else here tests the version.
#pragma once

#include <llvm/Config/llvm-config.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#if LLVM_VERSION_MAJOR >= 17
#include <llvm/IR/AttributeMask.h>
#endif
#if LLVM_VERSION_MAJOR >= 22
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

namespace irscope::passes::compat {

/// With opaque pointers, just a pointer.
inline llvm::PointerType* pointerTo(llvm::Type* pointee, unsigned addressSpace = 0) {
#if LLVM_VERSION_MAJOR >= 17
    return llvm::PointerType::get(pointee->getContext(), addressSpace);
#else
    return llvm::PointerType::get(pointee, addressSpace);
#endif
}

/// Null for anything but a typed pointer.
inline llvm::Type* pointeeOf([[maybe_unused]] const llvm::Type* type) {
#if LLVM_VERSION_MAJOR < 17
    if (type->isPointerTy() && !type->isOpaquePointerTy())
        return type->getNonOpaquePointerElementType();
#endif
    return nullptr;
}

inline llvm::StringRef tripleOf(const llvm::Module& module) {
#if LLVM_VERSION_MAJOR >= 21
    return module.getTargetTriple().str();
#else
    return module.getTargetTriple();
#endif
}

inline llvm::AttributeSet withoutIncompatible(llvm::AttributeSet attributes, llvm::Type* type) {
#if LLVM_VERSION_MAJOR >= 20
    return attributes.removeAttributes(type->getContext(),
                                       llvm::AttributeFuncs::typeIncompatible(type, attributes));
#else
    return attributes.removeAttributes(type->getContext(), llvm::AttributeFuncs::typeIncompatible(type));
#endif
}

/// Calls of `llvm.dbg.declare`, or from LLVM 19 on, debug records.
inline auto declarationsOf(llvm::Value* address) {
#if LLVM_VERSION_MAJOR >= 19
    return llvm::findDVRDeclares(address);
#elif LLVM_VERSION_MAJOR == 18
    return llvm::findDbgDeclares(address);
#else
    return llvm::FindDbgDeclareUses(address);
#endif
}

/// What a `DIBuilder` takes for "before this instruction".
inline auto before(llvm::Instruction& instruction) {
#if LLVM_VERSION_MAJOR >= 20
    return instruction.getIterator();
#else
    return &instruction;
#endif
}

/// The instruction in whose place a declaration stands.
inline llvm::Instruction& placeOf(auto& declaration) {
#if LLVM_VERSION_MAJOR >= 19
    return *declaration.getMarker()->MarkedInstr;
#else
    return declaration;
#endif
}

} // namespace irscope::passes::compat

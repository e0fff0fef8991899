// Ways to make IR that several passes need.
#pragma once

#include "passes/Compat.h"

namespace irscope::passes {

/// What an overloaded intrinsic has in its name for this type, such as `.v8i32`.
std::string typeSuffix(llvm::Type* type, llvm::Module& module);

/// Calls a function that LLVM does not know, and declares it if need be.
llvm::CallInst* callByName(llvm::IRBuilderBase& builder, const llvm::Twine& callee, llvm::Type* result,
                           llvm::ArrayRef<llvm::Value*> arguments, const llvm::Twine& name = "");

/// Whether this is a direct call of that function, with or without type suffixes.
bool isCallTo(const llvm::Value* value, llvm::StringRef callee);

/// Puts the builder before all that the entry block holds, with no debug location.
void moveToStart(llvm::IRBuilderBase& builder, llvm::Function& function);

/// Makes all metadata that names `old` name `replacement`, whose type may differ.
void redirectMetadata(llvm::Value& old, llvm::Value& replacement);

/// A function of another type, with the old one's linkage, attributes and metadata, and no name or body yet.
/// It stands in front of the old one.
llvm::Function& createSuccessor(llvm::Function& old, llvm::FunctionType* type,
                                llvm::AttributeList attributes);

} // namespace irscope::passes

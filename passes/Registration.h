// Makes the built-in passes known to LLVM's pass builder.
#pragma once

#include <llvm/IR/PassManager.h>
#include <llvm/Support/Error.h>

namespace llvm {
class PassBuilder;
}

namespace irscope::passes {

/// The passes that this builder makes share their metadata, and so are for one module.
void registerWith(llvm::PassBuilder& builder);

/// Parses a list in which passes on modules, functions and loops may follow each other, as in igc_opt.
llvm::Error parseMixedPipeline(llvm::PassBuilder& builder, llvm::ModulePassManager& passes,
                               llvm::StringRef list);

/// LLVM's own, and the built-in ones.
std::vector<std::string> passNames(llvm::PassBuilder& builder);

} // namespace irscope::passes

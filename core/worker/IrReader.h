// Parses and verifies the request's LLVM IR. Bad input ends the worker with a rejection that says where.
#pragma once

#include "core/worker/Channel.h"
#include "core/worker/Compat.h"

namespace irscope::worker {

struct OwnedModule {
    std::unique_ptr<llvm::LLVMContext> context;
    std::unique_ptr<llvm::Module> module;
};

inline std::optional<std::string> keepLayout(llvm::StringRef /*triple*/, llvm::StringRef /*layout*/) {
    return std::nullopt;
}

OwnedModule readModule(Channel& channel, const compat::LayoutChooser& chooseLayout = keepLayout);

/// Answers a `Disassemble` request.
[[noreturn]] void disassemble(Channel& channel);

/// The verifier's complaints; empty for a valid module. Broken debug info alone is no complaint.
std::string verify(const llvm::Module& module);

} // namespace irscope::worker

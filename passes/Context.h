// What a pass works with: the settings, IGC's metadata, and a way to speak to the user.
#pragma once

#include "passes/Settings.h"
#include "passes/metadata/ModuleMetadata.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/IR/DiagnosticInfo.h>

namespace irscope::passes {

/// One for a module, shared by all passes that run on it. Messages leave as LLVM diagnostics.
class Context {
public:
    Context(llvm::Module& module, Settings settings)
        : module_(module), settings_(std::move(settings)), metadata_(module) {}

    llvm::Module& module() const { return module_; }
    const Settings& settings() const { return settings_; }
    ModuleMetadata& metadata() { return metadata_; }

    /// The pass whose name the remarks carry from now on.
    void enterPass(const char* argument) { pass_ = argument; }
    const char* pass() const { return pass_; }

    /// Says what a rewrite did. Call it while the instruction is still there.
    void remark(const llvm::Instruction& instruction, const llvm::Twine& text) const;
    void remark(const llvm::Function& function, const llvm::Twine& text) const;

    /// `function` is the one that the message names, with the kernels that reach it.
    void error(const llvm::Twine& text, const llvm::Function* function = nullptr,
               const llvm::Instruction* instruction = nullptr);
    void warning(const llvm::Twine& text, const llvm::Function* function,
                 const llvm::Instruction* instruction);

private:
    std::string placeOf(const llvm::Function& function);
    void report(llvm::DiagnosticSeverity severity, const llvm::Twine& text, const llvm::Function* function,
                const llvm::Instruction* instruction);

    llvm::Module& module_;
    Settings settings_;
    ModuleMetadata metadata_;
    const char* pass_ = "";
    llvm::StringSet<> warned_;
};

/// As LLVM prints it.
std::string toText(const llvm::Type& type);

} // namespace irscope::passes

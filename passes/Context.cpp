#include "passes/Context.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/Instructions.h>

namespace irscope::passes {
namespace {

class Message final : public llvm::DiagnosticInfo {
public:
    Message(llvm::DiagnosticSeverity severity, std::string text)
        : DiagnosticInfo(kind(), severity), text_(std::move(text)) {}

    void print(llvm::DiagnosticPrinter& printer) const override { printer << text_; }

private:
    static int kind() {
        static const int kind = llvm::getNextAvailablePluginDiagnosticKind();
        return kind;
    }

    std::string text_;
};

std::string quoted(const llvm::Function& function) {
    return "'" + llvm::demangle(function.getName().str()) + "'";
}

} // namespace

void Context::remark(const llvm::Instruction& instruction, const llvm::Twine& text) const {
    module_.getContext().diagnose(llvm::OptimizationRemark(pass_, "Rewrite", &instruction) << text.str());
}

void Context::remark(const llvm::Function& function, const llvm::Twine& text) const {
    module_.getContext().diagnose(llvm::OptimizationRemark(pass_, "Rewrite", &function) << text.str());
}

void Context::error(const llvm::Twine& text, const llvm::Function* function,
                    const llvm::Instruction* instruction) {
    report(llvm::DS_Error, text, function, instruction);
}

void Context::warning(const llvm::Twine& text, const llvm::Function* function,
                      const llvm::Instruction* instruction) {
    const bool isNew = warned_.insert(text.str()).second;
    if (settings_.key("DisableWarnings") == 0 && (isNew || settings_.key("DisableDuplicateWarnings", 1) == 0))
        report(llvm::DS_Warning, text, function, instruction);
}

std::string Context::placeOf(const llvm::Function& function) {
    if (metadata_.isKernel(function))
        return "in kernel " + quoted(function) + ": ";

    std::vector<std::string> kernels;
    llvm::SetVector<const llvm::Function*> reached;
    reached.insert(&function);
    for (std::size_t next = 0; next < reached.size(); ++next) {
        const llvm::Function* callee = reached[next];
        if (metadata_.isKernel(*callee)) {
            kernels.push_back(quoted(*callee));
            continue;
        }
        for (const llvm::User* user : callee->users())
            if (const auto* call = llvm::dyn_cast<llvm::CallBase>(user);
                call != nullptr && call->getCalledFunction() == callee)
                reached.insert(call->getFunction());
    }
    const char* const how = kernels.empty()       ? "indirectly"
                            : kernels.size() == 1 ? "by kernel "
                                                  : "by kernels: ";
    return "in function " + quoted(function) + " called " + how + llvm::join(kernels, ", ") + ": ";
}

void Context::report(llvm::DiagnosticSeverity severity, const llvm::Twine& text,
                     const llvm::Function* function, const llvm::Instruction* instruction) {
    std::string message = (function != nullptr ? placeOf(*function) : "") + text.str();
    if (const llvm::DILocation* location =
            instruction != nullptr ? instruction->getDebugLoc().get() : nullptr)
        message +=
            (" (in file: " + location->getFilename() + ":" + llvm::Twine(location->getLine()) + ")").str();
    module_.getContext().diagnose(Message(severity, std::move(message)));
}

std::string toText(const llvm::Type& type) {
    std::string text;
    llvm::raw_string_ostream out(text);
    type.print(out, /*IsForDebug=*/false, /*NoDetails=*/true);
    return text;
}

} // namespace irscope::passes

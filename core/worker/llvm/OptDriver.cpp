#include "core/worker/llvm/OptDriver.h"

#include "core/worker/Compat.h"
#include "core/worker/llvm/PassTools.h"
#include "passes/Registration.h"
#include "passes/Settings.h"

#include <llvm/AsmParser/LLLexer.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/AutoUpgrade.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/ToolOutputFile.h>

namespace irscope::worker {
namespace {

/// igc_opt prints its passes' messages after the module.
struct Messages final : llvm::DiagnosticHandler {
    std::string errors;
    std::string warnings;

    bool handleDiagnostics(const llvm::DiagnosticInfo& diagnostic) override {
        const bool isError = diagnostic.getSeverity() == llvm::DS_Error;
        if (!isError && diagnostic.getSeverity() != llvm::DS_Warning)
            return false;
        llvm::raw_string_ostream out(isError ? errors : warnings);
        llvm::DiagnosticPrinterRawOStream printer(out << (isError ? "\nerror: " : "\nwarning: "));
        diagnostic.print(printer);
        out << (isError ? "\nerror: backend compiler failed build.\n" : "\n");
        return true;
    }
};

bool isBitcode(llvm::MemoryBufferRef buffer) {
    return llvm::isBitcode(buffer.getBuffer().bytes_begin(), buffer.getBuffer().bytes_end());
}

bool needsOpaquePointers(llvm::MemoryBufferRef buffer) {
    llvm::LLVMContext context;
    llvm::SMDiagnostic ignored;
    if (isBitcode(buffer)) {
        compat::keepTypedPointers(context);
        return llvm::parseIR(buffer, ignored, context) == nullptr;
    }
    llvm::SourceMgr sources;
    sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(buffer), {});
    llvm::LLLexer lexer(buffer.getBuffer(), sources, ignored, context);
    for (llvm::lltok::Kind token = lexer.Lex(); token != llvm::lltok::Eof && token != llvm::lltok::Error;
         token = lexer.Lex())
        if (token == llvm::lltok::Type && lexer.getTyVal()->isPointerTy())
            return true;
    return false;
}

class Driver {
public:
    Driver(const std::string& program, const protocol::OptCommand& command)
        : program_(program), command_(command) {}

    bool run() {
        if (!applyOptions())
            return false;
        PassTools tools(context_, nullptr, command_.verifiesEach);
        if (command_.listsPasses) {
            llvm::outs() << llvm::join(passes::passNames(tools.builder), "\n") << '\n';
            return true;
        }
        llvm::ModulePassManager pipeline;
        if (llvm::Error error = passes::parseMixedPipeline(tools.builder, pipeline, command_.pipeline()))
            return complain(llvm::toString(std::move(error)) + suggestion(passes::passNames(tools.builder)));
        if (!read())
            return false;

        auto handler = std::make_unique<Messages>();
        const Messages& messages = *handler;
        context_.setDiagnosticHandler(std::move(handler));
        pipeline.run(*module_, tools.moduleAnalyses);
        const bool written = isValid("the passes left a broken module") && write();
        llvm::errs() << messages.errors;
        llvm::outs() << messages.warnings;
        return written;
    }

private:
    bool complain(const llvm::Twine& text) const {
        llvm::errs() << program_ << ": " << text << '\n';
        return false;
    }

    std::string suggestion(const std::vector<std::string>& known) const {
        const auto unknown = llvm::find_if(
            command_.passes, [&](const std::string& pass) { return !llvm::is_contained(known, pass); });
        if (unknown == command_.passes.end())
            return {};
        const auto nearest =
            std::ranges::min(known, {}, [&](llvm::StringRef name) { return name.edit_distance(*unknown); });
        return "\nDid you mean '" + nearest +
               "'? --list-passes names them all, and irscope-opt-intel has IGC's own.";
    }

    bool applyOptions() const {
        passes::registerOptions();
        std::vector<const char*> arguments{program_.c_str()};
        for (const std::string& option : command_.options)
            arguments.push_back(option.c_str());
        return llvm::cl::ParseCommandLineOptions(static_cast<int>(arguments.size()), arguments.data(), "",
                                                 &llvm::errs());
    }

    bool read() {
        const auto file = llvm::MemoryBuffer::getFileOrSTDIN(command_.input);
        if (!file)
            return complain(command_.input + ": error: cannot read the file: " + file.getError().message());
        const llvm::MemoryBufferRef buffer = **file;
        if (!(command_.opaquePointers ? *command_.opaquePointers : needsOpaquePointers(buffer)))
            compat::keepTypedPointers(context_);

        llvm::SMDiagnostic error;
        const auto keepLayout = [](llvm::StringRef, llvm::StringRef) { return std::optional<std::string>(); };
        module_ = isBitcode(buffer) ? compat::parseBitcode(buffer, error, context_, keepLayout)
                                    : compat::parseText(buffer, error, context_, keepLayout);
        if (!module_) {
            error.print(program_.c_str(), llvm::errs());
            return false;
        }
        bool brokenDebugInfo = false;
        if (!llvm::verifyModule(
                *module_, nullptr,
                &brokenDebugInfo)) // `UpgradeDebugInfo` aborts on a module that does not verify
            llvm::UpgradeDebugInfo(*module_);
        return isValid("input module is broken!");
    }

    bool isValid(const char* otherwise) const {
        return !command_.verifies || !llvm::verifyModule(*module_, &llvm::errs()) ||
               complain(command_.input + ": error: " + otherwise);
    }

    bool write() const {
        if (!command_.writesOutput)
            return true;
        std::error_code error;
        llvm::ToolOutputFile output(command_.output, error, llvm::sys::fs::OF_None);
        if (error)
            return complain(command_.output + ": error: cannot write the file: " + error.message());
        if (command_.text)
            module_->print(output.os(), nullptr);
        else if (output.os().is_displayed())
            return complain("bitcode is not for a terminal: add -S, or -o FILE");
        else
            llvm::WriteBitcodeToFile(*module_, output.os());
        output.keep();
        return true;
    }

    const std::string& program_;
    const protocol::OptCommand& command_;
    llvm::LLVMContext context_;
    std::unique_ptr<llvm::Module> module_;
};

} // namespace

int runAsIgcOpt(const std::string& program, const protocol::OptCommand& command) {
    return Driver(program, command).run() ? 0 : 1;
}

} // namespace irscope::worker

#include "core/worker/IrReader.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/AutoUpgrade.h>
#include <llvm/IR/Verifier.h>

namespace irscope::worker {
namespace {

const char* const kParser = "LLVM " LLVM_VERSION_STRING;

bool isBitcode(const protocol::File& input) {
    const llvm::StringRef bytes = input.bytes;
    return llvm::isBitcode(bytes.bytes_begin(), bytes.bytes_end());
}

OwnedModule parse(Channel& channel, const compat::LayoutChooser& chooseLayout) {
    const protocol::File& input = channel.request().input;
    const llvm::MemoryBufferRef buffer(input.bytes, input.name);

    OwnedModule result;
    result.context = std::make_unique<llvm::LLVMContext>();
    result.context->enableDebugTypeODRUniquing();
    if (channel.request().typedPointers)
        compat::keepTypedPointers(*result.context);

    llvm::SMDiagnostic error;
    result.module = isBitcode(input) ? compat::parseBitcode(buffer, error, *result.context, chooseLayout)
                                     : compat::parseText(buffer, error, *result.context, chooseLayout);
    if (result.module)
        return result;

    const bool placed = error.getLineNo() > 0;
    channel.reject({.cause = error.getMessage().str(),
                    .remedy = std::string(kParser) + " cannot read this. Correct it, or choose the LLVM " +
                              "that it was written for with --llvm.",
                    .file = input.name,
                    .line = placed ? static_cast<std::uint32_t>(error.getLineNo()) : 0,
                    .column = placed ? static_cast<std::uint32_t>(error.getColumnNo() + 1) : 0});
}

/// The start of an instruction as people write it too: LLVM adds alignment and renumbers attachments.
llvm::StringRef recognizableStart(llvm::StringRef instruction) {
    for (const char* added : {", align ", ", !", " #"})
        instruction = instruction.substr(0, instruction.find(added));
    return instruction.trim();
}

/// The verifier knows no lines, but it quotes values, the offender last. Finds that one in the input.
void placeComplaint(const protocol::File& input, llvm::StringRef complaint, llvm::StringRef function,
                    protocol::Rejected& rejection) {
    llvm::SmallVector<llvm::StringRef> quotes;
    complaint.split(quotes, '\n', -1, /*KeepEmpty=*/false);
    std::vector<std::string> wanted;
    for (const llvm::StringRef quote : llvm::drop_begin(quotes)) {
        if (!quote.take_front(2).trim().empty() && !wanted.empty())
            break; // the next complaint
        if (quote.take_front(2).trim().empty())
            wanted.insert(wanted.begin(), recognizableStart(quote).str());
    }
    const std::string header = ("@" + function + "(").str();
    wanted.push_back(header);

    const llvm::StringRef text = input.bytes;
    const std::size_t definition = [&] {
        std::size_t at = text.find(header);
        while (at != llvm::StringRef::npos && !text.take_front(at).rsplit('\n').second.contains("define"))
            at = text.find(header, at + 1);
        return at == llvm::StringRef::npos ? 0 : at;
    }();
    for (const std::string& quote : wanted) {
        const std::size_t at = text.find(quote, definition);
        if (at == llvm::StringRef::npos || quote.empty())
            continue;
        const llvm::StringRef before = text.take_front(at);
        rejection.line = before.count('\n') + 1;
        rejection.column = at - (before.rfind('\n') + 1) + 1;
        return;
    }
}

[[noreturn]] void rejectInvalid(Channel& channel, const llvm::Module& module, std::string complaint) {
    const protocol::File& input = channel.request().input;
    std::string function;
    for (const llvm::Function& candidate : module) {
        std::string own;
        llvm::raw_string_ostream out(own);
        if (llvm::verifyFunction(candidate, &out)) {
            complaint = own;
            function = candidate.getName().str();
            break;
        }
    }
    const std::string where = function.empty() ? "" : " in function '" + function + "'";
    protocol::Rejected rejection{.cause = "the IR does not verify" + where + ": " +
                                          llvm::StringRef(complaint).rtrim().str(),
                                 .remedy = std::string("Correct it: ") + kParser + " compiles only valid IR.",
                                 .file = input.name};
    if (!isBitcode(input))
        placeComplaint(input, complaint, function, rejection);
    channel.reject(std::move(rejection));
}

} // namespace

std::string verify(const llvm::Module& module) {
    std::string complaint;
    llvm::raw_string_ostream out(complaint);
    bool brokenDebugInfo = false;
    return llvm::verifyModule(module, &out, &brokenDebugInfo) ? complaint : std::string();
}

OwnedModule readModule(Channel& channel, const compat::LayoutChooser& chooseLayout) {
    OwnedModule result = parse(channel, chooseLayout);
    if (std::string complaint = verify(*result.module); !complaint.empty())
        rejectInvalid(channel, *result.module, std::move(complaint));
    llvm::UpgradeDebugInfo(*result.module);
    return result;
}

void disassemble(Channel& channel) {
    const OwnedModule input = parse(channel, keepLayout);
    protocol::ModulePrinted printed;
    llvm::raw_string_ostream out(printed.text);
    input.module->print(out, nullptr);
    channel.send(std::move(printed));
    channel.done();
}

} // namespace irscope::worker

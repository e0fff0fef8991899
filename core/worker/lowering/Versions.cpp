#include "core/worker/lowering/Versions.h"

#include "core/worker/IrReader.h"
#include "core/worker/interpreter/Addresses.h"
#include "core/worker/lowering/Functions.h"
#include "core/worker/validation/Tasks.h"

namespace irscope::worker::lowering {
namespace {

/// Brings the program up to the version.
void update(Program& program, const protocol::KernelVersion& version, const protocol::Request& request,
            Constants& constants) {
    llvm::LLVMContext context;
    if (request.typedPointers)
        compat::keepTypedPointers(context);
    llvm::SMDiagnostic error;
    const std::unique_ptr<llvm::Module> module =
        compat::parseText(llvm::MemoryBufferRef(version.text, "version"), error, context, keepLayout);
    // Later versions lack what this one would have brought, so they cannot be run either.
    if (!module) {
        program.unreadable =
            "IR that LLVM " LLVM_VERSION_STRING " cannot read (" + error.getMessage().str() + ")";
        return;
    }
    for (const llvm::GlobalVariable& global : module->globals())
        if (const std::optional<Bits> address = constants.addressOf(global);
            address && *address != narrowAddress(kDynamicLocalMemory))
            program.variables[*address] = std::make_shared<const Variable>(constants.variableOf(global));
    for (llvm::Function& source : *module) {
        if (source.isDeclaration() || llvm::is_contained(version.unchanged, source.getName()))
            continue;
        const auto function = std::make_shared<const Function>(
            FunctionLowering(source, constants, request.kernel.isIgc).lower());
        program.functions[constants.addressOf(source).value_or(0)] = function;
        if (function->name == request.kernel.launch.kernel)
            program.kernel = function;
    }
    if (!program.kernel)
        program.unreadable = "a module without the kernel";
}

} // namespace

void runKernel(Channel& channel) {
    Constants constants;
    std::vector<Program> programs;
    Program program;
    for (const protocol::KernelVersion& version : channel.request().kernel.versions) {
        update(program, version, channel.request(), constants);
        programs.push_back(program);
    }
    if (channel.request().task == protocol::Task::Execute)
        validation::executeLast(programs, channel);
    else
        validation::validate(programs, channel);
    channel.done();
}

} // namespace irscope::worker::lowering

#include "core/worker/llvm/MachineInput.h"

#include "core/worker/Diagnostics.h"
#include "core/worker/llvm/CodeGenerator.h"
#include "core/worker/llvm/ProbedPassManager.h"
#include "core/worker/llvm/Targets.h"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/CodeGen/CommandFlags.h>
#include <llvm/CodeGen/MIRParser/MIRParser.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/PassInfo.h>
#include <llvm/PassRegistry.h>

namespace irscope::worker {
namespace {

class ParseErrors final : public llvm::DiagnosticHandler {
public:
    explicit ParseErrors(Channel& channel) : channel_(channel) {}

    bool handleDiagnostics(const llvm::DiagnosticInfo& diagnostic) override {
        const auto* parsing = llvm::dyn_cast<llvm::DiagnosticInfoMIRParser>(&diagnostic);
        if (parsing == nullptr || diagnostic.getSeverity() != llvm::DS_Error)
            return true;
        const llvm::SMDiagnostic& error = parsing->getDiagnostic();
        channel_.reject({.cause = error.getMessage().str(),
                         .remedy = "Correct it, or choose the LLVM that wrote it with --llvm.",
                         .file = channel_.request().input.name,
                         .line = static_cast<std::uint32_t>(std::max(error.getLineNo(), 0)),
                         .column = static_cast<std::uint32_t>(error.getColumnNo() + 1)});
    }

private:
    Channel& channel_;
};

llvm::Pass* createPass(Channel& channel, llvm::StringRef name) {
    llvm::PassRegistry& registry = *llvm::PassRegistry::getPassRegistry();
    if (const llvm::PassInfo* info = registry.getPassInfo(name);
        info != nullptr && info->getNormalCtor() != nullptr)
        return info->createPass();

    struct Names final : llvm::PassRegistrationListener {
        void passEnumerate(const llvm::PassInfo* info) override {
            all.push_back(info->getPassArgument().str());
        }
        std::vector<std::string> all;
    } names;
    registry.enumerateWith(&names);
    channel.reject({.cause = "--passes: there is no machine pass '" + name.str() + "'",
                    .remedy = "Name passes as for `llc -run-pass=`.",
                    .unknownName = name.str(),
                    .validNames = names.all});
}

void addNamedPasses(ProbedPassManager& passes, Channel& channel, llvm::TargetMachine& machine,
                    llvm::MachineModuleInfoWrapperPass* machineCode) {
    passes.add(new llvm::TargetLibraryInfoWrapperPass(machine.getTargetTriple()));
    compat::addRuntimeLibraryInfo(passes, machine);
    llvm::TargetPassConfig* configuration = compat::createPassConfig(machine, passes);
    passes.add(configuration);
    passes.add(machineCode);
    llvm::SmallVector<llvm::StringRef> names;
    const std::string pipeline = channel.request().passes.value_or("");
    llvm::StringRef(pipeline).split(names, ',', -1, /*KeepEmpty=*/false);
    for (const llvm::StringRef name : names)
        passes.add(createPass(channel, name.trim()));
    configuration->setInitialized();
}

} // namespace

void compileMir(Channel& channel) {
    const protocol::Request& request = channel.request();
    llvm::LLVMContext context;
    if (request.typedPointers)
        compat::keepTypedPointers(context);
    context.setDiagnosticHandler(std::make_unique<ParseErrors>(channel));
    const auto machine = createTargetMachine(request.triple, request.device, request.optLevel);
    const auto parser = llvm::createMIRParser(
        llvm::MemoryBuffer::getMemBufferCopy(request.input.bytes, request.input.name), context,
        [&](llvm::Function& function) {
            llvm::codegen::setFunctionAttributes(request.device, llvm::codegen::getFeaturesStr(), function);
        });
    const std::unique_ptr<llvm::Module> module =
        parser->parseIRModule([&](llvm::StringRef, llvm::StringRef) { return dataLayoutOf(request.triple); });
    module->setTargetTriple(compat::asTriple(request.triple));
    auto* machineCode = compat::createMachineModulePass(*machine);
    parser->parseMachineFunctions(*module, machineCode->getMMI());

    // Machine passes would crash on a function that has only IR, but they pass over one with this linkage.
    for (llvm::Function& function : *module)
        if (!request.codegen && !function.isDeclaration() &&
            machineCode->getMMI().getMachineFunction(function) == nullptr)
            function.setLinkage(llvm::GlobalValue::AvailableExternallyLinkage);

    Recorder recorder(channel);
    reportDiagnostics(context, recorder);
    ProbedPassManager passes(recorder, context);
    if (!request.codegen)
        addNamedPasses(passes, channel, *machine, machineCode);

    recorder.watch(machineCode->getMMI());
    recorder.recordInput(*module);
    const PassId reading = recorder.pipeline().add({.name = "Read machine code",
                                                    .argument = "read-mir",
                                                    .unitKind = protocol::UnitKind::MachineFunction});
    for (const llvm::Function& function : *module) {
        Unit unit = Unit::of(function);
        unit.machineCode = machineCode->getMMI().getMachineFunction(function);
        if (unit.machineCode != nullptr)
            recorder.begin(reading, unit);
    }
    recorder.finish();
    recorder.pipeline().enterStage("CodeGen", protocol::StageKind::CodeGeneration);
    if (request.codegen) {
        runCodeGenerator(*module, recorder, *machine, machineCode);
    } else {
        passes.activate();
        passes.run(*module);
    }
    recorder.complete();
}

} // namespace irscope::worker

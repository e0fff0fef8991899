#include "core/worker/llvm/CodeGenerator.h"

#include "core/worker/Debugify.h"
#include "core/worker/llvm/ProbedPassManager.h"
#include "core/worker/llvm/Targets.h"

#include "core/worker/llvm/Analyses.h"
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/CodeGen/CommandFlags.h>

namespace irscope::worker {
namespace {

/// The assembly printer writes data and the module's metadata, and may fail, after the last pass. This one
/// comes last, and leaves a step open for that.
class FinalStep final : public llvm::ModulePass {
public:
    explicit FinalStep(Recorder& recorder) : ModulePass(id), recorder_(recorder) {}

    llvm::StringRef getPassName() const override { return "irscope probe"; }
    void getAnalysisUsage(llvm::AnalysisUsage& usage) const override { usage.setPreservesAll(); }
    bool runOnModule(llvm::Module& /*module*/) override {
        recorder_.begin(recorder_.pipeline().add({.name = "Finish assembly"}));
        return false;
    }

private:
    static inline char id = 0;
    Recorder& recorder_;
};

protocol::ListingKind listingKindOf(const llvm::Triple& triple) {
    if (triple.isNVPTX())
        return protocol::ListingKind::Ptx;
    return triple.isSPIRV() ? protocol::ListingKind::Spirv : protocol::ListingKind::Isa;
}

[[noreturn]] void failToWrite(Recorder& recorder, std::error_code error) {
    recorder.abandon(protocol::Status::Error,
                     "irscope cannot write the assembly to a temporary file: " + error.message() +
                         ". Set TMPDIR to a folder on a disk that has room.");
}

} // namespace

void generateCode(llvm::Module& module, Recorder& recorder) {
    const protocol::Request& request = recorder.channel().request();
    recorder.pipeline().enterStage("CodeGen", protocol::StageKind::CodeGeneration);

    const auto machine = createTargetMachine(request.triple, request.device, request.optLevel);
    module.setDataLayout(machine->createDataLayout());
    if (!request.clang)
        llvm::codegen::setFunctionAttributes(request.device, llvm::codegen::getFeaturesStr(), module);
    recorder.expectChanges();
    runCodeGenerator(module, recorder, *machine, compat::createMachineModulePass(*machine));
}

void runCodeGenerator(llvm::Module& module, Recorder& recorder, llvm::TargetMachine& machine,
                      llvm::MachineModuleInfoWrapperPass* machineCode) {
    const protocol::Request& request = recorder.channel().request();
    if (request.verifyEach) // see `ProbedPipeline::add`
        llvm::cl::getRegisteredOptions()["verify-machineinstrs"]->addOccurrence(0, "verify-machineinstrs",
                                                                                "true");

    const bool links = request.task == protocol::Task::LinkAssembly;
    if (links)
        locateFinalInstructions(module, recorder);
    else if (request.task == protocol::Task::Compile && machine.getTargetTriple().isAMDGCN())
        reportRegisterBudgets(recorder);

    std::error_code error;
    llvm::raw_fd_ostream out(request.scratchFolder + '/' + protocol::kAssemblyFile, error);
    if (error)
        failToWrite(recorder, error);
    {
        ProbedPassManager passes(recorder, module.getContext());
        passes.add(new llvm::TargetLibraryInfoWrapperPass(machine.getTargetTriple()));
        compat::addRuntimeLibraryInfo(passes, machine);
        recorder.watch(machineCode->getMMI());
        if (machine.addPassesToEmitFile(passes, out, nullptr, compat::kAssemblyFile, /*DisableVerify=*/false,
                                        machineCode))
            recorder.abandon(protocol::Status::Error, "this back end cannot write assembly");
        passes.addUnwatched(new FinalStep(recorder));
        passes.activate();
        passes.run(module);
    } // destroying the pass manager flushes the assembly printer

    out.close();
    if (out.has_error())
        failToWrite(recorder, out.error());
    recorder.finish();
    recorder.channel().send(protocol::Listing{.kind = links ? protocol::ListingKind::Located
                                                            : listingKindOf(machine.getTargetTriple()),
                                              .isInFile = true});
}

} // namespace irscope::worker

#include "core/worker/Debugify.h"

#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Debugify.h>

namespace irscope::worker {
namespace {

llvm::DICompileUnit& createLineTableUnit(llvm::Module& module) {
    llvm::DIBuilder builder(module);
    llvm::DICompileUnit* unit =
        builder.createCompileUnit(llvm::dwarf::DW_LANG_C, builder.createFile("ir", "/"), "irscope", true, "",
                                  0, "", llvm::DICompileUnit::LineTablesOnly);
    builder.finalize();
    if (module.getModuleFlag("Debug Info Version") == nullptr)
        module.addModuleFlag(llvm::Module::Warning, "Debug Info Version", llvm::DEBUG_METADATA_VERSION);
    return *unit;
}

void locate(llvm::Function& function, llvm::DICompileUnit& unit) {
    if (function.getSubprogram() == nullptr) {
        llvm::DIBuilder builder(*function.getParent(), true, &unit);
        llvm::DISubprogram* subprogram =
            builder.createFunction(&unit, function.getName(), "", unit.getFile(), 0,
                                   builder.createSubroutineType(builder.getOrCreateTypeArray({})), 0,
                                   llvm::DINode::FlagZero, llvm::DISubprogram::SPFlagDefinition);
        builder.finalizeSubprogram(subprogram);
        function.setSubprogram(subprogram);
    }
    unsigned ordinal = 0;
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
        // Real scopes stay, since the function's variables refer to them. The column tells ours from real
        // lines.
        const llvm::DILocation* real = instruction.getDebugLoc().get();
        instruction.setDebugLoc(
            llvm::DILocation::get(function.getContext(), ++ordinal, protocol::kSyntheticColumn,
                                  real != nullptr ? real->getScope() : function.getSubprogram(),
                                  real != nullptr ? real->getInlinedAt() : nullptr));
    }
}

} // namespace

void debugify(llvm::Module& module, Recorder* recorder) {
    if (recorder != nullptr)
        recorder->begin(recorder->pipeline().add(
            {.name = "Debugify", .argument = "debugify", .kind = protocol::StepKind::Debugify}));
    llvm::applyDebugifyMetadata(module, module.functions(), "debugify: ", nullptr);
    if (recorder != nullptr)
        recorder->finish();
}

void locateFinalInstructions(llvm::Module& module, Recorder& recorder) {
    llvm::DICompileUnit& unit = createLineTableUnit(module);
    recorder.onBegin([&unit](const Unit& next) {
        if (next.machineCode != nullptr && next.machineCode->empty())
            locate(const_cast<llvm::Function&>(next.machineCode->getFunction()), unit);
    });
}

} // namespace irscope::worker

#include "core/worker/llvm/Analyses.h"

#include "core/worker/FunctionFacts.h"
#include "core/worker/llvm/Targets.h"

#include <llvm/Analysis/CycleAnalysis.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/UniformityAnalysis.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/PassInstrumentation.h>

namespace irscope::worker {
namespace {

protocol::FunctionFacts analyze(llvm::Function& function, const llvm::TargetMachine& machine) {
    llvm::FunctionAnalysisManager analyses;
    analyses.registerPass([] { return llvm::PassInstrumentationAnalysis(); });
    analyses.registerPass([] { return llvm::DominatorTreeAnalysis(); });
    analyses.registerPass([] { return llvm::CycleAnalysis(); });
    analyses.registerPass([&] { return machine.getTargetIRAnalysis(); });
    analyses.registerPass([] { return llvm::UniformityInfoAnalysis(); });
    llvm::UniformityInfo& uniformity = analyses.getResult<llvm::UniformityInfoAnalysis>(function);
    return factsOf(function, [&](const llvm::Value& value) {
        const auto* instruction = llvm::dyn_cast<llvm::Instruction>(&value);
        return instruction != nullptr && instruction->isTerminator()
                   ? uniformity.hasDivergentTerminator(*instruction->getParent())
                   : uniformity.isDivergent(&value);
    });
}

/// The back end reserves all registers beyond a function's budget.
std::string budgetsOf(const llvm::MachineFunction& function) {
    const llvm::MachineRegisterInfo& registers = function.getRegInfo();
    const llvm::TargetRegisterInfo& names = *registers.getTargetRegisterInfo();
    std::map<llvm::StringRef, unsigned> budgets{{"VGPR", 0}, {"SGPR", 0}, {"AGPR", 0}};
    for (unsigned each = 1; each < names.getNumRegs(); ++each) {
        const llvm::StringRef name = names.getName(each);
        const auto budget = budgets.find(name.take_front(4));
        if (unsigned number = 0; budget != budgets.end() && !name.drop_front(4).getAsInteger(10, number) &&
                                 !registers.isReserved(each))
            budget->second = std::max(budget->second, number + 1);
    }
    std::string text;
    for (const auto& [name, count] : budgets)
        text += name.str() + " budget " + std::to_string(count) + '\n';
    return text;
}

} // namespace

void analyzeAtPauses(Recorder& recorder) {
    const protocol::Request& request = recorder.channel().request();
    const std::shared_ptr<llvm::TargetMachine> machine =
        createTargetMachine(request.triple, request.device, request.optLevel);
    recorder.onPause([&recorder, machine](std::uint32_t pause) {
        if (llvm::Function* function = functionToAnalyze(recorder); function != nullptr && machine)
            recorder.channel().send(
                protocol::FunctionAnalyzed{.pause = pause, .facts = analyze(*function, *machine)});
    });
}

void reportRegisterBudgets(Recorder& recorder) {
    recorder.onBegin(
        [&recorder, reported = static_cast<const llvm::Function*>(nullptr)](const Unit& next) mutable {
            const llvm::MachineFunction* code = next.machineCode;
            if (code != nullptr && code->getRegInfo().reservedRegsFrozen() &&
                std::exchange(reported, &code->getFunction()) != &code->getFunction())
                recorder.channel().send(protocol::Listing{.kind = protocol::ListingKind::Figures,
                                                          .kernel = code->getName().str(),
                                                          .text = budgetsOf(*code)});
        });
}

} // namespace irscope::worker

#include "core/worker/intel/WorkItems.h"

#include "core/worker/FunctionFacts.h"

#include <llvm/IR/LegacyPassManager.h>
#include <llvm/PassInfo.h>
#include <llvm/PassRegistry.h>

namespace irscope::worker {
namespace {

bool isAnalyzing = false;

class WorkItemReader final : public llvm::FunctionPass {
public:
    WorkItemReader(const llvm::PassInfo& analysis, std::string& printed)
        : FunctionPass(id), analysis_(analysis.getTypeInfo()), printed_(printed) {}

    void getAnalysisUsage(llvm::AnalysisUsage& usage) const override {
        usage.addRequiredID(analysis_);
        usage.setPreservesAll();
    }

    bool runOnFunction(llvm::Function& function) override {
        llvm::raw_string_ostream out(printed_);
        getResolver()->findImplPass(analysis_)->print(out, function.getParent());
        return false;
    }

private:
    static inline char id = 0;
    llvm::AnalysisID analysis_;
    std::string& printed_;
};

/// A line is a verdict and then the value. Strided values, which IGC calls consecutive, differ between lanes
/// too.
llvm::DenseSet<std::uintptr_t> divergentValuesIn(llvm::StringRef printed) {
    llvm::DenseSet<std::uintptr_t> divergent;
    for (const llvm::StringRef line : llvm::split(printed, '\n')) {
        const auto [verdict, rest] = line.ltrim().split(' ');
        llvm::StringRef value = rest.ltrim();
        if (std::uintptr_t address = 0;
            !verdict.contains("uniform") && verdict != "unknown" && !value.consumeInteger(0, address))
            divergent.insert(address);
    }
    return divergent;
}

} // namespace

bool printsValuesAsAddresses() {
    return isAnalyzing;
}

void analyzeWorkItems(Recorder& recorder, std::uint32_t pause, llvm::ArrayRef<llvm::Pass*> context) {
    llvm::Function* function = functionToAnalyze(recorder);
    const llvm::PassInfo* analysis =
        llvm::PassRegistry::getPassRegistry()->getPassInfo(llvm::StringRef("igc-wi-analysis"));
    if (function == nullptr || analysis == nullptr || !recorder.channel().forkHelper())
        return;
    isAnalyzing = true;

    std::string printed;
    llvm::legacy::FunctionPassManager manager(function->getParent());
    for (llvm::Pass* pass : context)
        manager.add(pass);
    manager.add(new WorkItemReader(*analysis, printed));
    manager.run(*function);
    const llvm::DenseSet<std::uintptr_t> divergent = divergentValuesIn(printed);
    recorder.channel().sendLast(protocol::FunctionAnalyzed{
        .pause = pause, .facts = factsOf(*function, [&](const llvm::Value& value) {
                            return divergent.contains(reinterpret_cast<std::uintptr_t>(&value));
                        })});
}

} // namespace irscope::worker

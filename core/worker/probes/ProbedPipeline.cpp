#include "core/worker/probes/ProbedPipeline.h"

#include "core/worker/probes/Probes.h"

#include <llvm/PassInfo.h>
#include <llvm/PassRegistry.h>

#include <cxxabi.h>
#include <typeinfo>

namespace irscope::worker {
namespace {

using protocol::UnitKind;

bool isMachinePass(const llvm::Pass& pass) {
    const std::unique_ptr<llvm::Pass> printer(pass.createPrinterPass(llvm::nulls(), ""));
    return printer->getPassName() == "MachineFunction Printer";
}

UnitKind unitKindOf(const llvm::Pass& pass) {
    switch (pass.getPassKind()) {
    case llvm::PT_Module: return UnitKind::Module;
    case llvm::PT_CallGraphSCC: return UnitKind::Scc;
    case llvm::PT_Loop: return UnitKind::Loop;
    case llvm::PT_Function: return isMachinePass(pass) ? UnitKind::MachineFunction : UnitKind::Function;
    case llvm::PT_Region: return UnitKind::Function; // all of a function's regions make one step
    default: return UnitKind::None;
    }
}

/// Some passes have no name of their own, but every pass has a class.
std::string displayName(const llvm::Pass& pass) {
    const llvm::StringRef name = pass.getPassName();
    if (!name.contains("Unnamed pass") && !name.empty())
        return name.str();
#ifdef __cpp_rtti
    const std::unique_ptr<char, decltype(&std::free)> type(
        abi::__cxa_demangle(typeid(pass).name(), nullptr, nullptr, nullptr), &std::free);
    if (type)
        return llvm::StringRef(type.get()).rsplit("::").second.str();
#endif
    return "Unnamed pass";
}

} // namespace

void ProbedPipeline::add(llvm::Pass* pass, Add addToManager) {
    // The verifier's place says that the code should be valid by now. The step before it has to answer for
    // that.
    if (recorder_.channel().request().verifyEach && !sites_.empty() &&
        pass->getPassName() == "Verify generated machine code") {
        sites_.back().verifiesMachineCode = true;
        delete pass;
        return;
    }

    // All of this comes first: the manager may delete the pass as it takes it.
    const llvm::PassInfo* info = llvm::PassRegistry::getPassRegistry()->getPassInfo(pass->getPassID());
    llvm::AnalysisUsage usage;
    pass->getAnalysisUsage(usage);
    const UnitKind kind = unitKindOf(*pass);

    // IGC registers some transformations as analyses; they give themselves away by what they preserve.
    const bool isAnalysis = info != nullptr && info->isAnalysis() && usage.getPreservesAll();
    // A probe after this one would make the machine function anew.
    const bool freesMachineCode = pass->getPassName() == "Free MachineFunction";
    if (pass->getAsImmutablePass() != nullptr || isAnalysis || freesMachineCode || kind == UnitKind::None) {
        addToManager(pass);
        return;
    }

    Site& site = sites_.emplace_back();
    site.recorder = &recorder_;
    site.description =
        recorder_.pipeline().place({.name = displayName(*pass),
                                    .argument = info != nullptr ? info->getPassArgument().str() : "",
                                    .unitKind = kind});
    site.leftOut = skipping_ == Skipping::LeaveOut && recorder_.pipeline().wantsSkipped(site.description);
    if (site.leftOut) {
        addToManager(createOpeningProbe(site, {}));
        delete pass;
    } else {
        // What the pass requires is scheduled for its probe, so that nothing comes between the two.
        addToManager(
            createOpeningProbe(site, kind == UnitKind::Module ? Requirements() : usage.getRequiredSet()));
        addToManager(pass);
    }
    addToManager(createClosingProbe(site));
}

void ProbedPipeline::activate() {
    for (Site& site : sites_)
        if (!site.id)
            site.id = recorder_.pipeline().declare(site.description);
}

bool ProbedPipeline::contains(llvm::StringRef pass) const {
    return llvm::any_of(sites_, [&](const Site& site) { return site.description.key() == pass; });
}

} // namespace irscope::worker

#include "core/worker/probes/Probes.h"

#include "core/worker/Compat.h"

#include <llvm/Analysis/CallGraph.h>
#include <llvm/Analysis/CallGraphSCCPass.h>
#include <llvm/Analysis/LoopPass.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/Transforms/Utils.h>

namespace irscope::worker {
namespace {

using Site = ProbedPipeline::Site;

enum class Side : std::uint8_t { Opening, Closing };

/// The manager remembers requirements by pass id, so each probe needs an id of its own.
struct Identity {
    char id = 0;
};

template <typename Kind>
class Probe : private Identity, public Kind {
public:
    Probe(const Site& site, Side side, Requirements requirements)
        : Kind(id), site_(site), side_(side), requirements_(requirements.begin(), requirements.end()) {}

    llvm::StringRef getPassName() const override { return "irscope probe"; }

    void getAnalysisUsage(llvm::AnalysisUsage& usage) const override {
        for (const llvm::AnalysisID required : requirements_)
            usage.addRequiredID(required);
        Kind::getAnalysisUsage(usage);
        usage.setPreservesAll();
    }

protected:
    /// Always false, which is a pass's word for "nothing changed".
    bool fire(llvm::function_ref<Unit()> unit) const {
        if (!site_.id)
            return false;
        Recorder& recorder = *site_.recorder;
        if (side_ == Side::Opening && requiresTransformation())
            recorder.catchUpOn(Interlude::Requirements, *site_.id, unit());
        // A loop pass can end up in another manager than its opening probe. Then it opens late.
        if (side_ == Side::Opening || recorder.running() != site_.id)
            recorder.begin(*site_.id, unit());
        if (site_.leftOut)
            recorder.markSkipped();
        if (side_ == Side::Closing)
            recorder.finish();
        return false;
    }

    /// A run on a declaration is a step only if it has changed that, as by giving it attributes.
    void noteRunOn(const llvm::Function& declaration) const {
        if (site_.id && side_ == Side::Closing)
            site_.recorder->catchUpOn(Interlude::OnDeclaration, *site_.id, Unit::of(declaration));
    }

    /// The verifier prints the whole function first, and then its complaints.
    void verifyIfDue(const llvm::MachineFunction& function) {
        if (side_ != Side::Closing || !site_.verifiesMachineCode || compat::isValid(function, this))
            return;
        const std::string output = site_.recorder->channel().takeOutput();
        const llvm::StringRef complaints =
            llvm::StringRef(output).substr(std::min(output.find("*** Bad machine code"), output.size()));
        site_.recorder->markFailed(protocol::Status::InvalidIr, complaints.str());
    }

private:
    /// The manager runs these by itself, and no probe can enclose them.
    bool requiresTransformation() const {
        return llvm::any_of(requirements_, [](llvm::AnalysisID required) {
            return required == &llvm::LoopSimplifyID || required == &llvm::LCSSAID ||
                   required == &llvm::LowerSwitchID || required == &llvm::BreakCriticalEdgesID;
        });
    }

    const Site& site_;
    Side side_;
    std::vector<llvm::AnalysisID> requirements_;
};

struct ModuleProbe final : Probe<llvm::ModulePass> {
    using Probe::Probe;
    bool runOnModule(llvm::Module& /*module*/) override {
        return fire([] { return Unit(); });
    }
};

struct SccProbe final : Probe<llvm::CallGraphSCCPass> {
    using Probe::Probe;
    bool runOnSCC(llvm::CallGraphSCC& component) override {
        Unit unit;
        for (const llvm::CallGraphNode* node : component) {
            if (const llvm::Function* function = node->getFunction();
                function != nullptr && function->isDeclaration())
                noteRunOn(*function);
            else if (function != nullptr)
                unit.add(*function);
        }
        return !unit.functions.empty() && fire([&] { return unit; });
    }
};

struct FunctionProbe final : Probe<llvm::FunctionPass> {
    using Probe::Probe;
    bool runOnFunction(llvm::Function& function) override {
        return fire([&] { return Unit::of(function); });
    }
};

struct LoopProbe final : Probe<llvm::LoopPass> {
    using Probe::Probe;
    bool runOnLoop(llvm::Loop* loop, llvm::LPPassManager& /*manager*/) override {
        return fire([&] { return Unit::of(*loop); });
    }
};

struct MachineProbe final : Probe<llvm::MachineFunctionPass> {
    using Probe::Probe;
    bool runOnMachineFunction(llvm::MachineFunction& function) override {
        verifyIfDue(function);
        return fire([&] {
            Unit unit = Unit::of(function.getFunction());
            unit.machineCode = &function;
            return unit;
        });
    }
};

llvm::Pass* createProbe(const Site& site, Side side, Requirements requirements) {
    using enum protocol::UnitKind;
    switch (site.description.unitKind) {
    case Scc: return new SccProbe(site, side, requirements);
    case Function: return new FunctionProbe(site, side, requirements);
    case Loop: return new LoopProbe(site, side, requirements);
    case MachineFunction: return new MachineProbe(site, side, requirements);
    default: return new ModuleProbe(site, side, requirements);
    }
}

} // namespace

llvm::Pass* createOpeningProbe(const Site& site, Requirements requirements) {
    return createProbe(site, Side::Opening, requirements);
}

llvm::Pass* createClosingProbe(const Site& site) {
    return createProbe(site, Side::Closing, {});
}

} // namespace irscope::worker

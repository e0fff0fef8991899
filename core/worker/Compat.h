// Every difference between LLVM versions that the worker cares about. Only `containers/Unbundler.cpp` tests
// the version elsewhere.
#pragma once

#include <llvm/AsmParser/LLParser.h>
#include <llvm/CodeGen/MIRPrinter.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/OptBisect.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Target/TargetMachine.h>

#if LLVM_VERSION_MAJOR >= 22
#include <llvm/Analysis/RuntimeLibcallInfo.h>
#endif

#include <functional>
#include <optional>

namespace irscope::worker::compat {

/// `opt` gives a module without a data layout the one of its triple; `llc` has always done so.
inline constexpr bool kOptInfersDataLayout = LLVM_VERSION_MAJOR >= 18;

inline constexpr bool kNvptxBoundsAreAttributes = LLVM_VERSION_MAJOR >= 21;

inline const std::string& tripleOf(const llvm::Module& module) {
#if LLVM_VERSION_MAJOR >= 21
    return module.getTargetTriple().str();
#else
    return module.getTargetTriple();
#endif
}

inline auto asTriple(const std::string& text) {
#if LLVM_VERSION_MAJOR >= 21
    return llvm::Triple(text);
#else
    return text;
#endif
}

/// Must come before parsing. LLVM 16 would silently turn `i32*` into `ptr`, and later ones can do no other.
inline void keepTypedPointers([[maybe_unused]] llvm::LLVMContext& context) {
#if LLVM_VERSION_MAJOR == 15 || LLVM_VERSION_MAJOR == 16
    context.setOpaquePointers(false);
#endif
}

/// From a module's triple and data layout to the layout that it should have instead, if any.
using LayoutChooser = std::function<std::optional<std::string>(llvm::StringRef, llvm::StringRef)>;

/// Leaves `UpgradeDebugInfo` to the caller: it aborts on a module that does not verify.
inline std::unique_ptr<llvm::Module> parseText(llvm::MemoryBufferRef buffer, llvm::SMDiagnostic& error,
                                               llvm::LLVMContext& context,
                                               [[maybe_unused]] const LayoutChooser& chooseLayout) {
    llvm::SourceMgr sources;
    sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(buffer), {});
    auto module = std::make_unique<llvm::Module>(buffer.getBufferIdentifier(), context);
    llvm::LLParser parser(buffer.getBuffer(), sources, error, module.get(), nullptr, context);
#if LLVM_VERSION_MAJOR >= 16
    const bool failed = parser.Run(/*UpgradeDebugInfo=*/false, chooseLayout);
#else
    const bool failed = parser.Run(/*UpgradeDebugInfo=*/false);
#endif
    return failed ? nullptr : std::move(module);
}

inline std::unique_ptr<llvm::Module> parseBitcode(llvm::MemoryBufferRef buffer, llvm::SMDiagnostic& error,
                                                  llvm::LLVMContext& context,
                                                  [[maybe_unused]] const LayoutChooser& chooseLayout) {
#if LLVM_VERSION_MAJOR >= 16
    return llvm::parseIR(buffer, error, context, llvm::ParserCallbacks(chooseLayout));
#else
    return llvm::parseIR(buffer, error, context);
#endif
}

inline bool hasDebugRecords([[maybe_unused]] const llvm::Instruction& instruction) {
#if LLVM_VERSION_MAJOR >= 19
    return !instruction.getDbgRecordRange().empty();
#else
    return false;
#endif
}

/// Visits the metadata of the debug records in front of an instruction. Before LLVM 19 they were calls.
template <typename Visit>
void forEachDebugRecordOperand([[maybe_unused]] const llvm::Instruction& instruction,
                               [[maybe_unused]] Visit visit) {
#if LLVM_VERSION_MAJOR >= 19
    for (const llvm::DbgRecord& record : instruction.getDbgRecordRange()) {
        visit(record.getDebugLoc().getAsMDNode());
        if (const auto* label = llvm::dyn_cast<llvm::DbgLabelRecord>(&record)) {
            visit(label->getRawLabel());
            continue;
        }
        const auto& variable = llvm::cast<llvm::DbgVariableRecord>(record);
        visit(variable.getRawLocation());
        visit(variable.getRawVariable());
        visit(variable.getRawExpression());
        if (variable.isDbgAssign()) {
            visit(variable.getRawAssignID());
            visit(variable.getRawAddress());
            visit(variable.getRawAddressExpression());
        }
    }
#endif
}

template <typename Visit>
void forEachDebugRecordKind([[maybe_unused]] const llvm::Instruction& instruction,
                            [[maybe_unused]] Visit visit) {
#if LLVM_VERSION_MAJOR >= 19
    for (const llvm::DbgVariableRecord& record : llvm::filterDbgVars(instruction.getDbgRecordRange()))
        visit(static_cast<unsigned>(record.getType()));
#endif
}

/// The lines that stand above an instruction in a function's text.
inline void printDebugRecords([[maybe_unused]] llvm::raw_ostream& out,
                              [[maybe_unused]] const llvm::Instruction& instruction,
                              [[maybe_unused]] llvm::ModuleSlotTracker& slots) {
#if LLVM_VERSION_MAJOR >= 19
    for (const llvm::DbgRecord& record : instruction.getDbgRecordRange()) {
        record.print(out.indent(4), slots, /*IsForDebug=*/false);
        out << '\n';
    }
#endif
}

inline unsigned callFrameSizeOf([[maybe_unused]] const auto& block) {
#if LLVM_VERSION_MAJOR >= 18
    return block.getCallFrameSize();
#else
    return 0;
#endif
}

inline unsigned syncScopeOf(const llvm::Instruction& atomic) {
#if LLVM_VERSION_MAJOR >= 16
    return llvm::getAtomicSyncScopeID(&atomic).value_or(0);
#else
    if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&atomic))
        return load->getSyncScopeID();
    if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&atomic))
        return store->getSyncScopeID();
    if (const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&atomic))
        return update->getSyncScopeID();
    if (const auto* exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&atomic))
        return exchange->getSyncScopeID();
    return llvm::cast<llvm::FenceInst>(atomic).getSyncScopeID();
#endif
}

/// Private before LLVM 16, where IGC has no machine code to watch anyway.
inline std::uint32_t edgeProbability([[maybe_unused]] const auto& block, [[maybe_unused]] auto successor) {
#if LLVM_VERSION_MAJOR >= 16
    return block.getSuccProbability(successor).getNumerator();
#else
    return 0;
#endif
}

/// Visits the nodes that a machine instruction prints between its operands and its location.
template <typename Instruction, typename Visit>
inline void forEachMachineAttachment(const Instruction& instruction, Visit visit) {
    visit(instruction.getHeapAllocMarker());
#if LLVM_VERSION_MAJOR >= 16
    visit(instruction.getPCSections());
#endif
#if LLVM_VERSION_MAJOR >= 19
    visit(instruction.getMMRAMetadata());
#endif
}

/// The same for one of its accesses to memory.
template <typename Access, typename Visit>
void forEachNodeOfAccess(const Access& access, Visit visit) {
    const llvm::AAMDNodes aliasing = access.getAAInfo();
    visit(aliasing.TBAA);
    visit(aliasing.Scope);
    visit(aliasing.NoAlias);
#if LLVM_VERSION_MAJOR >= 22
    visit(aliasing.NoAliasAddrSpace);
#endif
    visit(access.getRanges());
}

inline void printMir(llvm::raw_ostream& out, [[maybe_unused]] const llvm::MachineModuleInfo& machineModule,
                     const llvm::MachineFunction& function) {
#if LLVM_VERSION_MAJOR >= 20
    llvm::printMIR(out, machineModule, function);
#else
    llvm::printMIR(out, function);
#endif
}

/// Prints its complaints. `asking` lends the verifier its analyses.
inline bool isValid(const llvm::MachineFunction& function, llvm::Pass* asking) {
#if LLVM_VERSION_MAJOR >= 20
    return function.verify(asking, nullptr, &llvm::errs(), /*AbortOnError=*/false);
#else
    return function.verify(asking, nullptr, /*AbortOnError=*/false);
#endif
}

/// Whether it has `disjoint`, `nneg` or `samesign`.
inline bool hasOperandPromise([[maybe_unused]] const llvm::Instruction& instruction) {
    bool has = false;
#if LLVM_VERSION_MAJOR >= 18
    if (const auto* either = llvm::dyn_cast<llvm::PossiblyDisjointInst>(&instruction))
        has = either->isDisjoint();
    has |= llvm::isa<llvm::PossiblyNonNegInst>(instruction) && instruction.hasNonNeg();
#endif
#if LLVM_VERSION_MAJOR >= 20
    if (const auto* comparison = llvm::dyn_cast<llvm::ICmpInst>(&instruction))
        has = comparison->hasSameSign();
#endif
    return has;
}

/// Whether it can have `nsw` and `nuw`.
inline bool canPromiseNoWrap(const llvm::Instruction& instruction) {
    return llvm::isa<llvm::OverflowingBinaryOperator>(instruction) ||
           (LLVM_VERSION_MAJOR >= 19 && llvm::isa<llvm::TruncInst>(instruction));
}

/// What a call's `range` attribute or an instruction's `!range` says of its result.
inline std::optional<llvm::ConstantRange> rangeOf(const llvm::Instruction& instruction) {
#if LLVM_VERSION_MAJOR >= 19
    if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction); call != nullptr && call->getRange())
        return call->getRange();
#endif
    const llvm::MDNode* range = instruction.getMetadata(llvm::LLVMContext::MD_range);
    return range != nullptr ? std::optional(llvm::getConstantRangeFromMetadata(*range)) : std::nullopt;
}

/// Images and samplers may be of such a type.
inline bool isOpaqueHandle([[maybe_unused]] const llvm::Type& type) {
#if LLVM_VERSION_MAJOR >= 16
    return type.isTargetExtTy();
#else
    return false;
#endif
}

inline constexpr unsigned kDefaultCodeObjectVersion = LLVM_VERSION_MAJOR >= 18 ? 5 : 4;

// The rest serves the LLVM engine alone.
#if LLVM_VERSION_MAJOR >= 16

#if LLVM_VERSION_MAJOR >= 18
using CodeGenLevel = llvm::CodeGenOptLevel;
inline constexpr auto kAssemblyFile = llvm::CodeGenFileType::AssemblyFile;
#else
using CodeGenLevel = llvm::CodeGenOpt::Level;
inline constexpr auto kAssemblyFile = llvm::CGFT_AssemblyFile;
#endif

inline const llvm::Target* findTarget(const std::string& triple) {
    std::string error;
    return llvm::TargetRegistry::lookupTarget(asTriple(triple), error);
}

inline llvm::MachineModuleInfoWrapperPass* createMachineModulePass(const llvm::TargetMachine& machine) {
#if LLVM_VERSION_MAJOR >= 20
    return new llvm::MachineModuleInfoWrapperPass(&machine);
#else
    return new llvm::MachineModuleInfoWrapperPass(static_cast<const llvm::LLVMTargetMachine*>(&machine));
#endif
}

inline auto* createPassConfig(llvm::TargetMachine& machine, llvm::legacy::PassManagerBase& passes) {
#if LLVM_VERSION_MAJOR >= 20
    return machine.createPassConfig(passes);
#else
    return static_cast<llvm::LLVMTargetMachine&>(machine).createPassConfig(passes);
#endif
}

inline void addRuntimeLibraryInfo([[maybe_unused]] llvm::legacy::PassManagerBase& passes,
                                  [[maybe_unused]] const llvm::TargetMachine& machine) {
#if LLVM_VERSION_MAJOR >= 22
    const llvm::TargetOptions& options = machine.Options;
    passes.add(new llvm::RuntimeLibraryInfoWrapper(machine.getTargetTriple(), options.ExceptionModel,
                                                   options.FloatABIType, options.EABIVersion,
                                                   options.MCOptions.ABIName, options.VecLib));
#endif
}

template <typename Instrumentations, typename Callbacks, typename ModuleAnalyses, typename FunctionAnalyses>
void registerInstrumentations(Instrumentations& standard, Callbacks& callbacks,
                              [[maybe_unused]] ModuleAnalyses& moduleAnalyses,
                              [[maybe_unused]] FunctionAnalyses& functionAnalyses) {
#if LLVM_VERSION_MAJOR >= 17
    standard.registerCallbacks(callbacks, &moduleAnalyses);
#else
    standard.registerCallbacks(callbacks, &functionAnalyses);
#endif
}

inline void setLoopInterchange([[maybe_unused]] auto& tuning, [[maybe_unused]] bool interchanges) {
#if LLVM_VERSION_MAJOR >= 21
    tuning.LoopInterchange = interchanges;
#endif
}

inline llvm::MCSubtargetInfo* createSubtarget(const llvm::Target& target, const std::string& triple) {
#if LLVM_VERSION_MAJOR >= 22
    return target.createMCSubtargetInfo(llvm::Triple(triple), "", "");
#else
    return target.createMCSubtargetInfo(triple, "", "");
#endif
}

/// Empty where LLVM keeps its table private; ask `isCPUStringValid` about likely names there.
inline std::vector<std::string> listedProcessors([[maybe_unused]] const llvm::MCSubtargetInfo& subtarget) {
    std::vector<std::string> names;
#if LLVM_VERSION_MAJOR >= 17
    for (const auto& processor : subtarget.getAllProcessorDescriptions())
        names.emplace_back(processor.Key);
#endif
    return names;
}

/// Answers the legacy passes that ask whether they may run.
class PassGate : public llvm::OptPassGate {
public:
    explicit PassGate(std::function<bool()> mayRun) : mayRun_(std::move(mayRun)) {}

    bool isEnabled() const override { return true; }
#if LLVM_VERSION_MAJOR >= 21
    bool shouldRunPass(llvm::StringRef /*pass*/, llvm::StringRef /*unit*/) const override {
        return mayRun_();
    }
#else
    bool shouldRunPass(llvm::StringRef /*pass*/, llvm::StringRef /*unit*/) override { return mayRun_(); }
#endif

private:
    std::function<bool()> mayRun_;
};

#endif

} // namespace irscope::worker::compat

#include "core/worker/intel/ChosenPasses.h"

#include "core/protocol/OptCommand.h"
#include "core/worker/IrReader.h"
#include "core/worker/intel/Ocloc.h"
#include "core/worker/intel/WarmUp.h"
#include "passes/schema/BuiltInPasses.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/InitializePasses.h>
#include <llvm/PassInfo.h>
#include <llvm/Support/CommandLine.h>

#include <csignal>
#include <sys/wait.h>
#include <unistd.h>

namespace irscope::worker {
namespace {

/// A header, the capabilities Addresses, Linkage and Kernel, and the memory model Physical64 OpenCL.
constexpr auto kEmptySpirv = std::to_array<std::uint32_t>(
    {0x07230203, 0x10000, 0, 1, 0, 0x20011, 4, 0x20011, 5, 0x20011, 6, 0x3000e, 2, 2});

const llvm::PassInfo* findPass(llvm::StringRef name) {
    const llvm::PassInfo* pass = llvm::PassRegistry::getPassRegistry()->getPassInfo(name);
    return pass != nullptr && pass->getNormalCtor() != nullptr ? pass : nullptr;
}

/// Dumps name a pass by the letters and digits of its description.
bool isSameName(llvm::StringRef one, llvm::StringRef other) {
    const auto lettersOf = [](llvm::StringRef name) {
        std::string letters = name.lower();
        std::erase_if(letters, std::not_fn(llvm::isAlnum));
        return letters;
    };
    return lettersOf(one) == lettersOf(other);
}

/// Each is made from the registry, or else caught as IGC makes it for a warm-up. It is null if neither has
/// it.
std::vector<llvm::Pass*> makePasses(const std::vector<std::string>& names, const protocol::Request& request) {
    std::vector<llvm::Pass*> passes(names.size());
    const PassCatcher catcher([&](llvm::Pass* pass) {
        // The code generator's passes hold on to the compilation that they were made for.
        if (pass->getAsImmutablePass() != nullptr || pass->getPassName() == "EmitPass" ||
            pass->getPassName() == "DebugInfoPass" || pass->getPassName() == "GenX Finalizer")
            return false;
        for (std::size_t index = 0; index < names.size(); ++index) {
            if (passes[index] != nullptr || findPass(names[index]) != nullptr ||
                !isSameName(names[index], pass->getPassName()))
                continue;
            const llvm::PassInfo* info = llvm::Pass::lookupPassInfo(pass->getPassID());
            passes[index] = info != nullptr && info->getNormalCtor() != nullptr ? info->createPass() : pass;
            if (passes[index] == pass)
                return true;
        }
        return false;
    });
    const auto hasAll = [&] {
        for (std::size_t index = 0; index < names.size(); ++index)
            if (const llvm::PassInfo* info = findPass(names[index]);
                info != nullptr && passes[index] == nullptr)
                passes[index] = info->createPass();
        return !llvm::is_contained(passes, nullptr);
    };
    warmUp(request, hasAll);
    hasAll();
    return passes;
}

bool isOption(llvm::StringRef word) {
    return llvm::cl::getRegisteredOptions().count(word.ltrim('-').split('=').first) != 0;
}

struct StripDebugInfo final : llvm::ModulePass {
    static inline char ID = 0;
    StripDebugInfo() : ModulePass(ID) {}
    bool runOnModule(llvm::Module& module) override { return llvm::StripDebugInfo(module); }
};

void registerLlvmPasses() {
    static const llvm::RegisterPass<StripDebugInfo> strip(protocol::kStripDebug, "Strip debug info");
    llvm::PassRegistry& registry = *llvm::PassRegistry::getPassRegistry();
    for (const auto initialize :
         {llvm::initializeCore, llvm::initializeAnalysis, llvm::initializeTransformUtils,
          llvm::initializeScalarOpts, llvm::initializeInstCombine, llvm::initializeIPO,
          llvm::initializeVectorization, llvm::initializeInstrumentation})
        initialize(registry);
}

void applyOptions(Channel& channel, const std::vector<std::string>& options) {
    std::vector<const char*> arguments{"IGC"};
    for (const std::string& option : options)
        arguments.push_back(option.c_str());
    std::string complaint;
    llvm::raw_string_ostream out(complaint);
    if (!options.empty() &&
        !llvm::cl::ParseCommandLineOptions(static_cast<int>(arguments.size()), arguments.data(), "", &out))
        channel.reject({.cause = "IGC refuses the options: " +
                                 llvm::StringRef(complaint + channel.peekOutput()).trim().str(),
                        .remedy = "Give its passes only the options that this release has."});
}

/// Both are of one context. Named nodes are emptied and filled, not replaced: IGC holds on to them.
void moveContents(llvm::Module& from, llvm::Module& into) {
    into.getGlobalList().splice(into.global_end(), from.getGlobalList());
    into.getFunctionList().splice(into.end(), from.getFunctionList());
    into.getAliasList().splice(into.alias_end(), from.getAliasList());
    for (llvm::GlobalObject& object : into.global_objects())
        if (const llvm::Comdat* group = object.getComdat())
            object.setComdat(into.getOrInsertComdat(group->getName()));
    for (llvm::NamedMDNode& own : into.named_metadata())
        own.clearOperands();
    for (llvm::NamedMDNode& named : from.named_metadata())
        for (llvm::MDNode* operand : named.operands())
            into.getOrInsertNamedMetadata(named.getName())->addOperand(operand);
}

} // namespace

PassList::PassList(Channel& channel) {
    const protocol::Request& request = channel.request();
    registerLlvmPasses();
    std::vector<std::string> names;
    std::vector<std::string> passOptions;
    const std::string list = request.passes.value_or("");
    for (llvm::StringRef name : llvm::split(list, ',')) {
        name = name.trim();
        if (schema::kSerialize.isSpelled(name))
            serializes = true;
        else if (findPass(name) == nullptr &&
                 isOption(name)) // igc_opt's command line does not tell them apart
            passOptions.push_back('-' + name.str());
        else if (!name.empty())
            names.emplace_back(schema::kCmabi.isSpelled(name) ? schema::kCmabi.spellings.front()
                                                              : std::string_view(name));
    }
    for (const std::string& options : request.options)
        for (const llvm::StringRef word : llvm::split(options, ' '))
            if (!word.empty())
                (word.startswith("-") && isOption(word) ? passOptions : buildOptions).push_back(word.str());

    passes = makePasses(names, request);
    if (const auto unknown = names.begin() + (llvm::find(passes, nullptr) - passes.begin());
        unknown != names.end())
        channel.reject({.cause = "the installed IGC has no pass or option '" + *unknown + "'",
                        .remedy = "`irscope-opt-intel --list-passes` names its passes.",
                        .unknownName = *unknown,
                        .validNames = registeredPassesOfIgc()});
    // ocloc would ignore what igc_opt refuses.
    for (const std::string& option : request.asIgcOpt ? buildOptions : std::vector<std::string>())
        if (option != "-vc-codegen")
            channel.reject({.cause = "the installed IGC has no option '" + option + "'",
                            .remedy = "Give its passes only the options that this release has."});
    applyOptions(channel, passOptions);
}

ChosenPasses::ChosenPasses(Recorder& recorder, PassList list, llvm::Module* input)
    : Interceptor(recorder), list_(std::move(list)), input_(input) {}

int ChosenPasses::compile(const std::string& device) {
    protocol::Request request = recorder_.channel().request();
    request.options = list_.buildOptions;
    if (input_ == nullptr || isVector_)
        return build(request, device, isVector_ ? emptyVectorKernel() : request.input.bytes);
    request.language = protocol::Language::Spirv;
    return build(request, device, {reinterpret_cast<const char*>(kEmptySpirv.data()), sizeof kEmptySpirv});
}

/// IGC also looks the tree up to write its own, still empty one. So it is put back each time.
void ChosenPasses::onMetadataWanted(llvm::Module& module) {
    if (input_ == nullptr || isVector_ || module_ != nullptr)
        return;
    if (!std::exchange(hasMovedIn_, true)) {
        const std::string bitcode = toBitcode(*input_);
        const auto copy = llvm::cantFail(llvm::parseBitcodeFile({bitcode, ""}, module.getContext()));
        const llvm::NamedMDNode* tree = copy->getOrInsertNamedMetadata(kMetadataTree);
        givenTree_ = tree->getNumOperands() > 0 ? tree->getOperand(0) : nullptr;
        moveContents(*copy, module);
    }
    restoreTree(module);
}

void ChosenPasses::restoreTree(llvm::Module& module) const {
    llvm::NamedMDNode* tree = module.getOrInsertNamedMetadata(kMetadataTree);
    tree->clearOperands();
    if (givenTree_ != nullptr)
        tree->addOperand(givenTree_);
    else
        tree->eraseFromParent();
}

void ChosenPasses::restoreInput() {
    module_->setDataLayout(input_->getDataLayout());
    module_->setTargetTriple(input_->getTargetTriple());
    module_->setModuleIdentifier(input_->getModuleIdentifier());
    module_->setSourceFileName(input_->getSourceFileName());
    restoreTree(*module_);
    for (llvm::NamedMDNode& named : llvm::make_early_inc_range(module_->named_metadata()))
        if (named.getName() != "igc.functions" && input_->getNamedMetadata(named.getName()) == nullptr)
            named.eraseFromParent();
}

void ChosenPasses::add(const void* manager, llvm::Pass* pass, ProbedPipeline::Add addToManager) {
    if (phase_ != Phase::Running && pass->getAsImmutablePass() != nullptr)
        immutables_[manager].push_back(pass);
    generatesCode_ |= pass->getPassName() == "EmitPass";
    if (!trueModule_.isWindingUp() && (phase_ == Phase::Running || isVector_))
        addToManager(pass);
}

bool ChosenPasses::hasContext(const std::vector<llvm::Pass*>& immutables) const {
    return llvm::any_of(immutables, [this](const llvm::Pass* pass) {
        const llvm::PassInfo* info = llvm::Pass::lookupPassInfo(pass->getPassID());
        return info != nullptr &&
               info->getPassArgument() == (isVector_ ? "targetpassconfig" : "igc-code-gen-context-wrapper");
    });
}

bool ChosenPasses::run(const void* manager, llvm::Module& module, bool calledByIgc, bool /*runsAgain*/,
                       llvm::function_ref<bool()> runManager) {
    if (trueModule_.isWindingUp())
        return false;
    if (phase_ == Phase::Running)
        return runManager();
    if (phase_ == Phase::AskingForErrors && generatesCode_)
        _exit(0);
    const std::vector<llvm::Pass*> context = std::exchange(immutables_[manager], {});
    if (phase_ != Phase::Waiting || !calledByIgc || !hasContext(context))
        return isVector_ && runManager();

    module_ = isVector_ ? input_ : &module;
    if (hasMovedIn_)
        restoreInput();
    recorder_.watch(*module_);
    recorder_.finish();
    runPasses(context);
    if (trueModule_.isWindingUp())
        return false;

    if (!isVector_ && askForErrors())
        return false;
    if (isVector_ || !list_.serializes)
        complete();
    // IGC writes its metadata back when it dumps the module, at the end of the stage.
    phase_ = Phase::Serializing;
    recorder_.begin(
        recorder_.pipeline().add({.name = "Serialize metadata", .argument = "serialize-igc-metadata"}));
    return false;
}

void ChosenPasses::runPasses(const std::vector<llvm::Pass*>& context) {
    phase_ = Phase::Running;
    recorder_.pipeline().enterStage("Passes", protocol::StageKind::Optimization);
    // Neither is ever destroyed: the worker ends first.
    auto* manager = new llvm::legacy::PassManager;
    auto* probed = new ProbedPipeline(recorder_, ProbedPipeline::Skipping::LeaveOut);
    for (llvm::Pass* pass : context) {
        pass->setResolver(nullptr); // the vector compiler's own manager, which never runs, has it too
        manager->add(pass);
    }
    for (llvm::Pass* pass : list_.passes)
        probed->add(pass, [&](llvm::Pass* each) { manager->add(each); });
    probed->activate();
    trueModule_.runAbandonable(*module_, [&] {
        manager->run(*module_);
        recorder_.finishStage();
        return true;
    });
}

/// IGC keeps its passes' errors to itself until the stage ends. A child goes on that far, and prints them.
/// True in the child.
bool ChosenPasses::askForErrors() {
    Channel& channel = recorder_.channel();
    channel.flush();
    const pid_t child = channel.forkMuted();
    if (child == 0) {
        constexpr int kPatienceSeconds = 10;
        alarm(kPatienceSeconds);
        phase_ = Phase::AskingForErrors;
        return true;
    }
    waitpid(child, nullptr, 0);
    if (llvm::StringRef(channel.peekOutput()).contains("error:")) {
        recorder_.begin(recorder_.pipeline().add(
            {.name = protocol::kErrorsOfPasses, .kind = protocol::StepKind::Interlude}));
        if (!channel.request().asIgcOpt)
            recorder_.markFailed(protocol::Status::Error, firstError(channel.peekOutput(), 0));
        recorder_.finish();
    }
    channel.takeOutput();
    return false;
}

bool ChosenPasses::onDump(llvm::function_ref<void(llvm::raw_ostream&)> print) {
    if (phase_ == Phase::Serializing)
        complete();
    return Interceptor::onDump(print) || phase_ != Phase::Running;
}

void ChosenPasses::complete() {
    phase_ = Phase::Running; // which lets the module be printed
    recorder_.finish();
    // IGC makes this node whether or not it has anything to list.
    if (llvm::NamedMDNode* list = module_->getNamedMetadata("igc.functions");
        list != nullptr && list->getNumOperands() == 0)
        list->eraseFromParent();
    if (const std::string complaint = verify(*module_); !complaint.empty()) {
        recorder_.begin(recorder_.pipeline().add({.name = "Module Verifier", .argument = "verify"}));
        recorder_.abandon(protocol::Status::InvalidIr, complaint);
    }
    recorder_.sendModule();
    recorder_.complete();
}

} // namespace irscope::worker

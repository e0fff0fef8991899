// Stands in for functions of shared libraries. The worker exports these, so IGC and ocloc call them instead.
//
// This is how the installed IGC is watched without a patch: it takes its pass managers from libLLVM.
#include "core/worker/intel/Interceptor.h"
#include "core/worker/intel/Listings.h"
#include "core/worker/intel/Ocloc.h"
#include "core/worker/intel/WarmUp.h"
#include "core/worker/intel/WorkItems.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Transforms/IPO/PassManagerBuilder.h>

#include <csignal>
#include <dlfcn.h>

namespace {

using irscope::worker::Interceptor;
using irscope::worker::isInIgc;

template <typename Signature>
Signature* original(const char* mangledName) {
    static const std::string version = "LLVM_" + std::to_string(LLVM_VERSION_MAJOR);
    void* function = dlvsym(RTLD_NEXT, mangledName, version.c_str());
    return reinterpret_cast<Signature*>(function != nullptr ? function : dlsym(RTLD_NEXT, mangledName));
}

void addPass(void* manager, llvm::Pass* pass, void (*add)(void*, llvm::Pass*)) {
    if (Interceptor* host = Interceptor::current())
        host->add(manager, pass, [&](llvm::Pass* each) { add(manager, each); });
    else if (!irscope::worker::PassCatcher::isCaught(pass))
        add(manager, pass);
}

/// Hands passes on to another manager, by a call that we can intercept.
class Forwarder final : public llvm::legacy::FunctionPassManager {
public:
    explicit Forwarder(llvm::legacy::FunctionPassManager& target)
        : FunctionPassManager(nullptr), target_(target) {}
    void add(llvm::Pass* pass) override { target_.FunctionPassManager::add(pass); }

private:
    llvm::legacy::FunctionPassManager& target_;
};

} // namespace

void llvm::legacy::PassManager::add(Pass* P) {
    static auto* const add = original<void(void*, Pass*)>("_ZN4llvm6legacy11PassManager3addEPNS_4PassE");
    addPass(this, P, add);
}

bool llvm::legacy::PassManager::run(Module& M) {
    static auto* const run = original<bool(void*, Module&)>("_ZN4llvm6legacy11PassManager3runERNS_6ModuleE");
    Interceptor* host = Interceptor::current();
    if (host == nullptr)
        return run(this, M);
    return host->run(this, M, isInIgc(__builtin_return_address(0)), /*runsAgain=*/false,
                     [&] { return run(this, M); });
}

void llvm::legacy::FunctionPassManager::add(Pass* P) {
    static auto* const add =
        original<void(void*, Pass*)>("_ZN4llvm6legacy19FunctionPassManager3addEPNS_4PassE");
    addPass(this, P, add);
}

bool llvm::legacy::FunctionPassManager::run(Function& F) {
    static auto* const run =
        original<bool(void*, Function&)>("_ZN4llvm6legacy19FunctionPassManager3runERNS_8FunctionE");
    Interceptor* host = Interceptor::current();
    if (host == nullptr)
        return run(this, F);
    return host->run(this, *F.getParent(), isInIgc(__builtin_return_address(0)), /*runsAgain=*/true,
                     [&] { return run(this, F); });
}

/// The vector compiler has libLLVM fill a manager, and libLLVM's calls to itself cannot be intercepted.
void llvm::PassManagerBuilder::populateFunctionPassManager(legacy::FunctionPassManager& FPM) {
    static auto* const populate = original<void(void*, legacy::FunctionPassManager&)>(
        "_ZN4llvm18PassManagerBuilder27populateFunctionPassManagerERNS_6legacy19FunctionPassManagerE");
    Forwarder forwarder(FPM);
    populate(this, forwarder);
}

void llvm::Module::print(raw_ostream& OS, AssemblyAnnotationWriter* AAW, bool ShouldPreserveUseListOrder,
                         bool IsForDebug) const {
    static auto* const print =
        original<void(const void*, raw_ostream&, AssemblyAnnotationWriter*, bool, bool)>(
            "_ZNK4llvm6Module5printERNS_11raw_ostreamEPNS_24AssemblyAnnotationWriterEbb");
    if (irscope::worker::skipsDumpsOfModules())
        return;
    Interceptor* host = Interceptor::current();
    if (host == nullptr || !host->onDump([&](raw_ostream& out) { print(this, out, nullptr, false, false); }))
        print(this, OS, AAW, ShouldPreserveUseListOrder, IsForDebug);
}

void llvm::Value::print(raw_ostream& O, bool IsForDebug) const {
    static auto* const print =
        original<void(const void*, raw_ostream&, bool)>("_ZNK4llvm5Value5printERNS_11raw_ostreamEb");
    if (irscope::worker::printsValuesAsAddresses())
        O << static_cast<const void*>(this) << ' ';
    else
        print(this, O, IsForDebug);
}

llvm::NamedMDNode* llvm::Module::getNamedMetadata(const Twine& Name) const {
    static auto* const get =
        original<NamedMDNode*(const void*, const Twine&)>("_ZNK4llvm6Module16getNamedMetadataERKNS_5TwineE");
    if (Interceptor* host = Interceptor::current();
        host != nullptr && Name.str() == irscope::worker::kMetadataTree)
        host->onMetadataWanted(const_cast<Module&>(*this));
    return get(this, Name);
}

llvm::ValueAsMetadata* llvm::ValueAsMetadata::get(Value* V) {
    static auto* const get = original<ValueAsMetadata*(Value*)>("_ZN4llvm15ValueAsMetadata3getEPNS_5ValueE");
    Interceptor* host = Interceptor::current();
    return get(host != nullptr ? host->trueModule().orNullIfDeleted(V) : V);
}

/// ocloc would catch crashes itself, and turn them all into an abort.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's names are reserved
extern "C" int sigaction(int signal, const struct sigaction* action, struct sigaction* previous) noexcept {
    static auto* const install = original<decltype(sigaction)>("sigaction");
    const bool isCrash = signal == SIGSEGV || signal == SIGILL;
    return install(signal, isCrash && Interceptor::current() != nullptr ? nullptr : action, previous);
}

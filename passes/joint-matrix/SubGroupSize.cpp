#include "passes/joint-matrix/SubGroupSize.h"

#include "passes/schema/BuiltInPasses.h"

#include <llvm/IR/Instructions.h>

namespace irscope::passes::matrices {
namespace {

namespace event = schema::search;

int forcedSize(Context& context) {
    if (const int size = context.metadata().options().forcedSimdSize; size != 0)
        return size;
    const Settings& settings = context.settings();
    const bool force16 = settings.key("ForceCSSIMD16") != 0;
    const bool force32 = settings.key("ForceCSSIMD32") != 0;
    if (force32 && !force16 && settings.key("EnableOCLSIMD32", 1) != 0)
        return 32;
    return force16 && !force32 && settings.key("EnableOCLSIMD16", 1) != 0 ? 16 : 0;
}

int defaultSize(const Settings& settings) {
    if (!settings.platform.wideDpas)
        return 8;
    return settings.key("EnableOCLSIMD16", 1) != 0 ? 16 : settings.key("EnableOCLSIMD32", 1) != 0 ? 32 : 0;
}

} // namespace

void EntrySearch::tell(const char* event, const llvm::Twine& line, const llvm::Function& callee,
                       const llvm::Function& caller) const {
    if (context_.settings().trace)
        llvm::errs() << " - " << line << '\n';
    using Argument = llvm::DiagnosticInfoOptimizationBase::Argument;
    context_.module().getContext().diagnose(llvm::OptimizationRemark(context_.pass(), event, sought_)
                                            << line.str()
                                            << llvm::DiagnosticInfoOptimizationBase::setExtraArgs()
                                            << Argument("Callee", &callee) << Argument("Caller", &caller));
}

llvm::Function* EntrySearch::entryOf(llvm::Function& function) {
    sought_ = &function;
    if (llvm::Function* cached = cache_.lookup(&function)) {
        tell(event::kCached, "FOUND CACHED ENTRY FUNCTION: " + cached->getName(), function, *cached);
        return cached;
    }
    if (context_.metadata().isEntry(function)) {
        tell(event::kIsEntry, "FUNCTION IS ENTRY FUNCTION", function, function);
        return cache_[&function] = &function;
    }

    llvm::SmallVector<llvm::Function*> stack{&function};
    llvm::SmallPtrSet<const llvm::Function*, 16> pushed{&function};
    while (!stack.empty()) {
        llvm::Function* current = stack.pop_back_val();
        for (const llvm::Use& use : current->uses()) {
            auto* call = llvm::dyn_cast<llvm::CallInst>(use.getUser());
            if (call == nullptr || !call->isCallee(&use))
                continue;
            llvm::Function* parent = call->getFunction();
            tell(event::kParent, "CHECK PARENT FUNCTION: " + parent->getName(), *current, *parent);
            llvm::Function* cached = cache_.lookup(parent);
            if (cached != nullptr || context_.metadata().isEntry(*parent)) {
                llvm::Function* entry = cached != nullptr ? cached : parent;
                tell(cached != nullptr ? event::kFoundCached : event::kFound,
                     "FOUND ENTRY FUNCTION: " + entry->getName(), *current, *entry);
                return cache_[current] = entry;
            }
            if (pushed.insert(parent).second)
                stack.push_back(parent);
        }
    }
    tell(event::kNotFound, "NOT FOUND ENTRY FUNCTION", function, function);
    return nullptr;
}

void EntrySearch::share(const llvm::Function& original, const llvm::Function& clone) {
    llvm::Function* entry = cache_.lookup(&original);
    cache_[&clone] = entry;
}

unsigned chooseSubGroupSize(llvm::Function& function, EntrySearch& search, Context& context) {
    const bool wide = context.settings().platform.wideDpas;
    const auto isValid = [&](int size) { return wide ? size == 16 || size == 32 : size == 8; };
    const auto refuse = [&](const llvm::Twine& why) {
        context.error(why);
        return wide ? 16U : 8U;
    };
    const auto refuseForced = [&](int size, const char* by) {
        return refuse("Sub group size " + llvm::Twine(size) + " is forced by " + by +
                      " but not supported by Joint Matrix on this platform.");
    };

    const int forced = forcedSize(context);
    if (forced != 0 && !isValid(forced))
        return refuseForced(forced, "flags");
    llvm::Function* entry = search.entryOf(function);
    if (const int required = forced == 0 && entry != nullptr ? context.metadata().subGroupSize(*entry) : 0;
        required != 0)
        return isValid(required) ? required : refuseForced(required, "attribute");

    const int size = forced != 0 ? forced : defaultSize(context.settings());
    if (size == 0)
        return refuse("Sub group sizes supported by Joint Matrix for this platform are disabled by flags or "
                      "non-supported sub group size forced.");
    if (entry != nullptr)
        context.metadata().requireSubGroupSize(*entry, size);
    else if (forced == 0)
        context.metadata().forceSimdSize(size);
    return size;
}

} // namespace irscope::passes::matrices

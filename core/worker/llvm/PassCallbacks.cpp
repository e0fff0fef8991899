#include "core/worker/llvm/PassCallbacks.h"

#include "passes/schema/BuiltInPasses.h"

#include <llvm/Analysis/LazyCallGraph.h>
#include <llvm/IR/Module.h>

namespace irscope::worker {
namespace {

using protocol::UnitKind;

bool containsAny(llvm::StringRef type, std::initializer_list<llvm::StringRef> words) {
    return llvm::any_of(words, [&](llvm::StringRef word) { return type.contains(word); });
}

bool repeatsOnePass(llvm::StringRef type) {
    return containsAny(type, {"Adaptor", "RepeatedPass"});
}

bool holdsPasses(llvm::StringRef type) {
    return repeatsOnePass(type) ||
           containsAny(type, {"PassManager", "ModuleInlinerWrapperPass", "CoroConditionalWrapper"});
}

template <typename T>
const T* unwrap(const llvm::Any& unit) {
    const auto* pointer = llvm::any_cast<const T*>(&unit);
    return pointer != nullptr ? *pointer : nullptr;
}

UnitKind kindOf(const llvm::Any& unit) {
    if (unwrap<llvm::Function>(unit) != nullptr)
        return UnitKind::Function;
    if (unwrap<llvm::Loop>(unit) != nullptr)
        return UnitKind::Loop;
    return unwrap<llvm::LazyCallGraph::SCC>(unit) != nullptr ? UnitKind::Scc : UnitKind::Module;
}

Unit toUnit(const llvm::Any& any) {
    if (const auto* function = unwrap<llvm::Function>(any))
        return Unit::of(*function);
    if (const auto* loop = unwrap<llvm::Loop>(any))
        return Unit::of(*loop);
    Unit unit;
    if (const auto* component = unwrap<llvm::LazyCallGraph::SCC>(any))
        for (const llvm::LazyCallGraph::Node& node : *component)
            unit.add(node.getFunction());
    return unit;
}

} // namespace

PassCallbacks::PassCallbacks(llvm::PassInstrumentationCallbacks& callbacks, Recorder& recorder)
    : callbacks_(callbacks), recorder_(recorder) {
    callbacks.registerShouldRunOptionalPassCallback([this](llvm::StringRef type, const llvm::Any& unit) {
        const std::optional<PassId> pass = nextPlace(type, unit).pass;
        return !pass || !recorder_.pipeline().wantsSkipped(recorder_.pipeline()[*pass]);
    });
    callbacks.registerBeforeSkippedPassCallback([this](llvm::StringRef type, const llvm::Any& unit) {
        if (enter(type, unit).pass)
            recorder_.markSkipped();
        leave();
    });
    callbacks.registerBeforeNonSkippedPassCallback(
        [this](llvm::StringRef type, const llvm::Any& unit) { enter(type, unit); });
    callbacks.registerAfterPassCallback(
        [this](llvm::StringRef type, const llvm::Any&, const llvm::PreservedAnalyses&) {
            leave();
            // It ends by deleting the functions that the inliner has emptied, which is no work of the next
            // pass.
            if (type == "ModuleToPostOrderCGSCCPassAdaptor") {
                recorder_.expectChanges();
                recorder_.finishStage();
            }
        });
    callbacks.registerAfterPassInvalidatedCallback(
        [this](llvm::StringRef, const llvm::PreservedAnalyses&) { leave(); });
}

PassCallbacks::Place& PassCallbacks::nextPlace(llvm::StringRef type, const llvm::Any& unit) {
    Frame& frame = frames_.back();
    std::unique_ptr<Place>& place = frame.place->children[{type, frame.runsSoFar[type]}];
    if (!place) {
        place = std::make_unique<Place>();
        place->repeatsOnePass = repeatsOnePass(type);
        const std::string argument = callbacks_.getPassNameForClassName(type).str();
        if (!holdsPasses(type))
            place->pass = recorder_.pipeline().add({.name = type.str(),
                                                    .argument = argument,
                                                    .unitKind = kindOf(unit),
                                                    .builtIn = schema::isBuiltInPass(argument)});
    }
    return *place;
}

PassCallbacks::Place& PassCallbacks::enter(llvm::StringRef type, const llvm::Any& unit) {
    Place& place = nextPlace(type, unit);
    if (!frames_.back().place->repeatsOnePass)
        ++frames_.back().runsSoFar[type];
    frames_.push_back({.place = &place});
    if (place.pass)
        recorder_.begin(*place.pass, toUnit(unit));
    return place;
}

void PassCallbacks::leave() {
    if (frames_.back().place->pass)
        recorder_.finish();
    frames_.pop_back();
}

} // namespace irscope::worker

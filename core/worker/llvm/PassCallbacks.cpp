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

} // namespace

PassCallbacks::PassCallbacks(llvm::PassInstrumentationCallbacks& callbacks, Recorder& recorder)
    : callbacks_(callbacks), recorder_(recorder) {
    if (recorder.pipeline().skipsAny())
        callbacks.registerShouldRunOptionalPassCallback([this](llvm::StringRef type, const llvm::Any& unit) {
            const std::optional<PassId> pass = nextPlace(namesakesOf(type), type, unit).pass;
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

/// Most passes run on the function of the one before, and then its handle stays as it is.
const Unit& PassCallbacks::unitOf(const llvm::Any& any) {
    if (const auto* function = unwrap<llvm::Function>(any)) {
        unit_.loop.clear();
        unit_.functions.resize(1);
        unit_.functions.front() = const_cast<llvm::Function*>(function);
    } else if (const auto* loop = unwrap<llvm::Loop>(any)) {
        unit_ = Unit::of(*loop);
    } else {
        unit_ = {};
        if (const auto* component = unwrap<llvm::LazyCallGraph::SCC>(any))
            for (const llvm::LazyCallGraph::Node& node : *component)
                unit_.add(node.getFunction());
    }
    return unit_;
}

PassCallbacks::Namesakes& PassCallbacks::namesakesOf(llvm::StringRef type) {
    Place& manager = *running_.back();
    Namesakes& namesakes = manager.children[type.begin()];
    if (std::exchange(namesakes.runOfManager, manager.runs) != manager.runs)
        namesakes.next = 0;
    return namesakes;
}

PassCallbacks::Place& PassCallbacks::nextPlace(Namesakes& namesakes, llvm::StringRef type,
                                               const llvm::Any& unit) {
    if (namesakes.next == namesakes.places.size()) {
        const std::unique_ptr<Place>& place = namesakes.places.emplace_back(std::make_unique<Place>());
        place->repeatsOnePass = repeatsOnePass(type);
        const std::string argument = callbacks_.getPassNameForClassName(type).str();
        if (!holdsPasses(type))
            place->pass = recorder_.pipeline().add({.name = type.str(),
                                                    .argument = argument,
                                                    .unitKind = kindOf(unit),
                                                    .builtIn = schema::isBuiltInPass(argument)});
    }
    return *namesakes.places[namesakes.next];
}

PassCallbacks::Place& PassCallbacks::enter(llvm::StringRef type, const llvm::Any& unit) {
    Namesakes& namesakes = namesakesOf(type);
    Place& place = nextPlace(namesakes, type, unit);
    if (!running_.back()->repeatsOnePass)
        ++namesakes.next;
    ++place.runs;
    running_.push_back(&place);
    if (place.pass)
        recorder_.begin(*place.pass, unitOf(unit));
    return place;
}

void PassCallbacks::leave() {
    if (running_.back()->pass)
        recorder_.finish();
    running_.pop_back();
}

} // namespace irscope::worker

#include "core/worker/record/ModuleWatcher.h"

#include "core/worker/Compat.h"
#include "core/worker/record/FunctionLayout.h"
#include "core/worker/record/GlobalSnapshot.h"
#include "core/worker/record/Hasher.h"

#include <llvm/IR/ValueSymbolTable.h>

namespace irscope::worker {
namespace {

using protocol::PartKind;

/// Longer lists, with an operand for each of thousands of functions, wait for the next module pass.
constexpr unsigned kMaxOperandsToScanOften = 256;

std::string quotedLine(llvm::StringRef prefix, llvm::StringRef value) {
    if (value.empty())
        return {};
    std::string line;
    llvm::raw_string_ostream out(line);
    out << prefix << '"';
    llvm::printEscapedString(value, out);
    out << "\"\n";
    return line;
}

bool hasBody(const llvm::GlobalValue& global) {
    return llvm::isa<llvm::Function>(global) && !global.isDeclaration();
}

} // namespace

void ModuleWatcher::watch(const llvm::Module& module) {
    module_ = &module;
    numbering_.watch(module);
    printer_.forget();
    mayHaveLostParts_ = true;
    globals_.clear();
    namedMetadata_.clear();
    unnamed_.clear();
    types_.clear();
    typeNames_.clear();
}

Fingerprint ModuleWatcher::roster() const {
    Hasher hasher;
    hasher.add(module_->getValueSymbolTable().size(), globals_.size(), module_->getDataLayoutStr().size(),
               compat::tripleOf(*module_).size());
    if (!module_->empty())
        hasher.add(&module_->getFunctionList().front(), &module_->getFunctionList().back());
    if (!module_->global_empty())
        hasher.add(&*module_->global_begin(), &*std::prev(module_->global_end()));
    for (const llvm::NamedMDNode& list : module_->named_metadata())
        hasher.add(&list);
    return hasher.result();
}

void ModuleWatcher::scanEverything() {
    ids_.takeDisturbed();
    survey(/*bodies=*/true);
    scanAlteredNodes();
}

void ModuleWatcher::scanAround(llvm::ArrayRef<const llvm::Function*> functions) {
    if (roster() != roster_) {
        const bool somethingWent = globals_.size() < globalCount_;
        survey(/*bodies=*/false);
        if (somethingWent)
            scanAlteredNodes();
    }
    for (const llvm::Function* function : functions)
        scanGlobal(*function);
    // Some of IGC's function passes rewrite other functions too. What they delete there gives them away.
    for (const llvm::Function* function : ids_.takeDisturbed())
        if (globals_.count(function) != 0 && !llvm::is_contained(functions, function) &&
            function->getParent() == module_)
            scanGlobal(*function);
    for (const llvm::NamedMDNode& list : module_->named_metadata())
        if (list.getNumOperands() <= kMaxOperandsToScanOften)
            scanNamedMetadata(list);
}

void ModuleWatcher::retire(const llvm::Function& function) {
    retired_[&function] = ids_.park(function);
}

bool ModuleWatcher::isWatched(const llvm::GlobalValue& global) const {
    return focus_.holds(global) || (!hasBody(global) && globals_.count(&global) != 0);
}

void ModuleWatcher::survey(bool bodies) {
    scanUnnamedGlobals();
    scanTypeNames();
    scanHeader();

    if (bodies)
        scanAllGlobals();
    else
        scanNewGlobals();
    for (const llvm::NamedMDNode& list : module_->named_metadata())
        scanNamedMetadata(list);

    if (std::exchange(mayHaveLostParts_, false) || roster() != roster_ || !focus_.isOnEverything() ||
        exhaustive_)
        removeMissingParts();
    globalCount_ = globals_.size();
    roster_ = roster();
}

/// With thousands of small functions, most of the time would go into waiting for each one's memory.
void ModuleWatcher::scanAllGlobals() {
    constexpr std::size_t kLead = 2;
    std::vector<const llvm::GlobalValue*> all;
    for (const llvm::GlobalValue& global : module_->global_values())
        all.push_back(&global);
    const auto prefetch = [&](std::size_t index, auto stage) {
        if (const auto known = index < all.size() ? globals_.find(all[index]) : globals_.end();
            known != globals_.end())
            (known->second.fingerprint.*stage)();
    };
    for (std::size_t index = 0; index < all.size(); ++index) {
        prefetch(index + 2 * kLead, &GlobalFingerprint::prefetchLists);
        prefetch(index + kLead, &GlobalFingerprint::prefetchBody);
        if (isWatched(*all[index]))
            scanGlobal(*all[index]);
    }
}

void ModuleWatcher::scanNewGlobals() {
    llvm::SetVector<const llvm::GlobalValue*> wanted;
    for (const llvm::GlobalValue& global : module_->global_values()) {
        if (!isWatched(global) || globals_.count(&global) != 0)
            continue;
        wanted.insert(&global);
        if (!hasBody(global))
            continue;
        // A function that stands in for another, as after argument promotion, has had its callers rewritten.
        for (const llvm::User* user : global.users())
            if (const auto* call = llvm::dyn_cast<llvm::Instruction>(user);
                call != nullptr && call->getParent() != nullptr)
                wanted.insert(call->getFunction());
    }
    for (const llvm::GlobalValue* global : wanted)
        if (global != nullptr && global->getParent() == module_)
            scanGlobal(*global);
}

void ModuleWatcher::scanGlobal(const llvm::GlobalValue& global, bool force) {
    if (hasBody(global) && !focus_.holds(global))
        return;
    const auto known = globals_.find(&global);
    Seen& seen = known != globals_.end() ? known->second : globals_[&global];
    if (!seen.fingerprint.update(global) && !force && !exhaustive_)
        return;

    mayHaveLostParts_ = true;
    const auto* function = hasBody(global) ? llvm::cast<llvm::Function>(&global) : nullptr;
    if (const auto parked = retired_.find(function); parked != retired_.end()) {
        ids_.restore(*function, parked->second);
        retired_.erase(parked);
    }
    GlobalSnapshot snapshot = takeSnapshot(global, numbering_, exhaustive_ ? nullptr : &printer_);
    seen.nodes = {snapshot.nodes.begin(), snapshot.nodes.end()};
    for (llvm::Type* type : snapshot.types)
        noteType(type);

    const bool report = changes_.update(snapshot.change) || force;
    if (function != nullptr) {
        std::vector<std::uint32_t>& lineIds = lineIds_[snapshot.change.name];
        std::optional<protocol::Layout>& layout = snapshot.change.layout;
        if (report && !layout)
            layout = layoutOf(*function, snapshot.change.text, ids_);
        if (report)
            lineIds = layout->lineIds;
        else if (!layout || layout->lineIds != lineIds)
            inheritIds(*function, lineIds, ids_);
    }
    if (report)
        changes_.report(std::move(snapshot.change));
    if (hasBody(global))
        scanNeighbours(global, snapshot.globals.getArrayRef());
}

/// A pass that changes a function may raise the alignment of a variable that it uses, put attributes on a
/// declaration, or, as the inliner does, empty a callee that nothing calls any more.
void ModuleWatcher::scanNeighbours(const llvm::GlobalValue& function,
                                   llvm::ArrayRef<const llvm::GlobalValue*> used) {
    std::vector<llvm::WeakVH> bodies;
    for (const llvm::GlobalValue* global : used) {
        if (hasBody(*global))
            bodies.emplace_back(const_cast<llvm::GlobalValue*>(global));
        else if (global->getParent() == module_)
            scanGlobal(*global);
    }
    for (const llvm::Value* former : std::exchange(globals_[&function].usedBodies, std::move(bodies)))
        if (const auto* callee = llvm::cast_or_null<llvm::GlobalValue>(former);
            callee != nullptr && callee->use_empty() && callee->getParent() == module_)
            scanGlobal(*callee);
}

void ModuleWatcher::scanNamedMetadata(const llvm::NamedMDNode& list, bool force) {
    const Fingerprint now = fingerprint(list);
    if (std::exchange(namedMetadata_[list.getName()], now) == now && !force && !exhaustive_)
        return;

    mayHaveLostParts_ = true;
    protocol::Change change{
        .kind = PartKind::NamedMetadata, .name = list.getName().str(), .text = numbering_.print(list)};
    if (changes_.update(change) || force)
        changes_.report(std::move(change));
}

void ModuleWatcher::scanHeader() {
    std::string text = quotedLine("target datalayout = ", module_->getDataLayoutStr()) +
                       quotedLine("target triple = ", compat::tripleOf(*module_));
    llvm::SmallVector<llvm::StringRef> assembly;
    llvm::StringRef(module_->getModuleInlineAsm()).split(assembly, '\n');
    for (const llvm::StringRef line : assembly)
        text += quotedLine("module asm ", line);

    if (text.empty())
        changes_.removeMissing(PartKind::Header, [](const std::string&) { return false; });
    else
        changes_.reportIfDifferent({.kind = PartKind::Header, .text = std::move(text)});
}

/// A part whose text is the same has changed all the same if a node that it refers to was altered.
void ModuleWatcher::scanAlteredNodes() {
    const llvm::DenseSet<const llvm::MDNode*> altered = numbering_.findAltered();
    if (altered.empty())
        return;
    const auto isAltered = [&](const llvm::MDNode* node) { return altered.contains(node); };
    for (const llvm::GlobalValue& global : module_->global_values())
        if (isWatched(global) && llvm::any_of(globals_[&global].nodes, isAltered))
            scanGlobal(global, /*force=*/true);
    for (const llvm::NamedMDNode& list : module_->named_metadata())
        if (llvm::any_of(list.operands(), isAltered))
            scanNamedMetadata(list, /*force=*/true);
}

/// When unnamed globals come or go, the others get new numbers, and any text may be out of date.
void ModuleWatcher::scanUnnamedGlobals() {
    std::vector<const llvm::GlobalValue*> unnamed;
    for (const llvm::GlobalValue& global : module_->global_values())
        if (!global.hasName())
            unnamed.push_back(&global);
    if (unnamed == unnamed_)
        return;
    unnamed_ = std::move(unnamed);
    numbering_.restartSlots();
    printer_.forget();
    globals_.clear();
}

/// The same goes for when a struct is renamed.
void ModuleWatcher::scanTypeNames() {
    if (llvm::all_of(typeNames_,
                     [](const auto& entry) { return entry.getValue()->getName() == entry.getKey(); }))
        return;
    printer_.forget();
    globals_.clear();
    types_.clear();
    typeNames_.clear();
}

void ModuleWatcher::removeMissingParts() {
    llvm::StringMap<const llvm::GlobalValue*> unnamed;
    for (const llvm::GlobalValue* global : unnamed_)
        unnamed[nameOf(*global)] = global;
    for (const PartKind kind : {PartKind::Global, PartKind::Function}) {
        changes_.removeMissing(kind, [&](const std::string& name) {
            const llvm::GlobalValue* global = module_->getNamedValue(name);
            if (global == nullptr)
                global = unnamed.lookup(name);
            return global != nullptr && llvm::isa<llvm::Function>(global) == (kind == PartKind::Function) &&
                   isWatched(*global);
        });
    }
    changes_.removeMissing(PartKind::NamedMetadata, [this](const std::string& name) {
        const bool exists = module_->getNamedMetadata(name) != nullptr;
        if (!exists)
            namedMetadata_.erase(name);
        return exists;
    });
    changes_.removeMissing(PartKind::Type,
                           [this](const std::string& name) { return typeNames_.lookup(name) != nullptr; });
}

/// A named struct becomes a part when it is first used, and stays one. To learn that nothing uses it any more
/// would take a walk over the whole module.
void ModuleWatcher::noteType(llvm::Type* type) {
    if (!types_.insert(type).second)
        return;
    for (llvm::Type* inner : type->subtypes())
        noteType(inner);
    if (const auto* record = llvm::dyn_cast<llvm::StructType>(type); record != nullptr && record->hasName()) {
        protocol::Change change{.kind = PartKind::Type, .name = record->getName().str()};
        llvm::raw_string_ostream(change.text) << *record << '\n';
        typeNames_[change.name] = record;
        changes_.reportIfDifferent(std::move(change));
    }
}

} // namespace irscope::worker

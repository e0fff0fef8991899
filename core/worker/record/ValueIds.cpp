#include "core/worker/record/ValueIds.h"

namespace irscope::worker {
namespace {

constexpr std::size_t kLookAhead = 12;

std::vector<const llvm::Value*> valuesOf(const llvm::Function& function) {
    std::vector<const llvm::Value*> values;
    values.reserve(function.size() + function.getInstructionCount());
    for (const llvm::BasicBlock& block : function) {
        values.push_back(&block);
        for (const llvm::Instruction& instruction : block)
            values.push_back(&instruction);
    }
    return values;
}

} // namespace

void ValueIds::Handle::deleted() {
    const llvm::Function* owner = ids_.entries_[getValPtr()].owner;
    ids_.disturbed_.insert(owner);
    ids_.outdate(*getValPtr(), owner);
    ids_.erase(*getValPtr());
}

ValueIds::Entry& ValueIds::entryOf(const llvm::Value& value, const llvm::Function& owner) {
    Entry& entry = entries_[&value];
    if (entry.handle == nullptr) {
        entry.handle = idleHandles_.empty() ? &handles_.emplace_back(*this) : idleHandles_.pop_back_val();
        entry.handle->watch(&value);
    } else if (entry.owner != &owner) {
        outdate(value, entry.owner);
    }
    entry.owner = &owner;
    return entry;
}

void ValueIds::outdate(const llvm::Value& value, const llvm::Function* owner) {
    if (const auto walk = lastWalks_.find(owner); walk != lastWalks_.end())
        walk->second.outdated.insert(&value);
}

ValueIds::Walk::Walk(ValueIds& ids, const llvm::Function& function) : ids_(ids), function_(function) {
    LastWalk last = std::exchange(ids.lastWalks_[&function], {});
    last_ = std::move(last.list);
    if (!last.outdated.empty())
        std::erase_if(last_, [&](const auto& each) { return last.outdated.contains(each.first); });
    seen_.reserve(last_.size());
}

ValueIds::Walk::~Walk() {
    ids_.lastWalks_[&function_].list = std::move(seen_);
}

std::uint32_t ValueIds::Walk::idOf(const llvm::Value& value) {
    for (std::size_t at = expected_; at < std::min(expected_ + kLookAhead, last_.size()); ++at) {
        if (last_[at].first == &value) {
            expected_ = at + 1;
            return seen_.emplace_back(last_[at]).second;
        }
    }
    Entry& entry = ids_.entryOf(value, function_);
    if (entry.id == 0)
        entry.id = ids_.fresh();
    return seen_.emplace_back(&value, entry.id).second;
}

void ValueIds::inherit(const llvm::Value& value, const llvm::Function& owner, std::uint32_t id) {
    if (std::exchange(entryOf(value, owner).id, id) != id)
        outdate(value, &owner);
}

std::uint32_t ValueIds::erase(const llvm::Value& value) {
    const auto known = entries_.find(&value);
    if (known == entries_.end())
        return 0;
    const Entry entry = known->second;
    entries_.erase(known);
    entry.handle->watch(nullptr);
    idleHandles_.push_back(entry.handle);
    return entry.id;
}

ValueIds::List ValueIds::park(const llvm::Function& function) {
    lastWalks_.erase(&function);
    List parked;
    for (const llvm::Value* value : valuesOf(function))
        parked.emplace_back(value, erase(*value));
    parked.shrink_to_fit();
    return parked;
}

void ValueIds::restore(const llvm::Function& function, const List& parked) {
    const llvm::DenseMap<const llvm::Value*, std::uint32_t> idAt(parked.begin(), parked.end());
    for (const llvm::Value* value : valuesOf(function))
        if (const std::uint32_t id = idAt.lookup(value); id != 0)
            inherit(*value, function, id);
}

} // namespace irscope::worker

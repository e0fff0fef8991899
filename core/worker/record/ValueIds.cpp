#include "core/worker/record/ValueIds.h"

#include <llvm/ADT/DenseSet.h>

namespace irscope::worker {
namespace {

constexpr std::ptrdiff_t kReach = 200;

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
    if (!std::exchange(owner->isDisturbed, true))
        ids_.disturbed_.push_back(owner);
    owner->outdated.push_back(getValPtr());
    watch(nullptr);
    ids_.idleHandles_.push_back(this);
}

ValueIds::Owner& ValueIds::ownerFor(const llvm::Function& function) {
    return owners_.try_emplace(&function, Owner{.function = &function}).first->second;
}

ValueIds::Handle* ValueIds::findHandle(const llvm::Value& value) {
    if (!value.hasValueHandle())
        return nullptr;
    for (Handle* handle : unlisted_)
        if (handle->value() != nullptr)
            byAddress_[handle->value()] = handle;
    unlisted_.clear();
    Handle* handle = byAddress_.lookup(&value);
    return handle != nullptr && handle->value() == &value ? handle : nullptr;
}

ValueIds::Handle& ValueIds::handleOf(const llvm::Value& value, Owner& owner) {
    Handle* handle = findHandle(value);
    if (handle == nullptr) {
        handle = idleHandles_.empty() ? &handles_.emplace_back(*this) : idleHandles_.pop_back_val();
        handle->watch(&value);
        handle->id = 0;
        unlisted_.push_back(handle);
    } else if (handle->owner != &owner) {
        handle->owner->outdated.push_back(&value);
    }
    handle->owner = &owner;
    return *handle;
}

llvm::SmallVector<const llvm::Function*, 0> ValueIds::takeDisturbed() {
    llvm::SmallVector<const llvm::Function*, 0> functions;
    for (Owner* owner : disturbed_) {
        owner->isDisturbed = false;
        functions.push_back(owner->function);
    }
    disturbed_.clear();
    return functions;
}

ValueIds::Walk::Walk(ValueIds& ids, const llvm::Function& function)
    : ids_(ids), owner_(ids.ownerFor(function)), last_(std::exchange(owner_.lastWalk, {})) {
    if (!owner_.outdated.empty()) {
        const llvm::DenseSet<const llvm::Value*> outdated(owner_.outdated.begin(), owner_.outdated.end());
        std::erase_if(last_, [&](const auto& each) { return outdated.contains(each.first); });
        owner_.outdated = std::vector<const llvm::Value*>();
    }
    seen_.reserve(last_.size() + last_.size() / 8);
}

ValueIds::Walk::~Walk() {
    owner_.lastWalk = std::move(seen_);
}

std::uint32_t ValueIds::Walk::idOf(const llvm::Value& value) {
    // A value without a handle is new. Any other is most likely the next, or else has moved a little.
    if (value.hasValueHandle()) {
        const auto next = last_.begin() + expected_;
        const auto find = [&](auto begin, auto end) {
            const auto found = std::ranges::find(begin, end, &value, &List::value_type::first);
            return found != end ? found : last_.end();
        };
        auto found = find(next, next + std::min(kReach, last_.end() - next));
        if (found == last_.end())
            found = find(next - std::min(kReach, expected_), next);
        if (found != last_.end()) {
            expected_ = found - last_.begin() + 1;
            return seen_.emplace_back(*found).second;
        }
    }
    Handle& handle = ids_.handleOf(value, owner_);
    if (handle.id == 0)
        handle.id = ids_.fresh();
    return seen_.emplace_back(&value, handle.id).second;
}

void ValueIds::inherit(const llvm::Value& value, const llvm::Function& function, std::uint32_t id) {
    Owner& owner = ownerFor(function);
    if (std::exchange(handleOf(value, owner).id, id) != id)
        owner.outdated.push_back(&value);
}

ValueIds::List ValueIds::park(const llvm::Function& function) {
    ownerFor(function).lastWalk = List();
    List parked;
    for (const llvm::Value* value : valuesOf(function)) {
        if (Handle* handle = findHandle(*value)) {
            byAddress_.erase(value);
            parked.emplace_back(value, handle->id);
            handle->watch(nullptr);
            idleHandles_.push_back(handle);
        }
    }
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

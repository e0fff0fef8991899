#include "core/worker/record/ValueIds.h"

#include <llvm/IR/ValueHandle.h>

namespace irscope::worker {
namespace {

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

/// An address is no identity, since it is soon used again. An entry goes when its value is deleted.
class ValueIds::Entry final : public llvm::CallbackVH {
public:
    Entry(const llvm::Value& value, ValueIds& ids) : CallbackVH(&value), ids_(ids) {}

    const llvm::Value* value() const { return getValPtr(); }

    void deleted() override {
        ids_.disturbed_.insert(owner);
        ids_.erase(*value());
    }

    const llvm::Function* owner = nullptr;
    std::uint32_t id = 0;

private:
    ValueIds& ids_;
};

unsigned ValueIds::ByValue::getHashValue(const llvm::Value* value) {
    return llvm::DenseMapInfo<const llvm::Value*>::getHashValue(value);
}

unsigned ValueIds::ByValue::getHashValue(const Entry* entry) {
    return getHashValue(entry->value());
}

bool ValueIds::ByValue::isEqual(const llvm::Value* value, const Entry* entry) {
    return entry != getEmptyKey() && entry != getTombstoneKey() && entry->value() == value;
}

ValueIds::~ValueIds() {
    for (const Entry* entry : entries_)
        delete entry;
}

ValueIds::Entry& ValueIds::entryOf(const llvm::Value& value, const llvm::Function& owner) {
    const auto known = value.hasValueHandle() ? entries_.find_as(&value) : entries_.end();
    Entry& entry = known != entries_.end() ? **known : **entries_.insert(new Entry(value, *this)).first;
    entry.owner = &owner;
    return entry;
}

std::uint32_t ValueIds::of(const llvm::Value& value, const llvm::Function& owner) {
    Entry& entry = entryOf(value, owner);
    if (entry.id == 0)
        entry.id = fresh();
    return entry.id;
}

void ValueIds::inherit(const llvm::Value& value, const llvm::Function& owner, std::uint32_t id) {
    entryOf(value, owner).id = id;
}

std::uint32_t ValueIds::erase(const llvm::Value& value) {
    const auto known = entries_.find_as(&value);
    if (known == entries_.end())
        return 0;
    const std::unique_ptr<Entry> entry(*known);
    entries_.erase(known);
    return entry->id;
}

ValueIds::Parked ValueIds::park(const llvm::Function& function) {
    Parked parked{.values = valuesOf(function)};
    parked.ids.reserve(parked.values.size());
    for (const llvm::Value* value : parked.values)
        parked.ids.push_back(erase(*value));
    return parked;
}

void ValueIds::restore(const llvm::Function& function, const Parked& parked) {
    llvm::DenseMap<const llvm::Value*, std::uint32_t> idAt;
    for (const auto& [value, id] : llvm::zip(parked.values, parked.ids))
        idAt[value] = id;
    for (const llvm::Value* value : valuesOf(function))
        if (const std::uint32_t id = idAt.lookup(value); id != 0)
            inherit(*value, function, id);
}

} // namespace irscope::worker

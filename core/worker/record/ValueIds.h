// An id for each instruction and block that lasts as long as it does.
#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Function.h>

namespace irscope::worker {

class ValueIds {
public:
    /// The ids of a function's values by their addresses alone, in far less room.
    struct Parked {
        std::vector<const llvm::Value*> values;
        std::vector<std::uint32_t> ids;
    };

    ValueIds() = default;
    ValueIds(const ValueIds&) = delete;
    ValueIds& operator=(const ValueIds&) = delete;
    ~ValueIds();

    std::uint32_t of(const llvm::Value& value, const llvm::Function& owner);

    /// Lets a value carry on under the id of an identical one that it has replaced.
    void inherit(const llvm::Value& value, const llvm::Function& owner, std::uint32_t id);

    std::uint32_t fresh() { return ++last_; }

    /// In between, a value that takes the address of a deleted one gets its id too.
    Parked park(const llvm::Function& function);
    void restore(const llvm::Function& function, const Parked& parked);

    /// The functions that have lost a value since the last call. They may be deleted themselves.
    llvm::SmallVector<const llvm::Function*, 0> takeDisturbed() { return disturbed_.takeVector(); }

private:
    class Entry;

    /// Finds an entry by its value. A `ValueMap` has whole entries in its buckets, half of which are empty.
    struct ByValue : llvm::DenseMapInfo<Entry*> {
        static unsigned getHashValue(const llvm::Value* value);
        static unsigned getHashValue(const Entry* entry);
        static bool isEqual(const llvm::Value* value, const Entry* entry);
        static bool isEqual(const Entry* one, const Entry* other) { return one == other; }
    };

    Entry& entryOf(const llvm::Value& value, const llvm::Function& owner);
    /// Returns its id, or 0.
    std::uint32_t erase(const llvm::Value& value);

    llvm::DenseSet<Entry*, ByValue> entries_; ///< owns them
    llvm::SetVector<const llvm::Function*, llvm::SmallVector<const llvm::Function*, 0>> disturbed_;
    std::uint32_t last_ = 0;
};

} // namespace irscope::worker

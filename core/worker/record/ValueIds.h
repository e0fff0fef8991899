// An id for each instruction and block that lasts as long as it does.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/ValueMap.h>

namespace irscope::worker {

class ValueIds {
public:
    std::uint32_t of(const llvm::Value& value, const llvm::Function& owner) {
        // Only `find` gets by without making a value handle, which is slow.
        const auto known = entries_.find(&value);
        Entry& entry = known != entries_.end() ? known->second : entries_[&value];
        entry = {.id = entry.id != 0 ? entry.id : fresh(), .owner = &owner};
        return entry.id;
    }

    /// Lets a value carry on under the id of an identical one that it has replaced.
    void inherit(const llvm::Value& value, const llvm::Function& owner, std::uint32_t id) {
        entries_[&value] = {.id = id, .owner = &owner};
    }

    std::uint32_t fresh() { return ++last_; }

    /// The functions that have lost a value since the last call. They may be deleted themselves.
    llvm::SmallVector<const llvm::Function*, 0> takeDisturbed() { return disturbed_.takeVector(); }

private:
    struct Entry {
        std::uint32_t id = 0;
        const llvm::Function* owner = nullptr;
    };

    // An address is no identity, since it is soon used again. This map forgets a value when it is deleted.
    struct Config : llvm::ValueMapConfig<const llvm::Value*> {
        enum : bool { FollowRAUW = false };
        using ExtraData = ValueIds*;

        static void onDelete(ValueIds* ids, const llvm::Value* value) {
            ids->disturbed_.insert(ids->entries_.lookup(value).owner);
        }
    };

    llvm::ValueMap<const llvm::Value*, Entry, Config> entries_{this};
    llvm::SetVector<const llvm::Function*, llvm::SmallVector<const llvm::Function*, 0>> disturbed_;
    std::uint32_t last_ = 0;
};

} // namespace irscope::worker

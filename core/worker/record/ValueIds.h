// An id for each instruction and block that lasts as long as it does.
#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/ValueHandle.h>

#include <deque>

namespace irscope::worker {

class ValueIds {
public:
    /// Values of one function with their ids, in order.
    using List = std::vector<std::pair<const llvm::Value*, std::uint32_t>>;

    /// Gives the ids of a function's values, in their order. Most come as they did in the last walk, and take
    /// no look-up in the table of the whole module, which is seldom in the processor's cache.
    class Walk {
    public:
        Walk(ValueIds& ids, const llvm::Function& function);
        Walk(const Walk&) = delete;
        Walk& operator=(const Walk&) = delete;
        ~Walk();

        std::uint32_t idOf(const llvm::Value& value);

    private:
        ValueIds& ids_;
        const llvm::Function& function_;
        List last_;
        std::size_t expected_ = 0; ///< in `last_`
        List seen_;
    };

    ValueIds() = default;
    ValueIds(const ValueIds&) = delete;
    ValueIds& operator=(const ValueIds&) = delete;

    /// Lets a value carry on under the id of an identical one that it has replaced.
    void inherit(const llvm::Value& value, const llvm::Function& owner, std::uint32_t id);

    std::uint32_t fresh() { return ++last_; }

    /// The list takes far less room. In between, a value that takes the address of a deleted one gets its id
    /// too.
    List park(const llvm::Function& function);
    void restore(const llvm::Function& function, const List& parked);

    /// The functions that have lost a value since the last call. They may be deleted themselves.
    llvm::SmallVector<const llvm::Function*, 0> takeDisturbed() { return disturbed_.takeVector(); }

private:
    /// An address is no identity, since it is soon used again. An entry goes when its value is deleted.
    class Handle final : public llvm::CallbackVH {
    public:
        explicit Handle(ValueIds& ids) : ids_(ids) {}

        void watch(const llvm::Value* value) { setValPtr(const_cast<llvm::Value*>(value)); }
        void deleted() override;

    private:
        ValueIds& ids_;
    };

    struct Entry {
        Handle* handle = nullptr;
        const llvm::Function* owner = nullptr;
        std::uint32_t id = 0;
    };

    struct LastWalk {
        List list;
        llvm::DenseSet<const llvm::Value*> outdated; ///< they are deleted, or have another function or id
    };

    Entry& entryOf(const llvm::Value& value, const llvm::Function& owner);
    void outdate(const llvm::Value& value, const llvm::Function* owner);
    /// Returns its id, or 0.
    std::uint32_t erase(const llvm::Value& value);

    std::deque<Handle> handles_;
    llvm::SmallVector<Handle*, 0> idleHandles_;
    llvm::DenseMap<const llvm::Value*, Entry> entries_;
    llvm::DenseMap<const llvm::Function*, LastWalk> lastWalks_;
    llvm::SetVector<const llvm::Function*, llvm::SmallVector<const llvm::Function*, 0>> disturbed_;
    std::uint32_t last_ = 0;
};

} // namespace irscope::worker

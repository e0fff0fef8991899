// An id for each instruction and block that lasts as long as it does.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/ValueHandle.h>

#include <deque>
#include <unordered_map>

namespace irscope::worker {

class ValueIds {
    struct Owner;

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
        Owner& owner_;
        List last_;
        std::ptrdiff_t expected_ = 0; ///< in `last_`
        List seen_;
    };

    ValueIds() = default;
    ValueIds(const ValueIds&) = delete;
    ValueIds& operator=(const ValueIds&) = delete;

    /// Lets a value carry on under the id of an identical one that it has replaced.
    void inherit(const llvm::Value& value, const llvm::Function& function, std::uint32_t id);

    std::uint32_t fresh() { return ++last_; }

    /// The list takes far less room. In between, a value that takes the address of a deleted one gets its id
    /// too.
    List park(const llvm::Function& function);
    void restore(const llvm::Function& function, const List& parked);

    /// The functions that have lost a value since the last call. They may be deleted themselves.
    llvm::SmallVector<const llvm::Function*, 0> takeDisturbed();

private:
    /// What is known of one function.
    struct Owner {
        const llvm::Function* function = nullptr;
        List lastWalk;
        std::vector<const llvm::Value*>
            outdated; ///< since then they were deleted, or got another function or id
        bool isDisturbed = false;
    };

    /// An address is no identity, since it is soon used again. A handle lets go of its value when that is
    /// deleted, and is then free for any other.
    class Handle final : public llvm::CallbackVH {
    public:
        explicit Handle(ValueIds& ids) : ids_(ids) {}

        const llvm::Value* value() const { return getValPtr(); }
        void watch(const llvm::Value* value) { setValPtr(const_cast<llvm::Value*>(value)); }
        void deleted() override;

        Owner* owner = nullptr;
        std::uint32_t id = 0;

    private:
        ValueIds& ids_;
    };

    Owner& ownerFor(const llvm::Function& function);
    Handle* findHandle(const llvm::Value& value);
    Handle& handleOf(const llvm::Value& value, Owner& owner);

    std::deque<Handle> handles_;
    llvm::SmallVector<Handle*, 0> idleHandles_;
    llvm::DenseMap<const llvm::Value*, Handle*>
        byAddress_;                 ///< an entry counts only while its handle watches that address
    std::vector<Handle*> unlisted_; ///< still to be put there; in one loop, they wait for memory together
    std::unordered_map<const llvm::Function*, Owner> owners_;
    std::vector<Owner*> disturbed_;
    std::uint32_t last_ = 0;
};

} // namespace irscope::worker

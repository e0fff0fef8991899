// An id for each instruction and block that lasts as long as it does.
#pragma once

#include <llvm/IR/ValueMap.h>

namespace irscope::worker {

class ValueIds {
public:
    std::uint32_t of(const llvm::Value& value) {
        std::uint32_t& id = ids_[&value];
        if (id == 0)
            id = fresh();
        return id;
    }

    /// Lets a value carry on under the id of an identical one that it has replaced.
    void inherit(const llvm::Value& value, std::uint32_t id) { ids_[&value] = id; }

    std::uint32_t fresh() { return ++last_; }

private:
    // An address is no identity, since it is soon used again. This map forgets a value when it is deleted.
    struct Config : llvm::ValueMapConfig<const llvm::Value*> {
        enum : bool { FollowRAUW = false };
    };

    llvm::ValueMap<const llvm::Value*, std::uint32_t, Config> ids_;
    std::uint32_t last_ = 0;
};

} // namespace irscope::worker

// Matches a sequence of addresses with the one before it. Most follow in the same order, and take no look-up.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include <vector>

namespace irscope::worker {

class Succession {
public:
    static constexpr std::uint32_t kNew = ~std::uint32_t{0};

    void clear() {
        last_.clear();
        slots_.clear();
        positions_.clear();
    }

    /// For each address, its position in the last sequence, or `kNew`.
    const std::vector<std::uint32_t>& follow(const std::vector<const void*>& addresses) {
        earlier_.resize(addresses.size());
        next_.resize(addresses.size());
        for (std::uint32_t index = 0, expected = 0; index < addresses.size(); ++index) {
            const void* address = addresses[index];
            const bool follows = isAt(expected, address);
            const std::uint32_t slot = follows ? last_[expected].slot : slotOf(address);
            const std::uint32_t position = follows ? expected : positions_[slot];
            positions_[slot] = index;
            earlier_[index] = isAt(position, address) ? position : kNew;
            expected = earlier_[index] != kNew ? position + 1 : expected;
            next_[index] = {.address = address, .slot = slot};
        }
        last_.swap(next_);
        return earlier_;
    }

private:
    struct Element {
        const void* address = nullptr;
        std::uint32_t slot = 0;
    };

    bool isAt(std::uint32_t position, const void* address) const {
        return position < last_.size() && last_[position].address == address;
    }

    std::uint32_t slotOf(const void* address) {
        const auto [entry, isNew] = slots_.try_emplace(address, positions_.size());
        if (isNew)
            positions_.push_back(kNew);
        return entry->second;
    }

    std::vector<Element> last_;
    std::vector<Element> next_;
    llvm::DenseMap<const void*, std::uint32_t> slots_; ///< each address that there has been has one
    std::vector<std::uint32_t> positions_;             ///< by slot, where it was last
    std::vector<std::uint32_t> earlier_;
};

} // namespace irscope::worker

// Remembers what each part last looked like, and collects the parts that now look different.
#pragma once

#include "core/protocol/Events.h"

#include <map>
#include <utility>
#include <xxhash.h>

namespace irscope::worker {

class ChangeList {
public:
    /// Remembers the change's text as its part's. Returns whether that is news.
    bool update(const protocol::Change& change) {
        const std::uint64_t hash = XXH3_64bits(change.text.data(), change.text.size());
        return std::exchange(textHashes_[{change.kind, change.name}], hash) != hash;
    }

    /// A later report on a part within one step replaces the earlier one.
    void report(protocol::Change change) {
        Key key{change.kind, change.name};
        if (change.text.empty())
            textHashes_.erase(key);
        const auto [position, isNew] = positions_.try_emplace(std::move(key), changes_.size());
        if (isNew)
            changes_.push_back(std::move(change));
        else
            changes_[position->second] = std::move(change);
    }

    void reportIfDifferent(protocol::Change change) {
        if (update(change))
            report(std::move(change));
    }

    /// Reports as removed each part of this kind for whose name `exists` is false.
    void removeMissing(protocol::PartKind kind, auto exists) {
        auto part = textHashes_.lower_bound({kind, {}});
        while (part != textHashes_.end() && part->first.first == kind) {
            const std::string& name = (part++)->first.second;
            if (!exists(name))
                report({.kind = kind, .name = name});
        }
    }

    bool empty() const { return changes_.empty(); }

    std::vector<protocol::Change> take() {
        positions_.clear();
        return std::exchange(changes_, {});
    }

private:
    using Key = std::pair<protocol::PartKind, std::string>;

    std::map<Key, std::uint64_t> textHashes_;
    std::map<Key, std::size_t> positions_;
    std::vector<protocol::Change> changes_;
};

} // namespace irscope::worker

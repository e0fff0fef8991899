// Remembers what each part last looked like, and collects the parts that now look different.
#pragma once

#include "core/protocol/Events.h"

#include <map>
#include <utility>

namespace irscope::worker {

class ChangeList {
public:
    /// Whether the change's text is not the one last reported for its part.
    bool differs(const protocol::Change& change) const {
        const auto last = textHashes_.find({change.kind, change.name});
        return last == textHashes_.end() || last->second != hashOf(change);
    }

    /// A later report on a part within one step replaces the earlier one.
    void report(protocol::Change change) {
        Key key{change.kind, change.name};
        if (change.text.empty())
            textHashes_.erase(key);
        else
            textHashes_[key] = hashOf(change);
        const auto [position, isNew] = positions_.try_emplace(std::move(key), changes_.size());
        if (isNew)
            changes_.push_back(std::move(change));
        else
            changes_[position->second] = std::move(change);
    }

    void reportIfDifferent(protocol::Change change) {
        if (differs(change))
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

    static std::size_t hashOf(const protocol::Change& change) {
        return std::hash<std::string>()(change.text);
    }

    std::map<Key, std::size_t> textHashes_;
    std::map<Key, std::size_t> positions_;
    std::vector<protocol::Change> changes_;
};

} // namespace irscope::worker

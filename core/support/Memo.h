// Remembers the results that were asked for last. Threads may share it.
#pragma once

#include <QCache>

#include <mutex>

namespace irscope {

template <typename Key, typename Value>
class Memo {
public:
    explicit Memo(qsizetype capacity) : values_(capacity) {}

    std::optional<Value> find(const Key& key) {
        const std::scoped_lock lock(mutex_);
        const Value* value = values_.object(key);
        return value != nullptr ? std::optional(*value) : std::nullopt;
    }

    Value keep(const Key& key, Value value) {
        const std::scoped_lock lock(mutex_);
        values_.insert(key, new Value(value));
        return value;
    }

    /// Calls `make` if the key is not known.
    Value get(const Key& key, auto make) {
        std::optional<Value> known = find(key);
        return known ? *std::move(known) : keep(key, make());
    }

private:
    std::mutex mutex_;
    QCache<Key, Value> values_;
};

} // namespace irscope

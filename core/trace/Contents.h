// The `contents` table: texts compressed with zstd, stored once by hash.
//
// A function's text mostly repeats its previous version, so it is stored as a patch on that. Chains of such
// versions are kept short, to bound the cost of reading one.
#pragma once

#include "core/trace/Database.h"

#include <QCache>

#include <functional>
#include <mutex>
#include <span>

struct ZSTD_CCtx_s;

namespace irscope {

/// 0 stands for no content.
using ContentId = std::int64_t;

using SharedBytes = std::shared_ptr<const std::string>;

std::string hashOf(std::string_view bytes);

class ContentWriter {
public:
    /// Stands for the versions of one thing.
    using Chain = std::int64_t;

    explicit ContentWriter(Database& database);

    ContentId store(std::string_view bytes);
    ContentId storeVersion(std::string bytes, Chain chain);

private:
    struct Stored {
        ContentId id = 0;
        int depth = 0;
    };
    struct Version {
        Stored stored;
        std::string bytes;
    };

    Stored store(std::string_view bytes, const Version* base);

    Database& database_;
    std::shared_ptr<ZSTD_CCtx_s> compressor_;
    std::string buffer_;
    QHash<std::pair<quint64, quint64>, Stored> byHash_;
    QCache<Chain, Version> latest_; ///< a chain that drops out of it starts anew
};

/// Threads may share it, and unpack side by side.
class ContentReader {
public:
    /// The mutex guards the database. Its holder may call the reader too.
    ContentReader(Database& database, std::recursive_mutex& mutex);

    Result<std::string> load(ContentId id) { return *TRY(share(id)); }

    /// The same, without a copy.
    Result<SharedBytes> share(ContentId id);

    /// For the versions of one thing, oldest first. It is faster than to load each, and keeps none.
    Result<> readEach(std::span<const ContentId> ids, const std::function<void(const std::string&)>& use);

private:
    struct Row {
        ContentId id = 0;
        ContentId base = 0;
        std::string hash;
        std::string data;
    };

    /// It needs the mutex.
    Row rowOf(ContentId id);
    Result<SharedBytes> unpack(const Row& row, const std::string& base, bool checks) const;

    Database& database_;
    std::recursive_mutex& mutex_;
    QCache<ContentId, SharedBytes> cache_;
};

} // namespace irscope

// The `contents` table: texts compressed with zstd, stored once by hash.
//
// A function's text mostly repeats its previous version, so it is compressed against that. Chains of such
// versions are kept short, to bound the cost of reading one.
#pragma once

#include "core/trace/Database.h"

#include <QCache>

struct ZSTD_CCtx_s;
struct ZSTD_DCtx_s;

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

class ContentReader {
public:
    explicit ContentReader(Database& database);

    Result<std::string> load(ContentId id) { return *TRY(load(id, 0)); }

    /// The same, without a copy.
    Result<SharedBytes> share(ContentId id) { return load(id, 0); }

private:
    Result<SharedBytes> load(ContentId id, int depth);

    Database& database_;
    std::shared_ptr<ZSTD_DCtx_s> decompressor_;
    QCache<ContentId, SharedBytes> cache_;
};

} // namespace irscope

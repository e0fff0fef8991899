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
    /// The versions of one thing.
    struct Chain {
        ContentId last = 0;
        std::string bytes;
    };

    explicit ContentWriter(Database& database);

    ContentId store(std::string bytes, Chain& chain);
    ContentId store(std::string bytes);

private:
    Database& database_;
    std::shared_ptr<ZSTD_CCtx_s> compressor_;
    std::unordered_map<std::string, ContentId> byHash_;
    std::unordered_map<ContentId, int> depth_;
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

#include "core/trace/Contents.h"

#include <xxhash.h>
#include <zstd.h>

namespace irscope {
namespace {

constexpr int kCompressionLevel = 3;
constexpr int kMaxChainDepth = 24;
constexpr qsizetype kCacheBytes = 32 << 20;
constexpr qsizetype kBytesOfCacheEntry = 150;
constexpr unsigned long long kMaxContentBytes = 1ULL << 31;

} // namespace

std::string hashOf(std::string_view bytes) {
    XXH128_canonical_t hash;
    XXH128_canonicalFromHash(&hash, XXH3_128bits(bytes.data(), bytes.size()));
    return {reinterpret_cast<const char*>(hash.digest), sizeof hash.digest};
}

ContentWriter::ContentWriter(Database& database)
    : database_(database), compressor_(ZSTD_createCCtx(), ZSTD_freeCCtx) {
    ZSTD_CCtx_setParameter(compressor_.get(), ZSTD_c_compressionLevel, kCompressionLevel);
}

ContentId ContentWriter::store(std::string bytes) {
    Chain alone;
    return store(std::move(bytes), alone);
}

ContentId ContentWriter::store(std::string bytes, Chain& chain) {
    if (bytes.empty())
        return 0;
    const auto [known, isNew] = byHash_.try_emplace(hashOf(bytes));
    if (isNew) {
        const ContentId base = chain.last != 0 && depth_[chain.last] < kMaxChainDepth ? chain.last : 0;
        if (base != 0)
            ZSTD_CCtx_refPrefix(compressor_.get(), chain.bytes.data(), chain.bytes.size());
        std::string data(ZSTD_compressBound(bytes.size()), '\0');
        data.resize(ZSTD_compress2(compressor_.get(), data.data(), data.size(), bytes.data(), bytes.size()));
        database_.run("INSERT INTO contents(hash, base, data) VALUES (?, ?, ?)", Blob{known->first}, base,
                      Blob{data});
        known->second = database_.lastRowId();
        depth_[known->second] = base != 0 ? depth_[base] + 1 : 0;
    }
    chain = {.last = known->second, .bytes = std::move(bytes)};
    return chain.last;
}

ContentReader::ContentReader(Database& database)
    : database_(database), decompressor_(ZSTD_createDCtx(), ZSTD_freeDCtx), cache_(kCacheBytes) {}

Result<SharedBytes> ContentReader::load(ContentId id, int depth) {
    if (id == 0)
        return std::make_shared<const std::string>();
    if (const SharedBytes* cached = cache_.object(id))
        return *cached;

    std::string hash;
    std::string data;
    ContentId base = 0;
    if (Query row = database_.query("SELECT hash, base, data FROM contents WHERE id = ?", id); row.next()) {
        hash = row.bytes(0);
        base = row.integer(1);
        data = row.bytes(2);
    }
    TRY(database_.status());
    const unsigned long long size = ZSTD_getFrameContentSize(data.data(), data.size());
    if (size > kMaxContentBytes || depth > kMaxChainDepth)
        return damagedTrace(database_.path());

    const SharedBytes prefix = TRY(load(base, depth + 1));
    ZSTD_DCtx_reset(decompressor_.get(), ZSTD_reset_session_and_parameters);
    ZSTD_DCtx_refPrefix(decompressor_.get(), prefix->data(), prefix->size());
    const auto bytes = std::make_shared<std::string>(size, '\0');
    ZSTD_decompressDCtx(decompressor_.get(), bytes->data(), bytes->size(), data.data(), data.size());
    if (hashOf(*bytes) != hash)
        return damagedTrace(database_.path());
    cache_.insert(id, new SharedBytes(bytes), static_cast<qsizetype>(size) + kBytesOfCacheEntry);
    return bytes;
}

} // namespace irscope

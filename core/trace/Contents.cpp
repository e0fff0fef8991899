#include "core/trace/Contents.h"

#include <cstring>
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
    : database_(database), compressor_(ZSTD_createCCtx(), ZSTD_freeCCtx), latest_(kCacheBytes) {
    ZSTD_CCtx_setParameter(compressor_.get(), ZSTD_c_compressionLevel, kCompressionLevel);
}

ContentId ContentWriter::store(std::string_view bytes) {
    return store(bytes, nullptr).id;
}

ContentId ContentWriter::storeVersion(std::string bytes, Chain chain) {
    const Stored stored = store(bytes, latest_.object(chain));
    const auto size = static_cast<qsizetype>(bytes.size()) + kBytesOfCacheEntry;
    if (stored.id != 0)
        latest_.insert(chain, new Version{.stored = stored, .bytes = std::move(bytes)},
                       std::min(size, kCacheBytes));
    return stored.id;
}

ContentWriter::Stored ContentWriter::store(std::string_view bytes, const Version* base) {
    if (bytes.empty())
        return {};
    const std::string hash = hashOf(bytes);
    std::pair<quint64, quint64> key;
    std::memcpy(&key.first, hash.data(), sizeof key.first);
    std::memcpy(&key.second, hash.data() + sizeof key.first, sizeof key.second);
    Stored& stored = byHash_[key];
    if (stored.id != 0)
        return stored;

    if (base != nullptr && base->stored.depth >= kMaxChainDepth)
        base = nullptr;
    if (base != nullptr)
        ZSTD_CCtx_refPrefix(compressor_.get(), base->bytes.data(), base->bytes.size());
    buffer_.resize(std::max(buffer_.size(), ZSTD_compressBound(bytes.size())));
    const std::size_t size =
        ZSTD_compress2(compressor_.get(), buffer_.data(), buffer_.size(), bytes.data(), bytes.size());
    database_.run("INSERT INTO contents(hash, base, data) VALUES (?, ?, ?)", Blob{hash},
                  base != nullptr ? base->stored.id : 0, Blob{std::string_view(buffer_).substr(0, size)});
    stored = {.id = database_.lastRowId(), .depth = base != nullptr ? base->stored.depth + 1 : 0};
    return stored;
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
    auto bytes = std::make_shared<std::string>(size, '\0');
    ZSTD_decompressDCtx(decompressor_.get(), bytes->data(), bytes->size(), data.data(), data.size());
    if (hashOf(*bytes) != hash)
        return damagedTrace(database_.path());
    cache_.insert(id, new SharedBytes(bytes), static_cast<qsizetype>(size) + kBytesOfCacheEntry);
    return bytes;
}

} // namespace irscope

#include "core/trace/Contents.h"

#include "core/protocol/Wire.h"
#include "core/trace/Patch.h"

#include <cstring>
#include <xxhash.h>
#include <zstd.h>

namespace irscope {
namespace {

/// IR repeats short strings all over, so that longer matches are the better ones. With this length, zstd's
/// fastest strategy needs a tenth more room than lazy matching, and a third of the time.
constexpr int kShortestMatch = 7;
constexpr int kMaxChainDepth = 64;
constexpr qsizetype kCacheBytes = 32 << 20;
constexpr qsizetype kBytesOfCacheEntry = 150;
constexpr unsigned long long kMaxContentBytes = 1ULL << 31;
/// Below this size, the prefix alone is as fast as a patch, and smaller.
constexpr std::size_t kLeastBytesForPatch = 4 << 10;

/// While it lives, SQLite keeps its lock on the file, which costs more to take than a row does to read.
class OneRead {
public:
    explicit OneRead(Database& database) : query_(database.query("SELECT id FROM contents")) {
        query_.next();
    }

private:
    Query query_;
};

void appendFrame(ZSTD_CCtx& compressor, std::string_view bytes, std::string_view prefix, std::string& data) {
    ZSTD_CCtx_refPrefix(&compressor, prefix.data(), prefix.size());
    const std::size_t start = data.size();
    data.resize(start + ZSTD_compressBound(bytes.size()));
    data.resize(start +
                ZSTD_compress2(&compressor, &data[start], data.size() - start, bytes.data(), bytes.size()));
}

std::optional<std::string> readFrame(ZSTD_DCtx& decompressor, std::string_view frame,
                                     std::string_view prefix) {
    const unsigned long long size = ZSTD_getFrameContentSize(frame.data(), frame.size());
    if (size > kMaxContentBytes)
        return std::nullopt;
    ZSTD_DCtx_reset(&decompressor, ZSTD_reset_session_and_parameters);
    ZSTD_DCtx_refPrefix(&decompressor, prefix.data(), prefix.size());
    std::string bytes(size, '\0');
    ZSTD_decompressDCtx(&decompressor, bytes.data(), bytes.size(), frame.data(), frame.size());
    return bytes;
}

/// One frame, or for a patch two: its hunks, and what they add with what they remove as the prefix.
void writeFrames(ZSTD_CCtx& compressor, std::string_view bytes, std::string_view base, std::string& data) {
    data.clear();
    const Patch patch =
        base.size() >= kLeastBytesForPatch && base.ends_with('\n') ? patchBetween(base, bytes) : Patch();
    if (patch.hunks.empty() || 2 * patch.added.size() > bytes.size()) {
        appendFrame(compressor, bytes, base, data);
        return;
    }
    appendFrame(compressor, protocol::encode(patch.hunks), {}, data);
    appendFrame(compressor, patch.added, removedBy(patch.hunks, base).value_or(""), data);
}

std::optional<std::string> readFrames(ZSTD_DCtx& decompressor, std::string_view data, std::string_view base) {
    const std::size_t first = ZSTD_findFrameCompressedSize(data.data(), data.size());
    if (first >= data.size())
        return readFrame(decompressor, data, base);
    auto hunks = protocol::decode<std::vector<Patch::Hunk>>(
        readFrame(decompressor, data.substr(0, first), {}).value_or(""));
    const std::optional<std::string> removed = hunks ? removedBy(*hunks, base) : std::nullopt;
    std::optional<std::string> added =
        removed ? readFrame(decompressor, data.substr(first), *removed) : std::nullopt;
    return hunks && added ? patched(base, {.hunks = *std::move(hunks), .added = *std::move(added)})
                          : std::nullopt;
}

} // namespace

std::string hashOf(std::string_view bytes) {
    XXH128_canonical_t hash;
    XXH128_canonicalFromHash(&hash, XXH3_128bits(bytes.data(), bytes.size()));
    return {reinterpret_cast<const char*>(hash.digest), sizeof hash.digest};
}

ContentWriter::ContentWriter(Database& database)
    : database_(database), compressor_(ZSTD_createCCtx(), ZSTD_freeCCtx), latest_(kCacheBytes) {
    ZSTD_CCtx_setParameter(compressor_.get(), ZSTD_c_strategy, ZSTD_fast);
    ZSTD_CCtx_setParameter(compressor_.get(), ZSTD_c_minMatch, kShortestMatch);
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
    writeFrames(*compressor_, bytes, base != nullptr ? std::string_view(base->bytes) : "", buffer_);
    database_.run("INSERT INTO contents(hash, base, data) VALUES (?, ?, ?)", Blob{hash},
                  base != nullptr ? base->stored.id : 0, Blob{buffer_});
    stored = {.id = database_.lastRowId(), .depth = base != nullptr ? base->stored.depth + 1 : 0};
    return stored;
}

ContentReader::ContentReader(Database& database, std::recursive_mutex& mutex)
    : database_(database), mutex_(mutex), cache_(kCacheBytes) {}

ContentReader::Row ContentReader::rowOf(ContentId id) {
    Query row = database_.query("SELECT base, hash, data FROM contents WHERE id = ?", id);
    return row.next() ? Row{.id = id,
                            .base = row.integer(0),
                            .hash = std::string(row.bytes(1)),
                            .data = std::string(row.bytes(2))}
                      : Row{.id = id};
}

Result<SharedBytes> ContentReader::unpack(const Row& row, const std::string& base, bool checks) const {
    thread_local const std::shared_ptr<ZSTD_DCtx> decompressor(ZSTD_createDCtx(), ZSTD_freeDCtx);
    std::optional<std::string> bytes = readFrames(*decompressor, row.data, base);
    if (!bytes || (checks && hashOf(*bytes) != row.hash))
        return damagedTrace(database_.path());
    return std::make_shared<const std::string>(*std::move(bytes));
}

Result<SharedBytes> ContentReader::share(ContentId id) {
    std::vector<Row> chain;
    std::unique_lock lock(mutex_);
    for (std::optional<OneRead> reading; id != 0 && !cache_.contains(id); id = chain.back().base) {
        if (std::ssize(chain) > kMaxChainDepth)
            return damagedTrace(database_.path());
        if (!reading)
            reading.emplace(database_);
        chain.push_back(rowOf(id));
    }
    TRY(database_.status());
    SharedBytes bytes = id != 0 ? *cache_.object(id) : std::make_shared<const std::string>();
    lock.unlock();

    for (; !chain.empty(); chain.pop_back()) {
        // A reader often wants the version before too. Damage further up shows in the hashes of these two.
        const bool isWanted = chain.size() <= 2;
        bytes = TRY(unpack(chain.back(), *bytes, isWanted));
        if (const std::scoped_lock keeping(mutex_); isWanted)
            cache_.insert(chain.back().id, new SharedBytes(bytes),
                          static_cast<qsizetype>(bytes->capacity()) + kBytesOfCacheEntry);
    }
    return bytes;
}

Result<> ContentReader::readEach(std::span<const ContentId> ids,
                                 const std::function<void(const std::string&)>& use) {
    std::vector<Row> rows;
    {
        const std::scoped_lock lock(mutex_);
        const OneRead reading(database_);
        for (const ContentId id : ids)
            rows.push_back(rowOf(id));
        TRY(database_.status());
    }
    ContentId last = 0;
    SharedBytes bytes = std::make_shared<const std::string>();
    for (const Row& row : rows) {
        if (row.id != last) {
            const SharedBytes base = row.base == last ? bytes : TRY(share(row.base));
            bytes = row.id != 0 ? TRY(unpack(row, *base, /*checks=*/true)) : base;
        }
        last = row.id;
        use(*bytes);
    }
    return {};
}

} // namespace irscope

#include "core/job/Containers.h"

#include "core/job/Archive.h"
#include "core/support/Text.h"

#include <QtEndian>

#include <algorithm>
#include <zstd.h>

namespace irscope {
namespace {

constexpr std::string_view kBundle = "__CLANG_OFFLOAD_BUNDLE__";
constexpr std::string_view kTextStart = "__CLANG_OFFLOAD_BUNDLE____START__ ";
constexpr std::string_view kTextEnd = "__CLANG_OFFLOAD_BUNDLE____END__";
constexpr std::string_view kCompressedBundle = "CCOB";
constexpr std::string_view kOffloadBinary = "\x10\xff\x10\xad";
constexpr std::string_view kElf = "\x7f"
                                  "ELF";
constexpr std::string_view kFatBinary = "!<arch>\n";
constexpr int kMaxDepth = 4;
constexpr std::uint64_t kSmallestSectionHeader = 40;
constexpr std::uint64_t kMaxEntries = 1 << 16;
constexpr std::uint64_t kMaxUnpackedBytes = 1 << 30;

/// Reads little-endian numbers. Beyond the end there are only zeros and empty slices.
struct Bytes {
    std::string_view all;

    std::string_view slice(std::uint64_t at, std::uint64_t size = UINT64_MAX) const {
        return at <= all.size() ? all.substr(at, size) : "";
    }
    template <typename Number = std::uint64_t>
    std::uint64_t number(std::uint64_t at) const {
        const std::string_view field = slice(at, sizeof(Number));
        return field.size() == sizeof(Number) ? qFromLittleEndian<Number>(field.data()) : 0;
    }
    std::string_view string(std::uint64_t at) const { return slice(at, slice(at).find('\0')); }
};

bool isTextBundle(std::string_view bytes) {
    const std::size_t mark = bytes.substr(0, 64).find(kTextStart);
    return mark != std::string_view::npos;
}

bool isProgram(std::string_view bytes) {
    return bytes.starts_with("BC\xc0\xde") || bytes.starts_with("\xde\xc0\x17\x0b") ||
           bytes.starts_with("\x03\x02\x23\x07") || bytes.starts_with("\x07\x23\x02\x03") ||
           contains(bytes.substr(0, 4096), "\ntarget triple = ");
}

class Finder {
public:
    void search(std::string_view bytes, const QString& name) {
        if (++visits_ > kMaxEntries || name.startsWith("host-") || depth_ > kMaxDepth)
            return;
        ++depth_;
        if (bytes.starts_with(kBundle))
            searchBundle({bytes});
        else if (isTextBundle(bytes))
            searchTextBundle(bytes);
        else if (bytes.starts_with(kCompressedBundle))
            search(unpacked({bytes}), name);
        else if (bytes.starts_with(kOffloadBinary))
            searchOffloadBinaries({bytes});
        else if (bytes.starts_with(kElf))
            searchElf({bytes}, name);
        else if (bytes.starts_with(kFatBinary))
            std::ignore = visitArchive(bytes, [&](const QString& member, const auto& read) {
                return read().map([&](const std::string& content) { search(content, member); });
            });
        else if (isProgram(bytes) && std::ranges::find(found, bytes, &EmbeddedProgram::bytes) == found.end())
            found.push_back({.name = name, .bytes = std::string(bytes)});
        --depth_;
    }

    std::vector<EmbeddedProgram> found;

private:
    void searchBundle(Bytes bundle) {
        std::uint64_t at = kBundle.size() + 8;
        for (auto left = std::min(bundle.number(kBundle.size()), kMaxEntries);
             left > 0 && at < bundle.all.size() && visits_ < kMaxEntries; --left) {
            const std::string_view name = bundle.slice(at + 24, bundle.number(at + 16));
            search(bundle.slice(bundle.number(at), bundle.number(at + 8)), toQString(name.substr(0, 256)));
            at += 24 + name.size();
        }
    }

    void searchTextBundle(std::string_view text) {
        while (!(text = textAfter(text, kTextStart)).empty()) {
            const std::string_view body =
                textAfter(text, "\n").substr(0, textAfter(text, "\n").find(kTextEnd));
            search(body.substr(0, body.rfind('\n') + 1), toQString(trimmed(text.substr(0, text.find('\n')))));
        }
    }

    /// The header has grown with each version; the size when unpacked always comes before a hash at its end.
    static std::string unpacked(Bytes bundle) {
        const std::uint64_t version = bundle.number<quint16>(4);
        const std::uint64_t size =
            version >= 3 ? bundle.number(16) : bundle.number<quint32>(version == 2 ? 12 : 8);
        const std::string_view packed = bundle.slice(version >= 3 ? 32 : version == 2 ? 24 : 20);
        if (size > kMaxUnpackedBytes)
            return {};
        if (bundle.number<quint16>(6) == 0) {
            QByteArray withSize(4, '\0');
            qToBigEndian(static_cast<quint32>(size), withSize.data());
            return qUncompress(withSize.append(QByteArrayView(packed))).toStdString();
        }
        const std::size_t frame = ZSTD_findFrameCompressedSize(packed.data(), packed.size());
        if (ZSTD_isError(frame) != 0)
            return {};
        std::string bytes(size, '\0');
        return ZSTD_decompress(bytes.data(), size, packed.data(), frame) == size ? bytes : std::string();
    }

    /// One follows another, each at a multiple of eight.
    void searchOffloadBinaries(Bytes binary) {
        while (binary.all.starts_with(kOffloadBinary) && binary.number(8) > 0 &&
               binary.number(8) <= binary.all.size()) {
            const std::uint64_t entry = binary.number(16);
            QString triple;
            QString device;
            for (std::uint64_t index = 0; index < std::min<std::uint64_t>(binary.number(entry + 16), 64);
                 ++index) {
                const std::uint64_t pair = binary.number(entry + 8) + 16 * index;
                if (const std::string_view key = binary.string(binary.number(pair));
                    key == "triple" || key == "arch")
                    (key == "arch" ? device : triple) = toQString(binary.string(binary.number(pair + 8)));
            }
            search(binary.slice(binary.number(entry + 24), binary.number(entry + 32)),
                   device.isEmpty() ? triple : triple + u'-' + device);
            binary = {binary.slice((binary.number(8) + 7) / 8 * 8)};
        }
    }

    void searchElf(Bytes elf, const QString& name) {
        const bool isWide = elf.number<quint8>(4) == 2;
        const auto address = [&](std::uint64_t wide, std::uint64_t narrow) {
            return isWide ? elf.number(wide) : elf.number<quint32>(narrow);
        };
        const auto headerOf = [&](std::uint64_t section) {
            return address(40, 32) + section * elf.number<quint16>(isWide ? 58 : 46);
        };
        const auto contentOf = [&](std::uint64_t header) {
            return elf.slice(address(header + 24, header + 16), address(header + 32, header + 20));
        };
        const Bytes names{contentOf(headerOf(elf.number<quint16>(isWide ? 62 : 50)))};
        const std::uint64_t count =
            std::min(elf.number<quint16>(isWide ? 60 : 48), elf.all.size() / kSmallestSectionHeader);
        for (std::uint64_t section = 1; section < count && visits_ < kMaxEntries; ++section) {
            const QString own =
                toQString(names.string(elf.number<quint32>(headerOf(section))).substr(0, 256));
            search(contentOf(headerOf(section)), own.startsWith(toQString(kBundle))
                                                     ? own.sliced(kBundle.size())
                                                 : name.isEmpty() ? own
                                                                  : name);
        }
    }

    int depth_ = 0;
    std::uint64_t visits_ = 0;
};

} // namespace

bool isContainer(std::string_view bytes) {
    return isTextBundle(bytes) ||
           std::ranges::any_of(std::array{kBundle, kCompressedBundle, kOffloadBinary, kElf, kFatBinary},
                               [&](std::string_view magic) { return bytes.starts_with(magic); });
}

std::vector<EmbeddedProgram> programsIn(std::string_view bytes) {
    Finder finder;
    finder.search(bytes, {});
    return std::move(finder.found);
}

} // namespace irscope

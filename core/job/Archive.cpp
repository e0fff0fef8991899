#include "core/job/Archive.h"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <array>
#include <memory>

namespace irscope {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kMaxEntryBytes = std::size_t{2} << 30;
constexpr std::size_t kTarMagicAt = 257;

tl::unexpected<Error> damaged(archive* reader) {
    const char* reason = archive_error_string(reader);
    return fail(QString("the archive is damaged: ") + (reason != nullptr ? reason : "it ends early"),
                "Fetch it again, or unpack it by hand.");
}

Result<std::string> readEntry(archive* reader) {
    std::string bytes;
    std::array<char, 1 << 16> buffer{};
    for (la_ssize_t count = 0; (count = archive_read_data(reader, buffer.data(), buffer.size())) != 0;) {
        if (count < 0)
            return damaged(reader);
        if (bytes.append(buffer.data(), count).size() > kMaxEntryBytes)
            return fail("a file in the archive is larger than 2 GB",
                        "Unpack it by hand, and open a part of it.");
    }
    return bytes;
}

} // namespace

bool looksLikeArchive(std::string_view start) {
    constexpr std::array kMagics{"\x1f\x8b"sv,   "BZh"sv,        "\xfd\x37zXZ"sv, "\x28\xb5\x2f\xfd"sv,
                                 "PK\x03\x04"sv, "7z\xbc\xaf"sv, "!<arch>\n"sv};
    return std::ranges::any_of(kMagics, [&](std::string_view magic) { return start.starts_with(magic); }) ||
           (start.size() > kTarMagicAt && start.substr(kTarMagicAt).starts_with("ustar"));
}

Result<> visitArchive(std::string_view bytes, const ArchiveVisitor& visit) {
    const std::unique_ptr<archive, decltype(&archive_read_free)> reader(archive_read_new(),
                                                                        archive_read_free);
    for (const auto support :
         {archive_read_support_filter_gzip, archive_read_support_filter_bzip2, archive_read_support_filter_xz,
          archive_read_support_filter_zstd, archive_read_support_format_tar, archive_read_support_format_zip,
          archive_read_support_format_7zip, archive_read_support_format_ar, archive_read_support_format_raw})
        support(reader.get());
    if (archive_read_open_memory(reader.get(), bytes.data(), bytes.size()) != ARCHIVE_OK)
        return damaged(reader.get());

    archive_entry* entry = nullptr;
    for (int status = 0; (status = archive_read_next_header(reader.get(), &entry)) != ARCHIVE_EOF;) {
        if (status < ARCHIVE_WARN)
            return damaged(reader.get());
        const char* unicode = archive_entry_pathname_utf8(entry);
        const QString path = QString::fromUtf8(unicode != nullptr ? unicode : archive_entry_pathname(entry));
        const QString name = QString(path).replace(u'\\', u'/').section(u'/', -1);
        // ocloc gives the members of its fat binaries no type. macOS adds a "._" file for each real one.
        const bool isFile = archive_entry_filetype(entry) == AE_IFREG || archive_entry_filetype(entry) == 0;
        if (isFile && !name.isEmpty() && !name.startsWith(u'.'))
            TRY(visit(name, [&] { return readEntry(reader.get()); }));
    }
    return {};
}

} // namespace irscope

#include "core/worker/containers/Unbundler.h"

#include "core/protocol/Containers.h"

#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Object/Archive.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/Endian.h>
#if LLVM_VERSION_MAJOR >= 22
#include <llvm/Object/OffloadBundle.h>
#endif

namespace irscope::worker {
namespace {

using llvm::StringRef;

constexpr int kMaxDepth = 4;
constexpr int kMaxEntries = 1 << 16;

bool isProgram(StringRef bytes) {
    return llvm::identify_magic(bytes) == llvm::file_magic::bitcode ||
           bytes.starts_with("\x03\x02\x23\x07") || bytes.starts_with("\x07\x23\x02\x03") ||
           (!bytes.take_front(4096).contains('\0') &&
            (bytes.starts_with("target triple = ") || bytes.take_front(4096).contains("\ntarget triple = ")));
}

/// What could not be read is empty.
template <typename T>
T orEmpty(llvm::Expected<T> read) {
    if (read)
        return std::move(*read);
    llvm::consumeError(read.takeError());
    return {};
}

/// An offload binary is a header, entries, their properties and their images, which refer to each other by
/// offsets. What lies outside it reads as zero.
struct OffloadFields {
    StringRef bytes;

    std::uint64_t number(std::uint64_t at) const {
        return bytes.substr(at).size() >= 8 ? llvm::support::endian::read64le(bytes.data() + at) : 0;
    }
    std::uint64_t version() const { return number(0) >> 32; }
    StringRef text(std::uint64_t at) const { return bytes.substr(number(at), 256).split('\0').first; }

    /// A property is a key and a value, and from version 2 on the value's size.
    StringRef property(std::uint64_t entry, StringRef key) const {
        constexpr std::uint64_t kMaxProperties = 64;
        for (std::uint64_t index = 0; index < std::min(number(entry + 16), kMaxProperties); ++index)
            if (const std::uint64_t at = number(entry + 8) + index * (version() == 1 ? 16 : 24);
                text(at) == key)
                return text(at + 8);
        return {};
    }
};

class Finder {
public:
    void search(StringRef bytes, StringRef name) {
        if (++visits_ > kMaxEntries || name.starts_with("host-") || depth_ > kMaxDepth)
            return;
        const protocol::Container kind = protocol::containerOf(bytes);
        if (kind == protocol::Container::None) {
            if (isProgram(bytes))
                addOnce(found, bytes, name);
            return;
        }
        if (protocol::isCodeObject(bytes))
            addOnce(codeObjects, bytes, name);
        ++depth_;
        searchContainer(kind, *llvm::MemoryBuffer::getMemBufferCopy(bytes),
                        name); // the readers want it aligned
        --depth_;
    }

    std::vector<protocol::File> found;
    std::vector<protocol::File> codeObjects;

private:
    static void addOnce(std::vector<protocol::File>& files, StringRef bytes, StringRef name) {
        if (llvm::none_of(files, [&](const auto& each) { return each.bytes == bytes; }))
            files.push_back({.name = name.take_front(256).str(), .bytes = bytes.str()});
    }

    void searchContainer(protocol::Container kind, const llvm::MemoryBuffer& buffer, StringRef name) {
        switch (kind) {
        case protocol::Container::TextBundle: searchTextBundle(buffer.getBuffer()); break;
        case protocol::Container::OffloadBinary: searchOffloadBinaries(buffer.getBuffer()); break;
        case protocol::Container::Elf: searchElf(buffer, name); break;
        case protocol::Container::Archive: searchArchive(buffer); break;
#if LLVM_VERSION_MAJOR >= 22
        case protocol::Container::Bundle:
            if (const auto bundle = orEmpty(llvm::object::OffloadBundleFatBin::create(buffer, 0, "")))
                for (const llvm::object::OffloadBundleEntry& entry : bundle->getEntries())
                    search(buffer.getBuffer().substr(entry.Offset, entry.Size), entry.ID);
            break;
        case protocol::Container::CompressedBundle:
            if (const auto plain = orEmpty(llvm::object::CompressedOffloadBundle::decompress(buffer)))
                search(plain->getBuffer(), name);
            break;
#endif
        default: break;
        }
    }

    void searchTextBundle(StringRef text) {
        while (visits_ < kMaxEntries && !(text = text.split(protocol::kTextBundleStart).second).empty()) {
            const auto [name, rest] = text.split('\n');
            const StringRef body = rest.split("__CLANG_OFFLOAD_BUNDLE____END__").first;
            search(body.take_front(body.rfind('\n') + 1), name.trim());
            text = rest.drop_front(body.size());
        }
    }

    /// LLVM's own reader, before version 23, takes the first entry of a binary for its only one.
    void searchOffloadBinaries(StringRef bytes) {
        constexpr std::uint64_t kEntryBytes = 40;
        while (protocol::containerOf(bytes) == protocol::Container::OffloadBinary &&
               ++visits_ < kMaxEntries) {
            const OffloadFields binary{
                bytes.take_front(std::max<std::uint64_t>(OffloadFields{bytes}.number(8), 4))};
            const std::uint64_t entries = binary.version() == 1 ? 1 : binary.number(24);
            for (std::uint64_t index = 0; index < entries && ++visits_ < kMaxEntries; ++index) {
                const std::uint64_t entry = binary.number(16) + index * kEntryBytes;
                const StringRef device = binary.property(entry, "arch");
                if (const std::uint64_t size = binary.number(entry + 32);
                    binary.bytes.substr(binary.number(entry + 24)).size() >= size)
                    search(binary.bytes.substr(binary.number(entry + 24), size),
                           (binary.property(entry, "triple") + (device.empty() ? "" : "-") + device).str());
            }
            bytes = bytes.substr(binary.bytes.size()).ltrim('\0');
        }
    }

    void searchElf(const llvm::MemoryBuffer& buffer, StringRef name) {
        const auto elf = orEmpty(llvm::object::ObjectFile::createELFObjectFile(buffer));
        if (!elf)
            return;
        for (const llvm::object::SectionRef& section : elf->sections()) {
            StringRef own = orEmpty(section.getName());
            search(orEmpty(section.getContents()),
                   own.consume_front(protocol::kBundleMagic) || name.empty() ? own : name);
        }
    }

    void searchArchive(const llvm::MemoryBuffer& buffer) {
        const auto archive = orEmpty(llvm::object::Archive::create(buffer));
        if (!archive)
            return;
        llvm::Error error = llvm::Error::success();
        for (const llvm::object::Archive::Child& member : archive->children(error))
            search(orEmpty(member.getBuffer()), orEmpty(member.getName()));
        llvm::consumeError(std::move(error));
    }

    int depth_ = 0;
    int visits_ = 0;
};

} // namespace

std::vector<protocol::File> programsIn(std::string_view container) {
    Finder finder;
    finder.search(container, {});
    return std::move(finder.found.empty() ? finder.codeObjects : finder.found);
}

} // namespace irscope::worker

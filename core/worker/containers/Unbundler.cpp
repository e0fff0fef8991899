#include "core/worker/containers/Unbundler.h"

#include "core/protocol/Containers.h"

#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Object/Archive.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Object/OffloadBinary.h>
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
           bytes.take_front(4096).contains("\ntarget triple = ");
}

/// What could not be read is empty.
template <typename T>
T orEmpty(llvm::Expected<T> read) {
    if (read)
        return std::move(*read);
    llvm::consumeError(read.takeError());
    return {};
}

class Finder {
public:
    void search(StringRef bytes, StringRef name) {
        if (++visits_ > kMaxEntries || name.starts_with("host-") || depth_ > kMaxDepth)
            return;
        const protocol::Container kind = protocol::containerOf(bytes);
        if (kind == protocol::Container::None) {
            if (isProgram(bytes) &&
                llvm::none_of(found, [&](const auto& each) { return each.bytes == bytes; }))
                found.push_back({.name = name.take_front(256).str(), .bytes = bytes.str()});
            return;
        }
        ++depth_;
        searchContainer(kind, *llvm::MemoryBuffer::getMemBufferCopy(bytes),
                        name); // the readers want it aligned
        --depth_;
    }

    std::vector<protocol::File> found;

private:
    void searchContainer(protocol::Container kind, const llvm::MemoryBuffer& buffer, StringRef name) {
        switch (kind) {
        case protocol::Container::TextBundle: searchTextBundle(buffer.getBuffer()); break;
        case protocol::Container::OffloadBinary: searchOffloadBinaries(buffer); break;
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
        while (!(text = text.split(protocol::kTextBundleStart).second).empty()) {
            const auto [name, rest] = text.split('\n');
            const StringRef body = rest.split("__CLANG_OFFLOAD_BUNDLE____END__").first;
            search(body.take_front(body.rfind('\n') + 1), name.trim());
        }
    }

    void searchOffloadBinaries(const llvm::MemoryBuffer& buffer) {
        llvm::SmallVector<llvm::object::OffloadFile> files;
        llvm::consumeError(llvm::object::extractOffloadBinaries(buffer, files));
        for (const llvm::object::OffloadFile& file : files) {
            const llvm::object::OffloadBinary& binary = *file.getBinary();
            search(binary.getImage(),
                   (binary.getTriple() + (binary.getArch().empty() ? "" : "-") + binary.getArch()).str());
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
    return std::move(finder.found);
}

} // namespace irscope::worker

#include "core/protocol/BuildId.h"

#include <link.h>
#include <span>

namespace irscope::protocol {
namespace {

std::string inHexadecimal(std::span<const unsigned char> bytes) {
    constexpr std::string_view kDigits = "0123456789abcdef";
    std::string text;
    for (const unsigned char byte : bytes)
        text.append({kDigits[byte / 16], kDigits[byte % 16]});
    return text;
}

std::string buildIdOf(const dl_phdr_info& library) {
    const auto padded = [](std::size_t size) { return (size + 3) / 4 * 4; };
    for (const ElfW(Phdr) & segment : std::span(library.dlpi_phdr, library.dlpi_phnum)) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers
        const auto* notes = reinterpret_cast<const unsigned char*>(library.dlpi_addr + segment.p_vaddr);
        for (std::size_t at = 0; segment.p_type == PT_NOTE && at + sizeof(ElfW(Nhdr)) <= segment.p_memsz;) {
            const auto* note = reinterpret_cast<const ElfW(Nhdr)*>(notes + at);
            at += sizeof *note + padded(note->n_namesz);
            if (note->n_type == NT_GNU_BUILD_ID)
                return inHexadecimal({notes + at, note->n_descsz});
            at += padded(note->n_descsz);
        }
    }
    return {};
}

} // namespace

void addBuildId(std::vector<Tool>& tools, std::string_view library) {
    std::vector<dl_phdr_info> loaded;
    dl_iterate_phdr(
        [](dl_phdr_info* each, std::size_t /*size*/, void* all) {
            static_cast<std::vector<dl_phdr_info>*>(all)->push_back(*each);
            return 0;
        },
        &loaded);
    for (const dl_phdr_info& each : loaded) {
        const std::string path = each.dlpi_name;
        const std::string name = path.substr(path.rfind('/') + 1);
        if (const std::string id = name.starts_with(library) ? buildIdOf(each) : ""; !id.empty())
            tools.push_back({.name = std::string(kBuildIdOf) + name, .version = id});
    }
}

} // namespace irscope::protocol

#include "core/assembly/InstructionSet.h"

#include "core/assembly/Statistics.h"
#include "core/support/Text.h"

#include <QRegularExpression>

namespace irscope {

InstructionSet instructionSetOf(const Artifact& listing, const Job& job) {
    if (listing.kind == toString(ListingKind::Visa))
        return InstructionSet::Visa;
    if (listing.kind == toString(ListingKind::Ptx))
        return InstructionSet::Ptx;
    if (listing.kind == toString(ListingKind::Spirv))
        return InstructionSet::Spirv;
    if (!job.target.usesIgc())
        return InstructionSet::Amdgpu;
    static const QRegularExpression wide("PVC|HPC|XE_?[2-9]|BMG|LNL|PTL",
                                         QRegularExpression::CaseInsensitiveOption);
    const std::string_view platform = textAfter(listing.text, "//.platform ");
    return toQString(platform.substr(0, platform.find('\n'))).contains(wide) ? InstructionSet::XeWide
                                                                             : InstructionSet::Xe;
}

InstructionParts partsOf(std::string_view line) {
    const std::string_view text = instructionIn(line);
    const std::size_t prefixEnd = text.starts_with('(')   ? text.find(')')
                                  : text.starts_with('@') ? text.find_first_of(" \t")
                                  : text.starts_with('%') ? text.find('=')
                                                          : std::string_view::npos;
    const std::size_t prefixLength = prefixEnd == std::string_view::npos ? 0 : prefixEnd + 1;
    const std::string_view rest = trimmed(text.substr(prefixLength));
    const std::size_t opcodeLength = std::min(rest.find_first_of(" \t;"), rest.size());
    return {.prefix = text.substr(0, prefixLength),
            .opcode = rest.substr(0, opcodeLength),
            .operands = rest.substr(opcodeLength)};
}

} // namespace irscope

#include "core/job/IrFacts.h"

#include "core/ir/Dialects.h"
#include "core/support/Text.h"

#include <set>

namespace irscope {
namespace {

QString unquoted(std::string_view text) {
    return text.size() < 2 ? QString() : toQString(text.substr(1, text.size() - 2));
}

int ptxVersionIn(const QString& features) {
    return features.section("+ptx", 1, 1).section(u',', 0, 0).toInt();
}

/// For one token of a line that starts with `first`.
void noteMarksOfClang(IrFacts& facts, std::string_view first, std::string_view token, bool isOfKernel) {
    if (token.starts_with("@__hip_cuid_") || contains(token, "amdgpu_printf_kind"))
        facts.language = "HIP";
    if (first.starts_with('!') && contains(token, "nvvm-reflect-ftz"))
        facts.language = "CUDA";
    facts.contractsFloats |= token == "contract" || token == "fast";
    facts.callsLibdevice |= first == "declare" && token.starts_with("@__nv_");
    if (isOfKernel && first == "attributes" && facts.levelOfKernels.isEmpty())
        facts.levelOfKernels = token == "optnone"   ? "O0"
                               : token == "minsize" ? "Oz"
                               : token == "optsize" ? "Os"
                                                    : "";
}

} // namespace

IrFacts scanIr(std::string_view text) {
    IrFacts facts;
    std::vector<Token> tokens;
    std::set<std::string_view> groupsOfKernels;
    for (const std::string_view line : splitLines(text)) {
        llvmIr().tokenize(line, tokens);
        const auto at = [&](std::size_t index) {
            return index < tokens.size() ? tokens[index].in(line) : "";
        };
        if (at(0) == "target" && at(1) == "triple")
            facts.triple = unquoted(at(3));
        facts.vectorKernels |= at(0) == "!genx.kernels";
        facts.igcMetadata |= at(0) == "!igc.functions" || at(0) == "!IGCMetadata";

        bool isOfKernel = at(0) == "attributes" && groupsOfKernels.contains(at(1));
        for (std::size_t index = 0; index < tokens.size(); ++index) {
            isOfKernel |= at(0) == "define" && (at(index) == "amdgpu_kernel" || at(index) == "ptx_kernel");
            if (isOfKernel && tokens[index].kind == TokenKind::Group)
                groupsOfKernels.insert(at(index));
            noteMarksOfClang(facts, at(0), at(index), isOfKernel);
            facts.typedPointers |= at(index) == "*";
            facts.opaquePointers |=
                at(index) == "ptr" && tokens[index].kind == TokenKind::Word && at(index + 1) != ":";
            if (at(index) == "\"target-features\"" && at(index + 1) == "=")
                facts.ptxVersion = std::max(facts.ptxVersion, ptxVersionIn(unquoted(at(index + 2))));
            if (at(index) != "\"target-cpu\"" || at(index + 1) != "=")
                continue;
            facts.devices << unquoted(at(index + 2));
            if (isOfKernel)
                facts.devicesOfKernels << facts.devices.back();
        }
    }
    for (QStringList* devices : {&facts.devices, &facts.devicesOfKernels}) {
        devices->removeAll(QString());
        devices->removeDuplicates();
    }
    if (!contains(text, "clang version "))
        facts.language.clear();
    // LLVM reads a module that has both as one with opaque pointers.
    facts.typedPointers &= !facts.opaquePointers;
    return facts;
}

} // namespace irscope

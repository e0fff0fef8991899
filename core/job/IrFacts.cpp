#include "core/job/IrFacts.h"

#include "core/ir/Dialects.h"
#include "core/support/Text.h"

#include <QRegularExpression>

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
void noteMarks(IrFacts& facts, std::string_view first, std::string_view token, bool isOfKernel) {
    if (token.starts_with("@__hip_cuid_") || contains(token, "amdgpu_printf_kind"))
        facts.language = "HIP";
    if (first.starts_with('!') && contains(token, "nvvm-reflect-ftz"))
        facts.language = "CUDA";
    facts.vectorKernels |= token == R"("VCFunction")" && (first == "attributes" || first == "define");
    facts.contractsFloats |= token == "contract" || token == "fast";
    facts.callsLibdevice |= first == "declare" && token.starts_with("@__nv_");
    if (isOfKernel && first == "attributes" && facts.levelOfKernels.isEmpty())
        facts.levelOfKernels = token == "optnone"   ? "O0"
                               : token == "minsize" ? "Oz"
                               : token == "optsize" ? "Os"
                                                    : "";
}

struct Mark {
    const char* start; ///< of a token
    const char* triple;
};

/// Calling conventions come before intrinsics. Those of graphics do not go with HSA.
constexpr auto kMarks = std::to_array<Mark>({
    {"amdgpu_kernel", "amdgcn-amd-amdhsa"},
    {"amdgpu_cs", "amdgcn-amd-amdpal"},
    {"amdgpu_ps", "amdgcn-amd-amdpal"},
    {"amdgpu_vs", "amdgcn-amd-amdpal"},
    {"amdgpu_gs", "amdgcn-amd-amdpal"},
    {"amdgpu_hs", "amdgcn-amd-amdpal"},
    {"amdgpu_gfx", "amdgcn-amd-amdpal"},
    {"ptx_kernel", "nvptx64-nvidia-cuda"},
    {"ptx_device", "nvptx64-nvidia-cuda"},
    {"@llvm.amdgcn.", "amdgcn-amd-amdhsa"},
    {"@llvm.nvvm.", "nvptx64-nvidia-cuda"},
    {"!nvvm.annotations", "nvptx64-nvidia-cuda"},
    {"@__nv_", "nvptx64-nvidia-cuda"},
    {"spir_kernel", "spir64-unknown-unknown"},
});

struct Demand {
    const char* word; ///< in the name of an intrinsic, or in inline assembly
    const char* device;
    int ptxVersion = 0;
};

/// For each vendor, the newest device first.
constexpr auto kDemands = std::to_array<Demand>({
    {"tcgen05.", "sm_100a", 87},
    {"wgmma.", "sm_90a", 82},
    {"setmaxnreg", "sm_90a", 80},
    {"tensormap.replace", "sm_90a", 83},
    {"fence.proxy.tensormap", "sm_90", 83},
    {"cp.async.bulk", "sm_90", 80},
    {"elect.sync", "sm_90", 80},
    {"fence.proxy.async", "sm_90", 80},
    {"expect_tx", "sm_90", 80},
    {"mbarrier.try", "sm_90", 80},
    {"stmatrix", "sm_90", 78},
    {"griddepcontrol", "sm_90", 78},
    {".cluster", "sm_90", 80},
    {"nvvm.mapa", "sm_90", 78},
    {".e4m3", "sm_89", 84},
    {".e5m2", "sm_89", 84},
    {".L2::", "", 74},
    {".L1::", "", 74},
    {"wait.parity", "", 71},
    {"amdgcn.swmmac", "gfx1201"},
    {"amdgcn.s.barrier.signal", "gfx1201"},
    {"amdgcn.global.load.tr", "gfx1201"},
    {"amdgcn.mfma.scale", "gfx950"},
    {"amdgcn.ds.read.tr", "gfx950"},
    {"mfma.f32.16x16x32.f16", "gfx950"},
    {"mfma.f32.32x32x16.f16", "gfx950"},
    {"mfma.f32.16x16x32.bf16", "gfx950"},
    {"mfma.f32.32x32x16.bf16", "gfx950"},
    {"amdgcn.smfmac", "gfx942"},
    {"mfma.f32.16x16x32.", "gfx942"},
    {"mfma.f32.32x32x16.", "gfx942"},
    {"mfma.i32.16x16x32.", "gfx942"},
    {"mfma.i32.32x32x16.", "gfx942"},
    {".xf32", "gfx942"},
    {"amdgcn.mfma", "gfx90a"},
});

/// A second reading, of a module that has no triple.
void inferTarget(IrFacts& facts, std::string_view text, std::string_view layout) {
    const Mark* strongest = kMarks.end();
    const Demand* hardest = kDemands.end();
    std::vector<Token> tokens;
    for (const std::string_view line : splitLines(text)) {
        llvmIr().tokenize(line, tokens);
        for (const Token& token : tokens) {
            const std::string_view word = token.in(line);
            strongest = std::find_if(kMarks.begin(), strongest,
                                     [&](const Mark& mark) { return word.starts_with(mark.start); });
            if (!word.starts_with("@llvm.") && (token.kind != TokenKind::String || !contains(line, " asm ")))
                continue;
            for (const Demand& demand : kDemands)
                if (contains(word, demand.word)) {
                    hardest = std::min(hardest, &demand);
                    facts.leastPtxVersion = std::max(facts.leastPtxVersion, demand.ptxVersion);
                }
        }
    }
    if (strongest != kMarks.end()) {
        facts.impliedTriple = strongest->triple;
        facts.evidence = strongest->start + QString(QString(strongest->start).back().isLetter() ? "" : "*");
    } else if (contains(layout, "-A5") || contains(layout, "-v16:16-v32:32-n16:32:64")) {
        facts.impliedTriple = contains(layout, "-A5") ? "amdgcn-amd-amdhsa" : "nvptx64-nvidia-cuda";
        facts.evidence = "the data layout";
    }
    if (layout.starts_with("\"e-p:32:32-") && facts.impliedTriple.startsWith("nvptx"))
        facts.impliedTriple.remove("64");
    if (hardest != kDemands.end()) {
        facts.leastDevice = hardest->device;
        facts.demandingIntrinsic = QString(hardest->word).remove(QRegularExpression(R"(\A\.|\.\z)"));
    }
}

/// What follows from the facts of all lines together.
void conclude(IrFacts& facts, std::string_view text, std::string_view layout) {
    for (QStringList* devices : {&facts.devices, &facts.devicesOfKernels}) {
        devices->removeAll(QString());
        devices->removeDuplicates();
    }
    if (!contains(text, "clang version "))
        facts.language.clear();
    facts.hasShortPointers = contains(layout, "-p3:32:32");
    if (facts.architecture().isEmpty() || facts.architecture() == "unknown")
        inferTarget(facts, text, layout);
    // LLVM reads a module that has both as one with opaque pointers.
    facts.typedPointers &= !facts.opaquePointers;
}

} // namespace

QString IrFacts::deviceOfTriple() const {
    static const QRegularExpression numbered(R"(\Aamdgpu(\d+)(?:\.(\w)(\w)?)?\z)");
    const QRegularExpressionMatch match = numbered.match(architecture());
    if (!match.hasMatch())
        return {};
    return match.hasCaptured(3)
               ? "gfx" + match.captured(1) + match.captured(2) + match.captured(3)
               : "gfx" + match.captured(1) + (match.hasCaptured(2) ? u'-' + match.captured(2) : QString()) +
                     "-generic";
}

ListingHeader headerOfListing(std::string_view listing) {
    static const QRegularExpression device(
        R"(^\s*(?:\.target\s+(sm_\w+)|\.amdgcn_target "[^"]*?-(gfx[^"]+)))",
        QRegularExpression::MultilineOption);
    static const QRegularExpression version(R"(^\s*\.version\s+(\d+)\.(\d)\b)",
                                            QRegularExpression::MultilineOption);
    const QString start = toQString(listing.substr(0, 1 << 16));
    const QRegularExpressionMatch named = device.match(start);
    const QRegularExpressionMatch number = version.match(start);
    return {.device = named.captured(named.hasCaptured(2) ? 2 : 1),
            .ptxVersion = (number.captured(1) + number.captured(2)).toInt()};
}

IrFacts scanIr(std::string_view text) {
    IrFacts facts;
    std::vector<Token> tokens;
    std::set<std::string_view> groupsOfKernels;
    std::string_view layout;
    for (const std::string_view line : splitLines(text)) {
        llvmIr().tokenize(line, tokens);
        const auto at = [&](std::size_t index) {
            return index < tokens.size() ? tokens[index].in(line) : "";
        };
        if (at(0) == "target" && at(1) == "triple")
            facts.triple = unquoted(at(3));
        if (at(0) == "target" && at(1) == "datalayout")
            layout = at(3);
        facts.vectorKernels |= at(0) == "!genx.kernels";
        facts.igcMetadata |= at(0) == "!igc.functions" || at(0) == "!IGCMetadata";

        bool isOfKernel = at(0) == "attributes" && groupsOfKernels.contains(at(1));
        for (std::size_t index = 0; index < tokens.size(); ++index) {
            isOfKernel |= at(0) == "define" && (at(index) == "amdgpu_kernel" || at(index) == "ptx_kernel");
            if (isOfKernel && tokens[index].kind == TokenKind::Group)
                groupsOfKernels.insert(at(index));
            noteMarks(facts, at(0), at(index), isOfKernel);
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
    conclude(facts, text, layout);
    return facts;
}

} // namespace irscope

#include "core/assembly/Links.h"
#include "core/assembly/Statistics.h"
#include "core/replay/Replay.h"
#include "tests/support/Fixtures.h"

#include <QStandardPaths>

namespace irscope::test {
namespace {

using testing::HasSubstr;

class Assembly : public WithFiles {
protected:
    void SetUp() override { REQUIRE_ENGINES(kIntel, 16, 22); }

    /// The IR line behind the last instruction that has `text`. Also checks the way back.
    static std::string originOf(const Trace& trace, const QString& kernel, std::string_view text) {
        const Artifact before = must(listingOf(trace, listingKindsOf(trace.job()).front(), kernel));
        must(AssemblyLinks().fetch(trace));
        EXPECT_EQ(must(listingOf(trace, listingKindsOf(trace.job()).front(), kernel)).text, before.text);
        const Links links = must(linksOf(trace, before));
        EXPECT_EQ(links.warning, "");

        const auto line =
            static_cast<int>(std::ranges::count(before.text.substr(0, before.text.rfind(text)), '\n'));
        const int irLine = links.relatedTo(Links::Assembly, line)[Links::Ir].at(0);
        EXPECT_THAT(links.relatedTo(Links::Ir, irLine)[Links::Assembly], testing::Contains(line));
        return std::string(splitLines(links.ir).at(irLine));
    }
};

TEST_F(Assembly, LinksLeadToTheFinalIr) {
    EXPECT_THAT(originOf(record(example("blur.cl")), "edges", "send.smpl"),
                HasSubstr("@llvm.genx.GenISA.sampleLptr"));
    EXPECT_THAT(originOf(record(testInput("spills.cl")), "crowded", "space spill:"), HasSubstr(" = "));
    for (const int llvm : {16, 22}) {
        EXPECT_THAT(
            originOf(record(example("polynomial-amdgpu.ll"), {.llvm = llvm}), "polynomial", "global_store"),
            HasSubstr("store float"));
        EXPECT_THAT(originOf(record(example("stencil-nvptx.ll"), {.llvm = llvm}), "stencil", "div.rn"),
                    HasSubstr("fdiv"));
        EXPECT_THAT(originOf(record(testInput("debug_info.ll"), {.llvm = llvm}), "scale", "v_add_f32"),
                    HasSubstr("fadd"));
    }
}

TEST_F(Assembly, IntelsFiguresAgreeWithItsOwnCount) {
    const Trace trace = record(testInput("spills.cl"));
    const KernelStatistics kernel = must(statisticsOf(trace, false)).at(0);
    EXPECT_THAT(must(listingOf(trace, ListingKind::Isa, {})).text,
                HasSubstr("//.instCount " + std::to_string(kernel.instructions) + '\n'));
    EXPECT_EQ(kernel.figures.at("simdWidth"), 8);
    EXPECT_GT(kernel.figures.at("spillBytes"), 0);
    EXPECT_GT(kernel.spillInstructions, 0);
    EXPECT_FALSE(must(statisticsOf(record(example("blur.cl")), false)).at(0).spills());
}

TEST_F(Assembly, AmdsFiguresComeFromItsCommentsAndMetadata) {
    for (const int llvm : {16, 22}) {
        const Trace trace =
            record(example("polynomial-amdgpu.ll"), {.target = "amdgpu:gfx900", .llvm = llvm});
        const KernelStatistics kernel = must(statisticsOf(trace, false)).at(0);
        EXPECT_EQ(kernel.figures.at("simdWidth"), 64);
        EXPECT_THAT(must(listingOf(trace, ListingKind::Isa, {})).text,
                    HasSubstr("; Occupancy: " + std::to_string(kernel.figures.at("occupancy")) + '\n'));
        EXPECT_GT(kernel.figures.at("registers"), 0);
        EXPECT_GE(kernel.mix.at("memory"), 3);
        EXPECT_FALSE(kernel.spills());
    }
}

TEST(Spills, AreKnownByTheirCommentOrThatOfTheirClause) {
    EXPECT_THAT(spillLinesOf("\tscratch_load_b32 v1, off, s32 ; 4-byte Folded Reload\n"
                             "\ts_call_b64 s[0:1], no spill\n"
                             "\ts_clause 0x1 ; 8-byte Folded Spill\n"
                             "\tscratch_store_b32 off, v40, s33\n"
                             "\t; meta instruction\n"
                             "\tscratch_store_b32 off, v41, s33 offset:4\n"
                             "\tscratch_store_b32 off, v0, s2\n"),
                testing::ElementsAre(true, false, false, true, false, true, false));
}

TEST_F(Assembly, PtxasAddsItsFigures) {
    REQUIRE_CUDA_TOOL("ptxas");
    const Trace trace = record(example("stencil-nvptx.ll"));
    EXPECT_FALSE(must(statisticsOf(trace, false)).at(0).figures.contains("registers"));
    const KernelStatistics kernel = must(statisticsOf(trace, true)).at(0);
    EXPECT_GT(kernel.figures.at("registers"), 0);
    EXPECT_EQ(kernel.figures.at("localMemoryBytes"), 512);
}

} // namespace
} // namespace irscope::test

// Budgets, occupancy and what limits it. Each claim is tried on the compiler itself.
#include "core/budget/Trial.h"
#include "tests/support/Fixtures.h"

namespace irscope::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Budgets : public WithFiles {
protected:
    void SetUp() override { REQUIRE_ENGINES(22); }

    static KernelReport reportOn(const Trace& trace, const char* name = "") {
        for (const KernelReport& report : must(reportsOf(trace, /*runsTools=*/true)))
            if (report.isKernel && report.kernel.contains(name))
                return report;
        throw std::runtime_error("there is no such kernel");
    }

    KernelReport amdKernel(const QString& device, const QString& clobber, int localBytes,
                           const QString& attributes) {
        const QString text = QString("@m = internal addrspace(3) global [%1 x i8] undef\n"
                                     "define amdgpu_kernel void @k() %2 {\n"
                                     "  call void asm sideeffect \"\", \"~{%3}\"()\n"
                                     "  store volatile i8 1, ptr addrspace(3) @m\n  ret void\n}\n")
                                 .arg(QString::number(localBytes), attributes, clobber);
        return reportOn(record(write("k.ll", toBytes(text)), {.target = "amdgpu:" + device}));
    }

    static std::string explanationOf(const KernelReport& report) {
        return toBytes(report.explanation.join(u' '));
    }

    static constexpr const char* kSmallGroups = R"("amdgpu-flat-work-group-size"="1,256")";
};

TEST_F(Budgets, AmdsNextLevelIsWhereTheCompilerHasIt) {
    const KernelReport vectors = amdKernel("gfx90a", "v99", 4, kSmallGroups);
    EXPECT_EQ(vectors.limiter, "registers");
    EXPECT_THAT(explanationOf(vectors), HasSubstr("at most 96 vector registers (4 fewer) for 5 waves"));
    EXPECT_EQ(amdKernel("gfx90a", "v95", 4, kSmallGroups).figure("occupancy"), 5);
    EXPECT_EQ(amdKernel("gfx90a", "v96", 4, kSmallGroups).figure("occupancy"), 4);

    const KernelReport memory = amdKernel("gfx90a", "v0", 20000, kSmallGroups);
    EXPECT_EQ(memory.limiter, "local-memory");
    EXPECT_THAT(explanationOf(memory), HasSubstr("at most 16384 B of local memory (3616 fewer) for 4 waves"));
    EXPECT_EQ(amdKernel("gfx90a", "v0", 16384, kSmallGroups).figure("occupancy"), 4);
}

TEST_F(Budgets, EachOfAmdsLimitersIsNamed) {
    EXPECT_EQ(amdKernel("gfx906", "s95", 4, kSmallGroups).limiter, "scalar-registers");
    EXPECT_EQ(amdKernel("gfx906", "v0", 4, R"("amdgpu-flat-work-group-size"="1024,1024")").limiter,
              "work-group-size");
    EXPECT_EQ(amdKernel("gfx1100", "v0", 4, kSmallGroups).limiter, "none");
    const KernelReport capped =
        amdKernel("gfx906", "v0", 4, QString(kSmallGroups) + R"( "amdgpu-waves-per-eu"="8")");
    EXPECT_EQ(capped.figure("registerBudget"), 32);
    EXPECT_THAT(explanationOf(capped), HasSubstr("amdgpu-waves-per-eu=8"));
}

TEST_F(Budgets, AMissingLaunchBoundIsNamedAndTried) {
    const Trace trace = record(testInput("gemm.hip"),
                               {.target = "amdgpu:gfx90a", .macros = {"TILE=8"}, .buildFolder = kNoDatabase});
    const KernelReport kernel = reportOn(trace, "gemmId");
    EXPECT_EQ(kernel.figure("registerBudget"), 128);
    EXPECT_EQ(kernel.figure("peakLiveRegisters"), 128);
    EXPECT_THAT(kernel.figure("spillInstructionsInLoops").value(),
                AllOf(testing::Gt(0), testing::Lt(kernel.spillInstructions)));
    EXPECT_THAT(explanationOf(kernel),
                AllOf(HasSubstr("no launch bound"), HasSubstr("work-group size of 1024")));
    EXPECT_THAT(toBytes(kernel.advice()), HasSubstr("may help to try a launch bound of 256"));
    EXPECT_THAT(toBytes(must(ExperimentRunner(trace, {}).measureFor(kernel))),
                HasSubstr("→ 0 spill instructions"));
    EXPECT_TRUE(reportOn(trace, "gemmIf").experiments.empty());
}

TEST_F(Budgets, TheLaunchBoundGivesTheCodeOfTheAttribute) {
    write("gpu.h", readFile(testInput("gpu.h")));
    const std::string source = readFile(testInput("gemm.hip"));
    const std::string bounded =
        toBytes(toQString(source).replace("void tiled_gemm(", "__launch_bounds__(256) void tiled_gemm("));
    ASSERT_NE(source, bounded);
    for (const char* target : {"amdgpu:gfx90a", "nvptx:sm_80"}) {
        const KernelReport byHand =
            reportOn(record(write("k.hip", bounded), {.target = target, .macros = {"TILE=8"}}), "gemmId");
        const KernelReport byOption = reportOn(
            record(write("k.hip", source), {.target = target, .launchBound = 256, .macros = {"TILE=8"}}),
            "gemmId");
        EXPECT_EQ(byOption.figure("registerBudget"), byHand.figure("registerBudget"));
        EXPECT_EQ(byOption.explanation.front(), byHand.explanation.front());
        EXPECT_EQ(byOption.spillInstructions, byHand.spillInstructions);
    }
}

TEST_F(Budgets, AnOlderLlvmTakesNvidiasBoundToo) {
    REQUIRE_ENGINES(16);
    const Trace trace = record(example("stencil-nvptx.ll"), {.launchBound = 1024});
    EXPECT_THAT(must(listingOf(trace, ListingKind::Ptx, {})).text, HasSubstr(".maxntid 1024"));
    EXPECT_EQ(reportOn(trace).figure("registerBudget"), 64);
}

TEST_F(Budgets, ABoundReplacesOneAmongOtherAnnotationsAndSparesARequiredSize) {
    REQUIRE_ENGINES(16);
    const QString input = write("k.ll", R"(target triple = "nvptx64-nvidia-cuda"
define void @free() { ret void }
define void @fixed() { ret void }
!nvvm.annotations = !{!0, !1}
!0 = !{ptr @free, !"kernel", i32 1, !"maxntidx", i32 128}
!1 = !{ptr @fixed, !"kernel", i32 1, !"reqntidx", i32 64}
)");
    const QString ptx = toQString(
        must(listingOf(record(input, {.llvm = 16, .launchBound = 512}), ListingKind::Ptx, {})).text);
    EXPECT_EQ(ptx.count(".maxntid"), 1);
    EXPECT_THAT(ptx.toStdString(), testing::AllOf(HasSubstr(".maxntid 512"), HasSubstr(".reqntid 64")));
}

TEST_F(Budgets, PtxasKeepsToTheBudgetThatIsNamed) {
    REQUIRE_CUDA_TOOL("ptxas");
    const JobOptions options{.target = "nvptx:sm_80", .macros = {"TILE=8"}, .buildFolder = kNoDatabase};
    const KernelReport free = reportOn(record(testInput("gemm.hip"), options), "gemmId");
    EXPECT_EQ(free.limiter, "registers");
    const KernelReport bounded =
        reportOn(record(testInput("gemm.hip"), free.experiments.at(0).options), "gemmId");
    EXPECT_EQ(bounded.figure("registers"), bounded.figure("registerBudget"));
    EXPECT_GT(bounded.figure("occupancy"), free.figure("occupancy"));
}

TEST_F(Budgets, IntelIsOfferedANarrowerWidthOnlyWhereItMayChoose) {
    REQUIRE_ENGINES(kIntel);
    const KernelReport required = reportOn(record(testInput("carried_stencil.cl")));
    EXPECT_THAT(explanationOf(required), HasSubstr("SIMD16, which the kernel requires"));
    ASSERT_EQ(required.experiments.size(), 1U);
    const KernelReport large =
        reportOn(record(testInput("carried_stencil.cl"), required.experiments.front().options));
    EXPECT_EQ(large.figure("registerBudget"), 256);
    EXPECT_EQ(large.limiter, "registers");
    EXPECT_LT(large.spillInstructions, required.spillInstructions);

    const KernelReport chosen = reportOn(record(example("blur.cl")));
    EXPECT_THAT(explanationOf(chosen), HasSubstr("which IGC chose"));
    EXPECT_THAT(errorOf(tryRecord(example("blur.cl"), {.launchBound = 64})), HasSubstr("no launch bounds"));
}

} // namespace
} // namespace irscope::test

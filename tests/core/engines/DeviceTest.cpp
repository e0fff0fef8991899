// The compiler is told the user's device, and a guess says that it is one.
#include "core/analysis/StepReport.h"
#include "core/assembly/Listings.h"
#include "core/engines/PlainCommand.h"
#include "core/replay/Replay.h"
#include "tests/support/Fixtures.h"

namespace irscope::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Device : public WithFiles {
protected:
    void SetUp() override { REQUIRE_ENGINES(kIntel, 22); }

    /// Also checks that the stock tools, as the Log pane calls them, give the same.
    std::string assemblyOf(const QString& input, const JobOptions& options = {}) {
        const Trace trace = record(input, options);
        std::string assembly = must(listingOf(trace, listingKindsOf(trace.job()).front(), {})).text;
        EXPECT_EQ(withoutComments(assembly),
                  withoutComments(shell(plainCommand(trace.job(), trace.run())).out));
        return assembly;
    }
};

TEST_F(Device, ReachesTheOptimiser) {
    const std::string assembly = assemblyOf(testInput("amdgpu_halves.ll"), {.target = "amdgpu:gfx90a"});
    EXPECT_EQ(toQString(assembly).count("v_pk_mul_f16"), 1);
}

TEST_F(Device, ThatIsAGuessStaysOutOfAModuleThatIsOnlyOptimised) {
    const Trace trace = record(testInput("amdgpu_halves.ll"), {.codegen = false});
    EXPECT_THAT(must(moduleAt(trace, trace.timeline().stepCount() - 1)).text, Not(HasSubstr("target-cpu")));
}

TEST_F(Device, MayBeATargetId) {
    EXPECT_THAT(assemblyOf(testInput("amdgpu_halves.ll"), {.target = "amdgpu:gfx90a:sramecc+:xnack-"}),
                HasSubstr("amdgcn-amd-amdhsa--gfx90a:sramecc+:xnack-"));
    const Trace source = record(example("histogram.cl"), {.target = "amdgpu:gfx90a:xnack+"});
    EXPECT_THAT(must(listingOf(source, ListingKind::Isa, {})).text, HasSubstr("--gfx90a:xnack+"));
    EXPECT_THAT(errorOf(Target::parse("amdgpu:gfx90a:xnack")), HasSubstr("sramecc and xnack"));
}

TEST_F(Device, ComesWithThePtxVersionOfTheAttributes) {
    EXPECT_THAT(assemblyOf(testInput("nvptx_elect.ll")),
                testing::AllOf(HasSubstr(".version 8.8"), HasSubstr("elect.sync")));
    const QString old =
        write("old.ll", "target triple = \"nvptx64-nvidia-cuda\"\ndefine ptx_kernel void @k() "
                        "\"target-cpu\"=\"sm_70\" \"target-features\"=\"+ptx63\" {\n  ret void\n}\n");
    EXPECT_THAT(assemblyOf(old), HasSubstr(".version 6.3"));
    EXPECT_THAT(assemblyOf(old, {.target = "nvptx:sm_90"}), HasSubstr(".version 7.8"));
}

TEST_F(Device, IsTheKernelsAndNeverACpu) {
    EXPECT_THAT(assemblyOf(testInput("nvptx_host_cpu_attribute.ll")), HasSubstr(".target sm_80"));
    const auto moduleFor = [&](const std::string& helper, const std::string& kernel) {
        return write(
            "k.ll",
            "target triple = \"amdgcn-amd-amdhsa\"\ndefine internal void @h() #0 {\n  ret void\n}\n"
            "define amdgpu_kernel void @k() #1 {\n  ret void\n}\nattributes #0 = { \"target-cpu\"=\"" +
                helper + "\" }\nattributes #1 = { \"target-cpu\"=\"" + kernel + "\" }\n");
    };
    EXPECT_EQ(record(moduleFor("gfx900", "gfx942")).job().plan.target.device, "gfx942");
    EXPECT_EQ(record(moduleFor("x86-64", "fiji")).job().plan.target.device, "fiji");
    EXPECT_TRUE(record(moduleFor("gfx900", "gfx942"), {.target = "amdgpu:gfx900"}).job().plan.retargets);
}

TEST_F(Device, ThatWasGuessedWrongSaysSoAndNamesOneThatWorks) {
    for (const auto& [input, works] :
         {std::pair("nvptx_matrix_store.ll", "nvptx:sm_90"), {"igc_double_on_dg2.ll", "intel:pvc"}}) {
        const Trace trace = record(testInput(input));
        ASSERT_EQ(trace.run().outcome, Outcome::Failed);
        EXPECT_THAT(notesOn(trace).join(u' ').toStdString(),
                    testing::AllOf(HasSubstr("guessed"), HasSubstr(std::string("--target ") + works)));
        EXPECT_EQ(record(testInput(input), {.target = works}).run().outcome, Outcome::Succeeded);
    }
    EXPECT_EQ(record(testInput("nvptx_matrix_store.ll"), {.target = "nvptx:sm_80"}).run().advice, "");
}

} // namespace
} // namespace irscope::test

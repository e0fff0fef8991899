// Divergence and loops, as LLVM's and IGC's analyses tell them.
#include "core/divergence/Divergence.h"
#include "tests/support/Fixtures.h"

namespace irscope::test {
namespace {

using testing::HasSubstr;

const char* const kSource = R"(kernel void k(global int* out, global const int* in, int n) {
    const int lane = get_local_id(0);
    if (n == 77)
        atomic_add(out, 1);
    if (lane == 55)
        atomic_xor(out, 2);
#pragma nounroll
    for (int i = 0; i < 24; ++i)
        out[lane + 64 * i] = in[i];
}
)";

class Divergent : public WithFiles, public testing::WithParamInterface<const char*> {
protected:
    void SetUp() override { REQUIRE_ENGINES(kIntel, 22); }
};

TEST_P(Divergent, ABranchLeadsBackToTheIdOfItsLane) {
    const Trace trace = record(write("k.cl", kSource), {.target = GetParam()});
    const int step = stepOf(trace, trace.job().plan.target.isOf("intel") ? "gvn#1" : "loop-unroll", "k");
    EXPECT_THAT(errorOf(Divergence::at(trace, "k", step)), HasSubstr("not yet been asked"));
    must(Uniformity("k").fetch(trace));
    const auto divergence = must(Divergence::at(trace, "k", step));
    const std::string text = must(trace.text(divergence->version()));

    EXPECT_FALSE(divergence->isDivergent(lineWith(text, ", 77")));
    EXPECT_TRUE(divergence->explain(lineWith(text, ", 77")).empty());
    ASSERT_EQ(divergence->divergentBranches().size(), 1U);
    const std::vector<Divergence::Cause> chain = divergence->explain(divergence->divergentBranches().front());
    EXPECT_EQ(chain.at(1).line, lineWith(text, ", 55"));
    EXPECT_THAT(toBytes(chain.back().text), testing::ContainsRegex("workitem.id.x|localIdX"));

    ASSERT_EQ(divergence->loops().size(), 1U);
    EXPECT_EQ(divergence->loops().front().describeTrips(), "24 trips");
    EXPECT_EQ(divergence->depthAt(lineWith(text, "  store ")), 1);
    EXPECT_EQ(divergence->depthAt(lineWith(text, "  ret ")), 0);
}

INSTANTIATE_TEST_SUITE_P(Targets, Divergent, testing::Values("amdgpu:gfx90a", "intel:dg2"));

using Joins = WithFiles;

TEST_F(Joins, APhiOfConstantsLeadsToTheBranchThatPartedItsLanes) {
    REQUIRE_ENGINES(16, 22);
    const QString input = write("k.ll", R"(target triple = "nvptx64-nvidia-cuda"
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
define ptx_kernel void @k(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = icmp eq i32 %lane, 0
  br i1 %first, label %then, label %join
then:
  br label %join
join:
  %value = phi i32 [ 1, %then ], [ 2, %entry ]
  store i32 %value, ptr addrspace(1) %out
  ret void
}
)");
    for (const int llvm : {16, 22}) {
        const Trace trace = record(input, {.llvm = llvm, .passes = ""});
        must(Uniformity("k").fetch(trace));
        const auto divergence = must(Divergence::at(trace, "k", 0));
        QStringList starts;
        for (const Divergence::Cause& cause : divergence->explain(divergence->valueNamed("%value")->line))
            starts << cause.text.section(u' ', 0, 0);
        EXPECT_EQ(starts.join(u' '), "%value br %first %lane");
    }
}

} // namespace
} // namespace irscope::test

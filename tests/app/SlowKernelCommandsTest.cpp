// The commands that say why a kernel is slow: remarks, pressure, divergence, and the finalizer's steps.
#include "core/support/Words.h"
#include "tests/support/Fixtures.h"

namespace irscope::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class SlowKernel : public WithFiles {
protected:
    void SetUp() override { REQUIRE_ENGINES(kIntel, 22); }

    void recordStencil(const QString& more = {}) const {
        ASSERT_EQ(run("irscope run -o t " + shellQuoted(testInput("carried_stencil.cl")) + more).status, 0);
    }

    void expectSpillToLeadToItsRound(const QString& more = {}) const {
        EXPECT_THAT(run("irscope history t asm stencil 'space spill'" + more).out,
                    AllOf(ContainsRegex("Spill_GRF#1: created[^\n]*\n *intrinsic.spill[^\n]*SP_GRF_V"),
                          HasSubstr("regAlloc: changed"), HasSubstr("emitted")));
    }
};

TEST_F(SlowKernel, RemarksComeWithTheirReasonsAndLinesAndNoOption) {
    ASSERT_EQ(
        run("irscope run -o t -p none --target amdgpu:gfx90a " + shellQuoted(testInput("loops.hip"))).status,
        0);
    const std::string line =
        "loops.hip:" + std::to_string(lineWith(readFile(testInput("loops.hip")), "for (") + 1) + ':';
    const std::string all = run("irscope remarks t").out;
    EXPECT_THAT(all, AllOf(StartsWith(line), ContainsRegex("^[^\n]*warning: loop not unrolled"),
                           HasSubstr("times]")));
    EXPECT_LT(all.find("uncountable loop"), all.find("not eliminated"));
    EXPECT_THAT(run("irscope remarks t --kind analysis --pass vectorize --function scan").out,
                AllOf(HasSubstr("uncountable"), Not(HasSubstr("missed:"))));
    EXPECT_THAT(
        run("irscope steps t | grep \"^ *$(irscope remarks t --json | grep -m1 '\"step\"' | tr -dc 0-9) \"")
            .out,
        HasSubstr("transform-warning"));
    EXPECT_THAT(run("irscope remarks t --kind mised").err, HasSubstr("missed"));

    EXPECT_THAT(run("irscope divergence t").out,
                AllOf(HasSubstr("trip count unknown, differs by lane"), ContainsRegex("divergent +br i1")));
}

TEST_F(SlowKernel, PressureSaysWhatItsFiguresAre) {
    ASSERT_EQ(run("irscope run -o t " + shellQuoted(example("polynomial-amdgpu.ll"))).status, 0);
    EXPECT_THAT(run("irscope pressure t asm").out,
                ContainsRegex("The peak is at line [0-9]+: [0-9]+ VGPRs, [0-9]+ SGPRs\n"));
    EXPECT_THAT(run("irscope pressure t codegenprepare --json").out, HasSubstr(R"("basis": "estimate")"));
    EXPECT_THAT(run("irscope pressure t").out, AllOf(HasSubstr("estimate"), HasSubstr("machine-scheduler")));
    EXPECT_THAT(run("irscope pressure t asm --line 1").err, HasSubstr("no instruction"));
    EXPECT_THAT(run("irscope pressure t --by-source").err, HasSubstr("no debug info"));
    EXPECT_THAT(run("irscope asm t --stats --json").out,
                AllOf(HasSubstr("peakLiveRegisters"), HasSubstr("registerBudget"), HasSubstr("limiter"),
                      HasSubstr("advice")));
    EXPECT_THAT(run("irscope compare t t --json").out, AllOf(HasSubstr("occupancy"), HasSubstr("limiter")));
    EXPECT_THAT(run("irscope steps t --finalizer polynomial").err, HasSubstr("no finalizer"));

    ASSERT_EQ(run("irscope run -o t " + shellQuoted(example("saturate-spirv.ll"))).status, 0);
    EXPECT_THAT(run("irscope pressure t asm").err, HasSubstr("no GPU with registers"));
}

TEST_F(SlowKernel, TheFinalizersStepsComeLastAndMoveNothing) {
    recordStencil();
    ASSERT_EQ(run("cp t before").status, 0);
    const std::string steps = run("irscope steps t").out;
    const std::string last = run("irscope show t last").out;
    expectSpillToLeadToItsRound(" --finalizer");

    EXPECT_THAT(run("irscope steps t").out, AllOf(StartsWith(steps), ContainsRegex("Finalizer +vISA"),
                                                  ContainsRegex("Finalizer +addSWSBInfo")));
    EXPECT_EQ(run("irscope show t last").out, last);
    EXPECT_THAT(run("irscope diff t 'Spill_GRF#1'").out, ContainsRegex("\n\\+ *intrinsic.spill"));
    EXPECT_THAT(run("irscope steps t --json").out, HasSubstr("(spilled -> Scratch"));
    EXPECT_THAT(run("irscope asm t --stats").out, AllOf(HasSubstr("started over"), HasSubstr("was kept")));
    EXPECT_THAT(run("irscope compare before t").out, HasSubstr("do not part"));
    EXPECT_THAT(run("irscope repro t regAlloc -o bug").err, HasSubstr("EmitPass"));
    EXPECT_EQ(shell("ls").out, "before\nt\n");
}

TEST_F(SlowKernel, ACompleteTraceAndOneThroughOclocHaveThem) {
    recordStencil(" --complete");
    expectSpillToLeadToItsRound();
    recordStencil(" --ocloc ocloc");
    expectSpillToLeadToItsRound(" --finalizer");
}

TEST_F(SlowKernel, AFolderOfDumpsBringsThem) {
    ASSERT_EQ(shell("mkdir dumps && cd dumps && IGC_ShaderDumpEnable=1 IGC_DumpToCustomDir=$PWD "
                    "IGC_VISAOptions='-dumpPassesSubset 1' "
                    "ocloc compile -device dg2 -file " +
                    shellQuoted(testInput("carried_stencil.cl")))
                  .status,
              0);
    ASSERT_EQ(run("irscope run dumps -o t").status, 0);
    expectSpillToLeadToItsRound();
}

TEST_F(SlowKernel, TheWidthThatWasKeptIsNamed) {
    ASSERT_EQ(run("irscope run --complete -o t " + shellQuoted(testInput("spills.cl"))).status, 0);
    EXPECT_THAT(run("irscope asm t --stats").out,
                ContainsRegex("SIMD[0-9]+(, in the retry,)? spilled [0-9]+ B, and was kept"));
}

} // namespace
} // namespace irscope::test

// Bisection, checked against runs that leave the answer out by other means.
#include "core/repro/Bisection.h"
#include "core/analysis/VerifierError.h"
#include "core/assembly/Statistics.h"
#include "core/trace/StepNames.h"
#include "tests/support/Fixtures.h"

namespace irscope::test {
namespace {

using testing::HasSubstr;
using enum repro::Symptom::Kind;

const char* const kTwoProducts = R"(
target triple = "nvptx64-nvidia-cuda"
define i32 @plain(i32 %x, i32 %y) {
  %r = mul i32 %x, %y
  ret i32 %r
}
define i32 @hidden(i32 %x) {
  %p = alloca i32
  store i32 1, ptr %p
  %one = load i32, ptr %p
  %mask = sub i32 0, %one
  %r = xor i32 %x, %mask
  ret i32 %r
}
)";

class Bisect : public WithFiles {
protected:
    void SetUp() override { REQUIRE_ENGINES(kIntel, 22); }

    static QString culpritOf(const Trace& run, const repro::Symptom& symptom) {
        const repro::Bisection found = must(repro::bisect(run, symptom));
        return found.step ? describeStep(run.timeline(), *found.step) : found.summary;
    }
};

TEST_F(Bisect, FindsTheStepAndItsFunctionInLlvm) {
    const Trace run = record(write("input.ll", kTwoProducts), {.passes = "dce,sroa,adce"});
    EXPECT_EQ(culpritOf(run, {.kind = Lacks, .text = "__local_depot"}), "sroa on hidden");
    EXPECT_EQ(culpritOf(run, {.kind = CommandFails, .text = "grep -q __local_depot {}"}), "sroa on hidden");
    EXPECT_THAT(culpritOf(run, {.kind = Contains, .text = "mul.lo"}).toStdString(),
                HasSubstr("No optional step is to blame"));
    EXPECT_THAT(culpritOf(run, {.kind = Contains, .text = "nonsense"}).toStdString(),
                HasSubstr("nothing to find"));
    EXPECT_THAT(errorOf(repro::bisect(run, {.kind = CommandFails, .text = "no-such-program {}"})),
                HasSubstr("cannot run the test"));
}

TEST_F(Bisect, FindsAMachinePassAndAGrowthInInstructions) {
    EXPECT_THAT(culpritOf(record(example("polynomial-amdgpu.ll")), {.kind = Contains, .text = "s_delay_alu"})
                    .toStdString(),
                HasSubstr("amdgpu-insert-delay-alu"));

    const char* const loop = "target triple = \"nvptx64\"\ndeclare void @g(i32)\ndefine void @f() "
                             "{\nentry:\n  br label %l\nl:\n  %i = phi i32 [0, %entry], [%n, %l]\n"
                             "  call void @g(i32 %i)\n  %n = add i32 %i, 1\n  %c = icmp ult i32 %n, 12\n  br "
                             "i1 %c, label %l, label %e\ne:\n  ret void\n}\n";
    const Trace run = record(write("loop.ll", loop));
    const int half = must(statisticsOf(run, false)).at(0).instructions / 2;
    EXPECT_THAT(culpritOf(run, {.kind = InstructionsExceed, .limit = half}).toStdString(),
                HasSubstr("unroll"));
}

TEST_F(Bisect, FindsThePassOfIgcAndLeavesTheRequiredOnesIn) {
    const QString input = write(
        "k.cl", "kernel void k(global int* p) { int i = get_global_id(0) * 4; p[i] = p[i + 1] + p[i + 2]; }");
    const Trace run = record(input);
    const repro::Bisection found = must(repro::bisect(run, {.kind = Contains, .text = "read with xy"}));
    ASSERT_TRUE(found.step) << found.summary.toStdString();
    EXPECT_THAT(found.summary.toStdString(), HasSubstr("The trials kept EmitPass"));

    const Pass& pass = run.timeline().passOf(found.step.value());
    EXPECT_EQ(pass.key(), "igc-stateless-to-stateful-resolution");
    EXPECT_THAT(must(listingOf(record(input, {.skips = {pass.key()}}), ListingKind::Isa, {})).text,
                testing::Not(HasSubstr("read with xy")));
}

TEST_F(Bisect, FindsWhatMakesTheCompilerFail) {
    const Trace run = record(testInput("amdgpu_vectorizer_hang.ll"),
                             {.passes = "dce,load-store-vectorizer", .timeoutSeconds = 1});
    EXPECT_EQ(culpritOf(run, {}), "load-store-vectorizer on chained_lookup");
}

TEST_F(Bisect, VerifyEachBlamesTheFirstStepThatLeavesInvalidCode) {
    const auto verifierError = [](const Trace& trace, const char* pass) {
        const int step = trace.timeline().failedStep().value();
        EXPECT_EQ(trace.timeline().steps()[step].status, Status::InvalidIr);
        EXPECT_EQ(trace.timeline().passOf(step).key(), pass);
        const VerifierError found = must(verifierErrorAt(trace, step)).value();
        const std::string code = must(trace.text(*trace.timeline().codeAt(found.place.function, step)));
        return found.message.toStdString() + std::string(splitLines(code).at(found.place.line));
    };
    const Trace machine = record(testInput("amdgpu_divergent_inreg.ll"),
                                 {.target = "amdgpu:gfx900", .passes = "", .verifyEach = true});
    EXPECT_THAT(verifierError(machine, "phi-node-elimination"),
                testing::AllOf(HasSubstr("Bad machine code"), HasSubstr("COPY")));

    // This IGC reverses the bits of any integer with an instruction that takes 32.
    const QString narrow = write("narrow.ll", "declare i4 @llvm.bitreverse.i4(i4)\ndefine i4 @f(i4 %a) {\n  "
                                              "%r = call i4 @llvm.bitreverse.i4(i4 %a)\n  ret i4 %r\n}\n"
                                              "!igc.functions = !{!0}\n!0 = !{i4 (i4)* @f, !{}}\n");
    const Trace ir =
        record(narrow, {.target = "intel:dg2", .passes = "igc-legalization,dce", .verifyEach = true});
    EXPECT_THAT(verifierError(ir, "igc-legalization"),
                testing::AllOf(HasSubstr("does not match"), HasSubstr("GenISA.bfrev")));

    EXPECT_EQ(record(example("polynomial-amdgpu.ll"), {.verifyEach = true}).run().outcome,
              Outcome::Succeeded);
    EXPECT_EQ(record(example("blur.cl"), {.verifyEach = true}).run().outcome, Outcome::Succeeded);
}

TEST_F(Bisect, FindsTheStepBehindSpillsAndCallsNothingRequiredThatIsNot) {
    const Trace run = record(testInput("amdgpu_unroll_keeps_twiddles.cl"), {.target = "amdgpu:gfx906"});
    const repro::Bisection found = must(repro::bisect(run, {.kind = SpillsExceed}));
    // Once the loops are unrolled, this is what keeps the first set of factors alive for the second.
    EXPECT_EQ(run.timeline().passOf(found.step.value()).key(), "early-cse");
    EXPECT_GT(found.step.value(), stepOf(run, "loop-unroll-full", "twist"));
    EXPECT_THAT(found.required, testing::IsEmpty());
}

TEST_F(Bisect, ReachesTheIrPassesOfTheCodeGenerator) {
    const Trace run = record(testInput("amdgpu_halves.ll"), {.target = "amdgpu:gfx90a", .passes = ""});
    EXPECT_EQ(culpritOf(run, {.kind = Lacks, .text = "global_store_short"}), "load-store-vectorizer on k");
}

} // namespace
} // namespace irscope::test

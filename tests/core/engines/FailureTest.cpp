// A failing compiler gives a failed step; bad input gives an error.
#include "core/analysis/StepReport.h"
#include "core/replay/Replay.h"
#include "tests/support/Fixtures.h"

#include <QCoreApplication>

namespace irscope::test {
namespace {

using testing::HasSubstr;

struct Failure {
    const char* input;
    int engine;
    JobOptions options;
    Status status;
    const char* pass;
    const char* unit;
    const char* report;
};

std::vector<Failure> failures() {
    return {
        {"igc_shift_i96.ll",
         kIntel,
         {},
         Status::Crashed,
         "igc-int-type-legalizer",
         "shift_triple",
         "libigc.so.1+0x"},
        {"igc_add_carry.spvasm", kIntel, {}, Status::Error, "SPIR-V reader", "[module]", "called exit(1)"},
        {"igc_double_on_dg2.ll",
         kIntel,
         {},
         Status::Error,
         "End of stage",
         "[module]",
         "Double type is not supported"},
        {"amdgpu_vectorizer_hang.ll",
         22,
         {.llvm = 22, .passes = "load-store-vectorizer", .timeoutSeconds = 2},
         Status::Timeout,
         "load-store-vectorizer",
         "chained_lookup",
         "LoadStoreVectorizerPass::run"},
        {"amdgpu_divergent_inreg.ll",
         22,
         {.target = "amdgpu:gfx900", .passes = ""},
         Status::Error,
         "postrapseudos",
         "pick_slot",
         "illegal VGPR to SGPR copy"},
        {"amdgpu_generic_alloca.ll",
         16,
         {.target = "amdgpu:gfx900", .passes = ""},
         Status::Error,
         "amdgpu-isel",
         "keep_counter",
         "Cannot select"},
        {"nvptx_shuffle_old_ptx.ll",
         22,
         {.target = "nvptx:sm_60", .passes = ""},
         Status::Error,
         "nvptx-isel",
         "swap_with_neighbour",
         "Cannot select"},
        {"endless_unrolling.ll",
         22,
         {.passes = "loop-unroll",
          .compilerOptions = {"-unroll-count=2000000000", "-unroll-threshold=4000000000",
                              "-pragma-unroll-threshold=4000000000"},
          .memoryLimitMb = 250},
         Status::Crashed,
         "loop-unroll",
         "spin",
         "memory limit of 250 MB"},
    };
}

class CompilerFailure : public WithFiles, public testing::WithParamInterface<Failure> {};

TEST_P(CompilerFailure, EndsInAStepThatNamesPassAndFunction) {
    const Failure& expected = GetParam();
    REQUIRE_ENGINES(expected.engine);
    const Trace trace = record(testInput(expected.input), expected.options);
    const Timeline& timeline = trace.timeline();
    ASSERT_EQ(trace.run().outcome, Outcome::Failed);
    const int step = timeline.failedStep().value();
    EXPECT_EQ(timeline.steps()[step].status, expected.status);
    EXPECT_EQ(timeline.passOf(step).key(), expected.pass);
    EXPECT_EQ(timeline.unitOf(step).name(), expected.unit);
    EXPECT_THAT(must(describeFailure(trace, step)).toStdString(), HasSubstr(expected.report));

    const Artifact given = must(moduleAt(trace, step));
    EXPECT_EQ(given.warning, "");
    EXPECT_THAT(given.text, testing::AnyOf(HasSubstr("define "), HasSubstr("OpFunction")));
    EXPECT_THAT(childrenOf(QCoreApplication::applicationPid()), testing::IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(RealCompilers, CompilerFailure, testing::ValuesIn(failures()), [](const auto& test) {
    return QString(test.param.input).section(u'.', 0, 0).toStdString();
});

class BadInput : public WithFiles {
protected:
    void SetUp() override { REQUIRE_ENGINES(kIntel, 16, 22); }
    void TearDown() override { EXPECT_THAT(QDir(path(".")).entryList({"*.irscope*"}), testing::IsEmpty()); }
};

TEST_F(BadInput, ASyntaxErrorHasLineAndColumn) {
    EXPECT_THAT(errorOf(tryRecord(write("a.ll", "define void @f() {\n  ret vood\n}\n"))),
                HasSubstr("a.ll:2:7: error: expected type\n  ret vood\n      ^\n"));
    EXPECT_THAT(errorOf(tryRecord(write("a.cl", "kernel void k() {\n  x = 1;\n}\n"))),
                HasSubstr("a.cl:2:3: error: use of undeclared identifier 'x'"));
}

TEST_F(BadInput, AnErrorInAHeaderIsPlacedThere) {
    write("part.h", "\n\nint broken(;\n");
    const Result<Trace> trace = tryRecord(write("a.cl", "#include \"part.h\"\nkernel void k() {}\n"));
    EXPECT_THAT(errorOf(trace), testing::AllOf(HasSubstr("part.h:3:12: error:"), HasSubstr("int broken(;")));
}

TEST_F(BadInput, IrThatDoesNotVerifyIsPlacedToo) {
    const std::string ir = "define i32 @f() {\n  %a = add i32 %b, 1\n  %b = add i32 2, 1\n  ret i32 %a\n}\n";
    const std::string withDebugInfo =
        "!llvm.module.flags = !{!0}\n!0 = !{i32 2, !\"Debug Info Version\", i32 3}\n";
    const auto placed =
        HasSubstr("a.ll:2:3: error: the IR does not verify in function 'f': Instruction does not dominate");
    EXPECT_THAT(errorOf(tryRecord(write("a.ll", ir))), placed);
    EXPECT_THAT(errorOf(tryRecord(write("a.ll", ir + withDebugInfo), {.llvm = 16})), placed);
    EXPECT_THAT(errorOf(tryRecord(write("a.ll", ir + withDebugInfo), {.target = "intel"})), placed);
}

TEST_F(BadInput, AnUnknownNameGetsTheNearestOne) {
    const QString ir = example("polynomial-amdgpu.ll");
    EXPECT_THAT(errorOf(tryRecord(ir, {.target = "amdgpu:gfx9a0"})), HasSubstr("'gfx90a'"));
    EXPECT_THAT(errorOf(tryRecord(ir, {.target = "amdgpu:gfx9a0", .llvm = 16})), HasSubstr("'gfx90a'"));
    EXPECT_THAT(errorOf(tryRecord(ir, {.passes = "sroa,instcombin"})),
                HasSubstr("Did you mean 'instcombine'?"));
    EXPECT_THAT(errorOf(tryRecord(ir, {.skips = {"sora"}})), HasSubstr("Did you mean 'sroa'?"));
    EXPECT_THAT(errorOf(tryRecord(example("blur.cl"), {.target = "intel:tglp"})),
                HasSubstr("Did you mean 'tgllp'?"));
    EXPECT_THAT(errorOf(tryRecord(example("blur.cl"), {.target = "intel:0x1234"})),
                HasSubstr("knows no device"));
    EXPECT_THAT(errorOf(tryRecord(example("blur.cl"), {.compilerOptions = {"-bogus"}})),
                HasSubstr("refuses the options: -bogus"));
    EXPECT_THAT(errorOf(tryRecord(ir, {.compilerOptions = {"-no-such-option"}})),
                HasSubstr("-no-such-option"));
}

TEST_F(BadInput, RequiredAndAbsentPassesCannotBeSkipped) {
    const QString ir = example("polynomial-amdgpu.ll");
    EXPECT_THAT(errorOf(tryRecord(ir, {.skips = {"phi-node-elimination"}})), HasSubstr("requires the pass"));
    EXPECT_THAT(errorOf(tryRecord(ir, {.skips = {"sroa#40"}})), HasSubstr("the last one is #"));
}

using Cancelling = WithFiles;

TEST_F(Cancelling, KeepsTheStepsSoFarAndLeavesNoWorker) {
    REQUIRE_ENGINES(22);
    std::stop_source stop;
    std::optional<Trace> meanwhile;
    const auto onProgress = [&](const Progress& progress) {
        if (!progress.running.startsWith("load-store-vectorizer"))
            return;
        meanwhile = must(Trace::open(progress.file));
        stop.request_stop();
    };
    const Trace trace =
        record(testInput("amdgpu_vectorizer_hang.ll"), {.llvm = 22, .passes = "dce,load-store-vectorizer"},
               {.stop = stop.get_token(), .onProgress = onProgress});
    EXPECT_EQ(trace.run().outcome, Outcome::Cancelled);
    EXPECT_EQ(trace.timeline().stepCount(), stepOf(trace, "dce") + 1);
    EXPECT_EQ(meanwhile.value().run().outcome, Outcome::Unfinished);
    EXPECT_EQ(meanwhile.value().timeline().stepCount(), trace.timeline().stepCount());
    EXPECT_THAT(childrenOf(QCoreApplication::applicationPid()), testing::IsEmpty());
}

} // namespace
} // namespace irscope::test

// Real miscompiles are blamed on their passes, and nothing else is.
#include "core/support/Toolkits.h"
#include "core/validate/Explanation.h"
#include "core/validate/WorkItemValues.h"
#include "tests/support/Fixtures.h"

#include <set>

namespace irscope::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using validate::Mark;
using validate::Verdict;

class Validating : public WithFiles {
protected:
    void SetUp() override { REQUIRE_ENGINES(kIntel, 16, 22); }

    static validate::Validation check(const Trace& trace, const QString& kernel = {},
                                      validate::Options options = {}) {
        options.launch.kernel = toBytes(must(validate::findKernel(trace, kernel)));
        return must(validate::validateKernel(trace, options));
    }

    static QString blamed(const Trace& trace, const validate::Validation& validation) {
        return validation.isAlarm() ? trace.timeline().passOf(validation.stepOfFinding()).key() : QString();
    }

    static std::string told(const Trace& trace, const validate::Validation& validation) {
        return validate::explain(trace, validation).toString().toStdString();
    }

    /// Up to instruction selection, with no step left out.
    static void expectAllTheSame(const Trace& trace) {
        const QStringList kernels = Functions(trace).kernels();
        EXPECT_FALSE(kernels.empty());
        for (const QString& kernel : kernels) {
            const validate::Validation validation = check(trace, kernel, {.launch = {.seeds = 8}});
            EXPECT_EQ(validation.verdict(), Verdict::Same)
                << kernel.toStdString() << ": " << told(trace, validation);
            EXPECT_EQ(validation.checkedThrough(), validation.lastStep) << told(trace, validation);
            EXPECT_THAT(validation.checked.unsupported, testing::IsEmpty());
        }
    }
};

TEST_F(Validating, NamesInstcombineOnIntelAndMarksTheSteps) {
    const Trace trace = record(example("clamp.cl"), {.target = "intel:dg2"});
    const validate::Validation found = check(trace);
    ASSERT_EQ(blamed(trace, found), "instcombine");
    const int step = found.stepOfFinding();
    EXPECT_EQ(found.checkedThrough(), step - 1);
    EXPECT_EQ(found.markOf(found.referenceStep() - 1), Mark::NotChecked);
    EXPECT_EQ(found.markOf(step - 1), Mark::Same);
    EXPECT_EQ(found.markOf(step), Mark::Different);
    EXPECT_EQ(found.markOf(step + 1), Mark::NotChecked);

    const std::vector<validate::Validation> kept =
        must(validate::keptValidations(must(Trace::open(trace.path()))));
    ASSERT_EQ(kept.size(), 1);
    EXPECT_EQ(told(trace, kept.front()), told(trace, found));
}

TEST_F(Validating, ShowsTheWrongQuotientBesideItsLine) {
    const Trace trace = record(testInput("wrong/div24.ll"), {.llvm = 22});
    const validate::Validation found = check(trace);
    ASSERT_EQ(blamed(trace, found), "amdgpu-codegenprepare");
    const protocol::Difference difference = found.checked.difference.value();
    EXPECT_EQ(difference.element, found.workItem().toStdString());

    const validate::WorkItemValues values = must(validate::WorkItemValues::of(trace, found));
    const std::string before =
        must(trace.text(*trace.timeline().versionAt("k", llvmIr(), found.stepOfFinding() - 1)));
    const auto valueAt = [&](const char* line) {
        return values.before.front().lines.at(lineWith(before, line));
    };
    EXPECT_EQ(std::to_string(valueAt("%a = ").value.toInt() / valueAt("%b = ").value.toInt()),
              difference.expected);
    EXPECT_TRUE(valueAt("udiv").isFirstDifference);
    EXPECT_EQ(values.after.front().lines.at(values.firstDifference().value().second).value.toStdString(),
              difference.actual);
}

TEST_F(Validating, LeavesOutWorkItemsThatDivideByZero) {
    const Trace wrong = record(testInput("wrong/amdgpu_udiv_high_bits.ll"), {.llvm = 16});
    EXPECT_EQ(blamed(wrong, check(wrong)), "amdgpu-codegenprepare");
    const validate::Validation mended =
        check(record(testInput("wrong/amdgpu_udiv_high_bits.ll"), {.llvm = 22}));
    EXPECT_EQ(mended.verdict(), Verdict::Same);
    EXPECT_GT(mended.checked.leftOut, 0);
}

TEST_F(Validating, NamesSlsrGivenAPointerIntoATable) {
    const Trace trace = record(testInput("wrong/nvptx_slsr_wrapped_index.ll"));
    const validate::Validation found =
        check(trace, {},
              {.launch = {
                   .arguments = {must(validate::parseArgument("middle", "iota,count=65536,offset=32768"))}}});
    EXPECT_EQ(blamed(trace, found), "slsr");
    EXPECT_EQ(found.verdict(), Verdict::UndefinedBehaviour);
}

TEST_F(Validating, NamesAPluginThatDropsABarrier) {
    for (const char* target : {"amdgpu:gfx90a", "nvptx:sm_80"}) {
        const Trace trace =
            record(testInput("wrong/correct.cl"), {.target = target,
                                                   .passes = "default<O2>,function(drop-barrier),default<O1>",
                                                   .plugins = {IRSCOPE_TEST_PLUGIN}});
        for (const char* kernel : {"gemm", "histogram"}) {
            const validate::Validation found = check(trace, kernel);
            EXPECT_THAT(blamed(trace, found).toLower().toStdString(), HasSubstr("barrier"))
                << told(trace, found);
            EXPECT_THAT(told(trace, found), HasSubstr("data race"));
        }
    }
}

TEST_F(Validating, MorePoisonIsOnlyAWarning) {
    const Trace trace = record(write("sum.ll", R"(target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @sum(ptr addrspace(1) %out, i32 %a, i32 %b) {
  %sum = add i32 %a, %b
  store i32 %sum, ptr addrspace(1) %out
  ret void
})"),
                               {.passes = "never-wrap", .plugins = {IRSCOPE_TEST_PLUGIN}});
    const validate::Validation found = check(trace);
    EXPECT_EQ(found.verdict(), Verdict::MorePoison) << told(trace, found);
    EXPECT_FALSE(found.isAlarm());
    EXPECT_EQ(found.checkedThrough(), found.lastStep);
}

TEST_F(Validating, SaysThatMachineCodeWasNotRun) {
    const Trace trace = record(testInput("wrong/nvptx_shift_to_sign.ll"));
    const validate::Validation found = check(trace);
    EXPECT_EQ(found.verdict(), Verdict::Same);
    EXPECT_THAT(told(trace, found),
                AllOf(HasSubstr("nvptx-isel); machine code was not run"), HasSubstr("no proof")));
}

TEST_F(Validating, CorrectKernelsRaiseNoAlarmAndAgreeOnAllVendors) {
    std::map<QString, std::set<QString>> outputs;
    for (const char* target : {"intel:dg2", "amdgpu:gfx1100", "nvptx:sm_80"}) {
        const Trace trace = record(testInput("wrong/correct.cl"), {.target = target});
        expectAllTheSame(trace);
        for (const char* kernel : {"reduce", "histogram", "collatz"}) {
            const protocol::KernelExecuted executed = must(validate::executeKernel(
                trace, must(validate::runnableSteps(trace, kernel)).last,
                {.launch = {.kernel = kernel, .groups = {2, 2, 1}, .groupSize = {8, 8, 1}}}));
            EXPECT_FALSE(executed.fault);
            outputs[kernel].insert(validate::listWritten(executed));
        }
    }
    for (const auto& [kernel, distinct] : outputs)
        EXPECT_THAT(distinct, testing::ElementsAre(testing::Ne(""))) << kernel.toStdString();
}

TEST_F(Validating, RunsEveryStepOfTheExamples) {
    for (const char* name : {"blur.cl", "histogram.cl", "dot.cu", "transpose.hip", "polynomial-amdgpu.ll",
                             "stencil-nvptx.ll", "saturate-spirv.ll"}) {
        SCOPED_TRACE(name);
        expectAllTheSame(record(example(name)));
    }
}

TEST_F(Validating, TakesPointersInStructuresAndDebugInfo) {
    expectAllTheSame(record(testInput("wrong/functor.hip"), {.target = "amdgpu:gfx90a", .debugify = true}));
    expectAllTheSame(record(testInput("wrong/functor.hip"), {.target = "amdgpu:gfx1100", .optLevel = 0}));
}

TEST_F(Validating, FindsALaunchForATiledMatrixProduct) {
    const Trace trace = record(testInput("gemm.hip"), {.target = "amdgpu:gfx90a", .macros = {"TILE=2"}});
    const validate::Validation found = check(trace, "float", {.launch = {.seeds = 1}});
    EXPECT_EQ(found.verdict(), Verdict::Same) << told(trace, found);
    EXPECT_EQ(found.checked.elements, 64 * 64);
}

TEST_F(Validating, RunsRocmsLibraryWhoseStructuresHaveNoNames) {
    if (findRocm() != "/usr" && !qEnvironmentVariableIsSet("CI"))
        GTEST_SKIP() << "this needs Debian's libamdhip64-dev and rocm-device-libs";
    const QString source = write("sum.hip", R"(#include <hip/hip_runtime.h>
__global__ void sum(const float* in, float* out, int n) {
  float value = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) value += sinf(in[i]);
  for (int lanes = warpSize / 2; lanes > 0; lanes /= 2) value += __shfl_down(value, lanes);
  if (threadIdx.x % warpSize == 0) atomicAdd(out, value);
}
extern "C" __global__ void count(const int* in, int* out) {
  const int ofGroup = __syncthreads_count(in[threadIdx.x] % 3 == 0);
  const int ofLanes = __popc(__ballot(in[threadIdx.x] % 3 == 0));
  if (threadIdx.x == 0) out[0] = ofGroup, out[1] = ofLanes;
})");
    for (const char* target : {"amdgpu:gfx90a", "amdgpu:gfx1030"}) {
        const Trace trace = record(source, {.target = target});
        expectAllTheSame(trace);
        const protocol::KernelExecuted counted = must(validate::executeKernel(
            trace, must(validate::runnableSteps(trace, "count")).last,
            {.launch = {.kernel = "count",
                        .groups = {1, 1, 1},
                        .groupSize = {128, 1, 1},
                        .arguments = {must(validate::parseArgument("in", "iota"))}}}));
        EXPECT_THAT(validate::listWritten(counted).toStdString(), testing::StartsWith("out[0]: 43 11\n"));
    }
}

TEST_F(Validating, FollowsWhatBackEndsExpand) {
    const QString input = testInput("wrong/expanded.hip");
    expectAllTheSame(record(input, {.target = "amdgpu:gfx1100", .compilerOptions = {"-ffast-math"}}));
    expectAllTheSame(record(write("expanded.cu", readFile(input)),
                            {.target = "nvptx:sm_80", .includeFolders = {testInput("wrong")}}));
    for (const char* target : {"intel:dg2", "intel:skl"})
        expectAllTheSame(record(testInput("wrong/lowered.cl"), {.target = target}));
}

TEST_F(Validating, ReadsAndShufflesBlocksAsIntelsExtensionSays) {
    const Trace trace = record(testInput("wrong/lowered.cl"), {.target = "intel:dg2"});
    const protocol::KernelExecuted executed = must(
        validate::executeKernel(trace, must(validate::runnableSteps(trace, "blocks")).last,
                                {.launch = {.kernel = "blocks",
                                            .groups = {1, 1, 1},
                                            .groupSize = {16, 1, 1},
                                            .arguments = {must(validate::parseArgument("in", "iota"))}}}));
    EXPECT_THAT(validate::listWritten(executed).toStdString(),
                HasSubstr("out[8]: 11 12 13 14 15 16 17 18\nout[16]: 0 1 2 3"));
}

TEST_F(Validating, TellsTheKernelsOwnMistakesAtTheirLines) {
    const QString input = testInput("wrong/undefined.cl");
    for (const char* target : {"amdgpu:gfx1100", "nvptx:sm_80"}) {
        const Trace trace = record(input, {.target = target});
        for (const auto& [kernel, words] : {std::pair("bounds", "out of bounds"),
                                            {"unset", "uninitialised"},
                                            {"mirror", "data race"},
                                            {"parted", "barrier that"}}) {
            const validate::Validation found = check(trace, kernel);
            EXPECT_EQ(found.verdict(), Verdict::UndefinedInput) << told(trace, found);
            EXPECT_FALSE(found.culprit());
            EXPECT_THAT(
                told(trace, found),
                AllOf(HasSubstr(words),
                      HasSubstr("undefined.cl:" +
                                std::to_string(lineWith(readFile(input), std::string("// ") + words) + 1))));
        }
        EXPECT_EQ(check(trace, "idle").verdict(), Verdict::NothingWritten);
        EXPECT_THAT(told(trace, check(trace, "endless", {.instructionLimit = 100'000})),
                    HasSubstr("endless loop"));
    }
}

TEST_F(Validating, NamesWhatItDoesNotKnow) {
    const Trace trace = record(write("clock.ll", R"(target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @now(ptr %out) {
  %time = call i32 @llvm.nvvm.read.ptx.sreg.clock()
  store i32 %time, ptr %out
  ret void
})"));
    const validate::Validation found = check(trace);
    EXPECT_EQ(found.verdict(), Verdict::Unsupported);
    EXPECT_FALSE(found.checkedThrough());
    EXPECT_THAT(told(trace, found), HasSubstr("does not know llvm.nvvm.read.ptx.sreg.clock"));
}

TEST_F(Validating, FastMathIsNoMiscompileUnlessTheUserWantsExactNumbers) {
    const Trace trace =
        record(testInput("kahan.hip"), {.target = "amdgpu:gfx90a", .compilerOptions = {"-ffast-math"}});
    EXPECT_EQ(check(trace).verdict(), Verdict::Same);
    const validate::Validation exact = check(trace, {}, {.strictness = {.isExact = true}});
    EXPECT_THAT(blamed(trace, exact), testing::AnyOf("instcombine", "early-cse", "reassociate"));
    EXPECT_THAT(told(trace, exact), HasSubstr("where the numbers first move"));
    EXPECT_TRUE(check(trace, {}, {.strictness = {.tolerance = "1e-9"}}).isAlarm());
    EXPECT_FALSE(check(trace, {}, {.strictness = {.tolerance = "0.5"}}).isAlarm());

    const Trace strict = record(testInput("kahan.hip"), {.target = "amdgpu:gfx90a"});
    EXPECT_EQ(check(strict, {}, {.strictness = {.isExact = true}}).verdict(), Verdict::Same);
}

TEST_F(Validating, CanBeCancelled) {
    const Trace trace = record(testInput("wrong/div24.ll"), {.llvm = 16});
    std::stop_source stop;
    EXPECT_EQ(errorOf(validate::validateKernel(trace, {.launch = {.kernel = "k", .seeds = 100'000'000},
                                                       .replay = {.stop = stop.get_token()},
                                                       .onProgress = [&](int) { stop.request_stop(); }})),
              errorOf(Result<>(fail("cancelled"))));
    EXPECT_THAT(must(validate::keptValidations(trace)), testing::IsEmpty());
}

} // namespace
} // namespace irscope::test

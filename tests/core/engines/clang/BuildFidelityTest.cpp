// A recorded build has the instructions that clang writes when the same command is run by itself.
#include "core/assembly/Listings.h"
#include "core/support/Words.h"
#include "tests/support/Fixtures.h"

#include <QRegularExpression>

namespace irscope::test {
namespace {

using testing::HasSubstr;
using testing::Values;

const char* const kRuntimeKernel = R"(#include <hip/hip_runtime.h>
__global__ void wave(float* p) { p[threadIdx.x] = sinf(p[blockIdx.x]) + __shfl_down(p[0], 1); }
)";

/// This reader is the test's own, so that it shares no mistake with irscope's self-check.
QString instructionsIn(const std::string& assembly) {
    static const QRegularExpression instruction(R"(^\t([a-z@].*?)\s*(//.*|; .*)?$)",
                                                QRegularExpression::MultilineOption);
    QStringList lines;
    for (const QRegularExpressionMatch& match : instruction.globalMatch(toQString(assembly)))
        lines << match.captured(1);
    return lines.join(u'\n');
}

class BuildFidelity : public WithFiles {
protected:
    void SetUp() override { REQUIRE_ENGINES(22); }

    /// Returns those instructions.
    std::string expectInstructionsOf(const QString& flags, const QString& source) {
        const QStringList command = QStringList{"clang++-22"} + flags.split(u' ') + QStringList{source};
        const Finished plain = shell(shellQuoted(command) + " -S -o -");
        EXPECT_EQ(plain.status, 0) << plain.err;
        const Trace trace =
            record(source, {.command = command + QStringList{"-c"}, .commandFolder = path(".")});
        EXPECT_EQ(trace.job().plan.engine, "llvm-22");
        const QString expected = instructionsIn(plain.out);
        EXPECT_GT(expected.count(u'\n'), 10);
        EXPECT_EQ(instructionsIn(must(listingOf(trace, listingKindsOf(trace.job()).front(), {})).text),
                  expected);
        return toBytes(expected);
    }
};

class BuildFlags : public BuildFidelity, public testing::WithParamInterface<const char*> {};

TEST_P(BuildFlags, CountForHipAndForCuda) {
    const QString flags = QString(" -nogpuinc -nogpulib --cuda-device-only -DTILE=2 ") + GetParam();
    expectInstructionsOf("-x hip --offload-arch=gfx90a" + flags, testInput("gemm.hip"));
    expectInstructionsOf("-x cuda --offload-arch=sm_90 --cuda-feature=+ptx78 -Wno-unknown-cuda-version" +
                             flags,
                         testInput("gemm.hip"));
}

INSTANTIATE_TEST_SUITE_P(Each, BuildFlags,
                         Values("-O0", "-O1", "-O3", "-Os", "-Oz", "-O3 -ffast-math", "-O3 -ffp-contract=off",
                                "-O3 -fno-slp-vectorize", "-O3 -fno-unroll-loops", "-O3 -g",
                                "-O3 -mllvm -unroll-threshold=10", "-O2 -fno-inline"));

TEST_F(BuildFidelity, HoldsWithTheRealHeadersAndDeviceLibrariesOfHip) {
    if (findRocm() != "/usr" && !qEnvironmentVariableIsSet("CI"))
        GTEST_SKIP() << "this needs Debian's libamdhip64-dev and rocm-device-libs";
    EXPECT_THAT(expectInstructionsOf("-x hip --offload-arch=gfx1030 -O3 --cuda-device-only --rocm-path=/usr "
                                     "-mcode-object-version=4 -D__AMDGCN_WAVEFRONT_SIZE=32 "
                                     "--rocm-device-lib-path=" +
                                         findRocmDeviceLibraries(),
                                     write("wave.hip", kRuntimeKernel)),
                HasSubstr("ds_bpermute"));
    // Without a command, irscope finds those headers itself.
    EXPECT_TRUE(hasAssembly(record(path("wave.hip"), {.target = "amdgpu:gfx1030"})));
}

TEST_F(BuildFidelity, HoldsForOpenClAndForAPassPlugin) {
    expectInstructionsOf("-x cl -target amdgcn-amd-amdhsa -mcpu=gfx1100 -nogpulib -cl-fast-relaxed-math",
                         example("blur.cl"));
    expectInstructionsOf("-x hip --offload-arch=gfx1100 -nogpuinc -nogpulib --cuda-device-only -O2 "
                         "-fpass-plugin=" IRSCOPE_TEST_PLUGIN,
                         example("transpose.hip"));
    EXPECT_GT(stepOf(must(Trace::open(path("run2.irscope"))), "NeverWrapPass"), 0);
}

TEST_F(BuildFidelity, IrThatClangLeftGoesOnAsClangWould) {
    for (const QString flags :
         {"-x hip --offload-arch=gfx90a -O3", "-x cuda --offload-arch=sm_80 --cuda-feature=+ptx78 -O3",
          "-x hip --offload-arch=gfx1100 -Os"}) {
        const QString clang = "clang++-22 -w -nogpuinc -nogpulib --cuda-device-only -DTILE=2 " + flags +
                              u' ' + shellQuoted(testInput("gemm.hip"));
        ASSERT_EQ(shell(clang + " -c -emit-llvm -Xclang -disable-llvm-passes -o left.bc").status, 0);
        const Trace trace = record(path("left.bc"));
        EXPECT_EQ(instructionsIn(must(listingOf(trace, listingKindsOf(trace.job()).front(), {})).text),
                  instructionsIn(shell(clang + " -S -o -").out));
        EXPECT_THAT(toBytes(trace.job().input.notes.join(u' ')), HasSubstr("does not tell"));
    }
}

} // namespace
} // namespace irscope::test

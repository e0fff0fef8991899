// NVIDIA's machine code, and libdevice.
#include "core/replay/Sass.h"
#include "core/assembly/Links.h"
#include "core/assembly/Statistics.h"
#include "core/replay/Replay.h"
#include "core/support/Words.h"
#include "tests/support/Fixtures.h"

namespace irscope::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Nvidia : public WithFiles {
protected:
    void SetUp() override { REQUIRE_ENGINES(22); }
};

TEST_F(Nvidia, SassLeadsToItsPtxAndItsIr) {
    REQUIRE_CUDA_TOOL("ptxas");
    REQUIRE_CUDA_TOOL("nvdisasm");
    const Trace trace = record(example("dot.cu"));
    must(Sass().fetch(trace, {}));
    must(AssemblyLinks().fetch(trace, {}));
    const Artifact sass = must(listingOf(trace, ListingKind::Sass, "dot"));
    const Links links = must(linksOf(trace, sass));
    const auto related = links.relatedTo(Links::Assembly, lineWith(sass.text, "STG"));
    EXPECT_THAT(std::string(splitLines(links.visa).at(related[Links::Visa].at(0))), HasSubstr("st.global"));
    EXPECT_THAT(std::string(splitLines(links.ir).at(related[Links::Ir].at(0))), HasSubstr("store float"));
}

TEST_F(Nvidia, SassHasItsSpillsMarkedAndItsRealRegisters) {
    REQUIRE_CUDA_TOOL("ptxas");
    REQUIRE_CUDA_TOOL("nvdisasm");
    const QString source = testInput("gemm.hip");
    const Trace trace = record(source, {.command = {"clang++-22", "-x", "cuda", "-nogpuinc", "-nogpulib",
                                                    "-O3", "-DTILE=4", "--offload-arch=sm_80", "-Xcuda-ptxas",
                                                    "-maxrregcount=32", "--cuda-device-only", "-c", source},
                                        .commandFolder = path(".")});
    must(Sass().fetch(trace, {}));
    const KernelStatistics kernel =
        must(statisticsOf(trace, /*usePtxas=*/true, {}, ListingKind::Sass)).back();
    EXPECT_EQ(kernel.figures.at("registers"), 32);
    EXPECT_GT(kernel.spillInstructions, 0);
}

TEST_F(Nvidia, WithoutItsToolsSassSaysWhatToInstall) {
    ASSERT_EQ(run("irscope run -o t " + shellQuoted(example("stencil-nvptx.ll"))).status, 0);
    const Finished refused =
        run("mkdir none && export PATH=$PWD/none CUDA_PATH=$PWD/none && irscope asm t --kind sass");
    if (refused.status == 0)
        GTEST_SKIP() << "the toolkit is in a place where irscope always looks";
    EXPECT_THAT(refused.err, AllOf(HasSubstr("nvdisasm"), HasSubstr("nstall")));
}

TEST_F(Nvidia, LibdeviceIsLinkedInAStepOfItsOwn) {
    const Trace trace = record(testInput("nvptx_libdevice_call.ll"));
    const std::string ptx = must(listingOf(trace, ListingKind::Ptx, {})).text;
    if (findLibdevice().isEmpty()) {
        EXPECT_THAT(toBytes(trace.job().input.notes.join(u' ')), HasSubstr("libdevice was not found"));
        GTEST_SKIP() << "libdevice is not installed";
    }
    EXPECT_TRUE(trace.timeline().steps()[stepOf(trace, "link-libdevice")].changed());
    EXPECT_THAT(ptx, Not(HasSubstr(".extern .func")));
}

} // namespace
} // namespace irscope::test

// Pressure on what the real compilers make, against their own figures.
#include "core/assembly/Listings.h"
#include "core/breakpoints/Search.h"
#include "core/engines/Ptxas.h"
#include "core/pressure/Peaks.h"
#include "core/replay/Uniformity.h"
#include "core/repro/Bisection.h"
#include "core/source/LineCosts.h"
#include "core/support/Words.h"
#include "core/trace/StepNames.h"
#include "tests/support/Fixtures.h"

#include <QRegularExpression>

namespace irscope::test {
namespace {

using testing::HasSubstr;

int largestMatchIn(const std::string& text, const char* pattern) {
    int largest = 0;
    for (const QRegularExpressionMatch& match :
         QRegularExpression(pattern, QRegularExpression::MultilineOption).globalMatch(toQString(text)))
        largest = std::max(largest, match.captured(1).toInt());
    return largest;
}

class PressureOfRuns : public WithFiles {
protected:
    void SetUp() override { REQUIRE_ENGINES(22); }

    Trace recordGemm(const char* target) {
        return record(testInput("gemm.hip"),
                      {.target = target, .macros = {"TILE=8"}, .buildFolder = kNoDatabase});
    }
    Trace recordTwiddles() {
        return record(testInput("amdgpu_unroll_keeps_twiddles.cl"), {.target = "amdgpu:gfx906"});
    }
};

TEST_F(PressureOfRuns, OnMachineCodeItIsThatOfLlvmsOwnPrinter) {
    const Trace trace = record(example("polynomial-amdgpu.ll"));
    const std::string printed = shell("opt-22 -O3 " + shellQuoted(example("polynomial-amdgpu.ll")) +
                                      " | llc-22 -O3 -stop-after=machine-scheduler | llc-22 -x mir "
                                      "-run-pass=amdgpu-print-rp -filetype=null 2>&1")
                                    .out;
    PerClass peak{};
    for (const Artifact& listing : must(listingsByKernel(trace, ListingKind::Isa))) {
        // Stopping after the scheduler also runs the pass that the target puts after it.
        const Pressure::Ptr pressure = must(
            Pressure::of(trace, *must(findCode(trace.timeline(), "si-form-memory-clauses", listing.name))));
        std::ranges::transform(peak, pressure->peak(), peak.begin(), std::ranges::max);
    }
    EXPECT_GT(peak.front(), 3);
    EXPECT_EQ(peak[0], largestMatchIn(printed, R"(^ +\d+ +(\d+))"));
    EXPECT_EQ(peak[1], largestMatchIn(printed, R"(^ +(\d+) +\d+)"));
}

TEST_F(PressureOfRuns, OnSassItIsThatOfNvdisasm) {
    REQUIRE_CUDA_TOOL("ptxas");
    REQUIRE_CUDA_TOOL("nvdisasm");
    const Trace trace = recordGemm("nvptx:sm_80");
    must(Sass().fetch(trace, {}));
    int peak = 0;
    for (const Artifact& listing : must(listingsByKernel(trace, ListingKind::Sass)))
        peak = std::max(peak, must(Pressure::of(listing, trace.job()))->peak().front());
    const QString cubin =
        write("k.cubin",
              must(assemblePtx(must(listingOf(trace, ListingKind::Ptx, {})).text, trace.job(), {})).cubin);
    EXPECT_GT(peak, 128);
    EXPECT_NEAR(peak,
                largestMatchIn(execute(must(findCudaTool("nvdisasm")), {"-plr", "-lrm", "count", cubin}).out,
                               R"(; *// \| *(\d+))"),
                3);
}

TEST_F(PressureOfRuns, OnXeItIsWithinAFifthOfIgcsFigure) {
    REQUIRE_ENGINES(kIntel);
    const QString source = write("k.cl", "#define R 4\n" + readFile(testInput("carried_stencil.cl")));
    const QString options =
        "IGC_VISAOptions=-nolocalra"; // IGC prints its figure only where it colours a graph
    const Trace trace = record(source, {.environment = {options}});
    const int theirs = largestMatchIn(
        shell("IGC_VISAOptions='-nolocalra -dumpRPE' ocloc compile -device dg2 -file k.cl 2>&1").out,
        R"(^\[(\d+)\])");
    EXPECT_GT(theirs, 40);
    EXPECT_NEAR(must(Pressure::of(must(listingsByKernel(trace, ListingKind::Isa)).front(), trace.job()))
                    ->peak()
                    .front(),
                theirs, theirs / 5.0);
}

TEST_F(PressureOfRuns, ThePeakLeadsToThePassThatKeepsValuesAlive) {
    const Trace trace = recordTwiddles();
    EXPECT_TRUE(std::ranges::none_of(must(Peaks::of(trace, "twice")).points, &Peaks::Point::isEstimate));
    must(Uniformity("twice").fetch(trace));
    const Peaks peaks = must(Peaks::of(trace, "twice"));
    const Peaks::Point& rise = *peaks.largestRise();
    EXPECT_EQ(trace.timeline().passOf(rise.step).key(), "early-cse");
    EXPECT_TRUE(rise.isEstimate);
    EXPECT_EQ(peaks.at(stepOf(trace, "sroa#1", "twice"))->peak, std::nullopt);
    EXPECT_THAT(errorOf(Pressure::of(trace, *must(findCode(trace.timeline(), "sroa#1", "twice")))),
                HasSubstr("inlined"));

    const Pressure::Ptr pressure = must(Pressure::of(trace, *trace.timeline().codeAt("twice", rise.step)));
    const std::vector<LiveValue> live = pressure->liveAt(pressure->peakLine());
    // Each of the 23 later factors is two doubles.
    EXPECT_GE(std::ranges::count_if(live,
                                    [&](const LiveValue& value) {
                                        return pressure->textAt(value.definition).contains("fmuladd");
                                    }),
              2 * 23);

    const std::vector<Hit> hits =
        must(findHits(trace, must(makeBreakpoint(trace.timeline(), "pressure", "64", {})),
                      {.last = trace.timeline().stepCount() - 1}));
    ASSERT_EQ(hits.size(), 1U);
    EXPECT_EQ(hits.front().step, rise.step);
}

TEST_F(PressureOfRuns, WhatIsLiveAddsUpToTheFigureOfEachLine) {
    const Trace trace = recordGemm("amdgpu:gfx90a");
    const QString kernel = must(findFunction(trace.timeline(), "gemm<float"));
    must(Uniformity(kernel).fetch(trace));
    std::vector<Pressure::Ptr> all{
        must(Pressure::of(must(listingOf(trace, ListingKind::Isa, kernel)), trace.job()))};
    for (const char* step : {"codegenprepare", "amdgpu-isel", "machine-scheduler", "postmisched"})
        all.push_back(must(Pressure::of(trace, *must(findCode(trace.timeline(), step, kernel)))));
    for (const Pressure::Ptr& pressure : all) {
        EXPECT_GT(pressure->peak().front(), 30);
        for (int line = 0; line < pressure->lineCount(); line += 7) {
            PerClass sum{};
            for (const LiveValue& value : pressure->liveAt(line))
                sum.at(static_cast<int>(value.registerClass)) += static_cast<int>(value.registers);
            ASSERT_EQ(sum, pressure->at(line).value_or(PerClass())) << pressure->textAt(line).toStdString();
        }
    }
}

TEST_F(PressureOfRuns, ABisectionFindsTheStepAboveALimit) {
    const Trace trace = record(example("polynomial-amdgpu.ll"));
    const repro::Symptom never{.kind = repro::Symptom::Kind::PressureExceeds, .limit = 250};
    EXPECT_FALSE(must(repro::bisect(trace, never)).step);
    const Trace twiddles = recordTwiddles();
    EXPECT_TRUE(
        must(repro::bisect(twiddles, {.kind = repro::Symptom::Kind::PressureExceeds, .limit = 60})).step);
}

TEST_F(PressureOfRuns, ASourceLinePaysForWhatWasInlinedThere) {
    const Trace trace = recordGemm("amdgpu:gfx90a");
    must(AssemblyLinks().fetch(trace));
    const Artifact listing =
        must(listingOf(trace, ListingKind::Isa, must(findFunction(trace.timeline(), "gemm<double"))));
    LineCosts costs = must(lineCostsOf(*must(SourceMap::of(trace)), listing));
    const std::string source = readFile(testInput("gemm.hip"));
    const LineCost products = costs[{"gemm.hip", lineWith(source, "+= As") + 1}];
    EXPECT_GE(products.instructions - products.spills, 2 * 8 * 8);
    EXPECT_GT(products.spills, 0);
    EXPECT_EQ(products.peak, 128);
    const LineCost barrier = costs[{"gemm.hip", lineWith(source, "sync();") + 1}];
    EXPECT_GT(barrier.instructions, 0);
}

} // namespace
} // namespace irscope::test

// Assembly that comes alone has the figures of the run that made it.
#include "core/budget/KernelReport.h"
#include "tests/support/Fixtures.h"

namespace irscope::test {
namespace {

using testing::HasSubstr;

class LoneListing : public WithFiles {
protected:
    void SetUp() override { REQUIRE_ENGINES(kIntel, 22); }

    static QStringList figuresOf(const Trace& trace) {
        QStringList lines;
        for (const KernelReport& report : must(reportsOf(trace, /*runsTools=*/false)))
            lines << QString("%1: %2 instructions, %3 registers, %4 live")
                         .arg(report.kernel)
                         .arg(report.instructions)
                         .arg(report.figure("registers").value_or(0))
                         .arg(report.figure("peakLiveRegisters")
                                  .value_or(report.figure("peakVirtualRegisters").value_or(0)));
        return lines;
    }
};

TEST_F(LoneListing, OfEachVendor) {
    for (const char* name : {"blur.cl", "polynomial-amdgpu.ll", "stencil-nvptx.ll"}) {
        const Trace live = record(example(name));
        const Trace alone =
            record(write("listing", must(listingOf(live, listingKindsOf(live.job()).front(), {})).text));
        EXPECT_EQ(alone.job().plan.target.toString(), live.job().plan.target.toString());
        EXPECT_EQ(figuresOf(alone), figuresOf(live));
        shell("sed 's/$/ /' listing > spaced");
        EXPECT_EQ(figuresOf(record(path("spaced"))), figuresOf(live)) << name;
        EXPECT_THAT(run("irscope run listing -o t && irscope pressure t asm").out,
                    HasSubstr("The peak is at"))
            << name;
    }
}

TEST_F(LoneListing, OfVisaOrWithoutComments) {
    run("irscope run '" + example("blur.cl") + "' -o t && irscope asm t --kind visa > k.visaasm");
    EXPECT_GT(must(statisticsOf(record(path("k.visaasm")), false)).at(1).mix.at("memory"), 0);
    for (const char* name : {"polynomial-amdgpu.ll", "stencil-nvptx.ll"}) {
        shell("opt-22 -O3 '" + example(name) +
              "' -o m.bc && llc-22 m.bc -o full.s && llc-22 m.bc -asm-verbose=0 -o bare.s");
        const auto countsOf = [&](const QString& file) {
            std::map<QString, int> counts;
            for (const KernelStatistics& kernel : must(statisticsOf(record(path(file)), false)))
                counts[kernel.kernel] = kernel.instructions;
            return counts;
        };
        EXPECT_EQ(countsOf("bare.s"), countsOf("full.s")) << name;
    }
}

TEST_F(LoneListing, ACodeObjectIsDisassembledAndCanBeCompared) {
    shell("opt-22 -O3 -mcpu=gfx1100 '" + example("polynomial-amdgpu.ll") +
          "' -o m.bc && llc-22 -mcpu=gfx1100 m.bc -o m.s && llc-22 -mcpu=gfx1100 m.bc -filetype=obj -o m.o");
    const Trace object = record(path("m.o"));
    EXPECT_EQ(figuresOf(object).filter("polynomial"), figuresOf(record(path("m.s"))).filter("polynomial"));
    EXPECT_THAT(run("llc-22 -O0 m.bc -o slow.s; irscope run m.o -o a && irscope run slow.s -o b && irscope "
                    "compare a b")
                    .out,
                HasSubstr("polynomial"));
}

} // namespace
} // namespace irscope::test

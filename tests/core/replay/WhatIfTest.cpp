// Variations on a run, and its profile.
#include "core/analysis/Profile.h"
#include "core/replay/ModuleOptions.h"
#include "core/replay/SkippablePasses.h"
#include "core/replay/StepDebugging.h"
#include "tests/support/Fixtures.h"

#include <QStandardPaths>

namespace irscope::test {
namespace {

using testing::HasSubstr;

class WhatIf : public WithFiles {
protected:
    void SetUp() override { REQUIRE_ENGINES(kIntel, 22); }
};

TEST_F(WhatIf, KnowsWhichPassesLlvmRefusesToSkip) {
    const QString input = example("stencil-nvptx.ll");
    int required = 0;
    int index = 0;
    for (const PipelineEntry& entry : must(pipelineOf(record(input), {}))) {
        if (entry.stage == "Input" || ++index % 9 != 0)
            continue;
        required += entry.obstacle.isEmpty() ? 0 : 1;
        EXPECT_EQ(tryRecord(input, {.skips = {entry.label}}).has_value(), entry.obstacle.isEmpty())
            << entry.label.toStdString();
    }
    EXPECT_GT(required, 0);
}

TEST_F(WhatIf, AStepsModuleGoesThroughTheNextPassAsItDidInTheRun) {
    for (const auto& [input, pass, function] :
         {std::tuple("polynomial-amdgpu.ll", "sroa#1", "horner"), {"blur.cl", "igc-legalization", "blur"}}) {
        const Trace trace = record(example(input));
        const int step = stepOf(trace, pass, function);
        const Trace alone = record(write("edited.ll", must(moduleAt(trace, step - 1)).text),
                                   optionsForModuleOf(trace.job(), trace.timeline().passOf(step).argument));
        EXPECT_EQ(alone.timeline().instructionsAt(function, alone.timeline().stepCount() - 1),
                  trace.timeline().instructionsAt(function, step));
    }
}

TEST_F(WhatIf, GdbGetsTheWorkerJustBeforeTheCrash) {
    REQUIRE_PROGRAM("gdb");
    const Trace trace = record(testInput("igc_shift_i96.ll"));
    Finished debugger;
    must(debugStep(trace, trace.timeline().failedStep().value(), {}, [&](const QStringList& command) {
        debugger =
            execute(command.front(), command.sliced(1) + QStringList{"-batch", "-ex", "backtrace", "-ex",
                                                                     "continue", "-ex", "kill"});
    }));
    if (contains(debugger.err, "ptrace"))
        GTEST_SKIP() << "this machine lets no debugger attach";
    EXPECT_THAT(debugger.out,
                testing::AllOf(HasSubstr("awaitDebugger"), HasSubstr("SIGSEGV"), HasSubstr("libigc")));
    EXPECT_THAT(errorOf(debugStep(trace, 0, {}, {})), HasSubstr("is no pass"));
}

TEST_F(WhatIf, TheProfileAccountsForAllGrowth) {
    const Trace trace = record(example("polynomial-amdgpu.ll"));
    const Timeline& timeline = trace.timeline();
    const std::vector<PassCost> costs = profileOf(timeline, "polynomial", true);
    int growth = 0;
    for (const PassCost& cost : costs)
        growth += cost.growth;
    EXPECT_EQ(growth, timeline.instructionsAt("polynomial", timeline.stepCount() - 1) -
                          timeline.instructionsAt("polynomial", 0));
    EXPECT_TRUE(std::ranges::is_sorted(costs, std::greater(), &PassCost::nanoseconds));
    EXPECT_GT(profileOf(timeline, "polynomial", false).size(), costs.size());
}

} // namespace
} // namespace irscope::test

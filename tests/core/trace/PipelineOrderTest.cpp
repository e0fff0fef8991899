// Rows follow the pipeline's real order, and the plot shows only counts that there were.
#include "core/analysis/Outline.h"
#include "core/compare/Alignment.h"
#include "core/engines/Registry.h"
#include "core/replay/SkippablePasses.h"
#include "core/repro/PassPipeline.h"
#include "core/repro/Recipes.h"
#include "core/trace/StepNames.h"
#include "tests/support/Fixtures.h"

namespace irscope::test {
namespace {

struct Example {
    const char* name;
    QString input;
    int engine;
    JobOptions options;
};

std::vector<Example> examples() {
    return {{"IntelBlur", example("blur.cl"), kIntel, {}},
            {"IntelHistogram", example("histogram.cl"), kIntel, {}},
            {"IntelRetry", testInput("spills.cl"), kIntel, {}},
            {"Amdgpu22", example("polynomial-amdgpu.ll"), 22, {}},
            {"Amdgpu16", example("polynomial-amdgpu.ll"), 16, {.llvm = 16}},
            {"AmdgpuUnrolled", testInput("amdgpu_unroll_keeps_twiddles.cl"), 22, {.target = "amdgpu:gfx906"}},
            {"Nvptx16", example("stencil-nvptx.ll"), 16, {}},
            {"Nvptx22", example("blur.cl"), 22, {.target = "nvptx"}},
            {"Spirv", example("saturate-spirv.ll"), 22, {}}};
}

class Order : public WithFiles, public testing::WithParamInterface<Example> {
protected:
    void SetUp() override { REQUIRE_ENGINES(GetParam().engine); }
};

/// The legacy pass manager is given its passes in order, and so they are numbered. The optimiser prints its
/// own.
TEST_P(Order, IsThatOfThePipeline) {
    const Trace trace = record(GetParam().input, GetParam().options);
    const Timeline& timeline = trace.timeline();
    const QStringList printed =
        GetParam().engine == kIntel
            ? QStringList()
            : repro::PassPipeline(compilerOf(trace.job()).expandedPipeline(trace.job(), {})).passes();
    qsizetype placeInPrinted = 0;
    int lastNumber = -1;
    const Outline outline(timeline, {.changedOnly = false});
    for (const Outline::Row& row : outline.rows) {
        const Pass& pass = timeline.passOf(row.step);
        EXPECT_TRUE(std::ranges::is_sorted(row.steps));
        // A loop manager runs these first, and the printed pipeline does not show them.
        if (pass.isInterlude() ||
            (pass.stage == "Optimize" && (pass.key() == "loop-simplify" || pass.key() == "lcssa")))
            continue;
        if (pass.stage != "Optimize") {
            EXPECT_LT(std::exchange(lastNumber, timeline.steps()[row.step].pass),
                      timeline.steps()[row.step].pass)
                << pass.key().toStdString();
            continue;
        }
        const auto isThePass = [&](const QString& each) {
            return each.section(u'<', 0, 0) == pass.key().section(u'<', 0, 0);
        };
        if (std::ranges::none_of(printed, isThePass))
            continue;
        placeInPrinted =
            std::find_if(printed.begin() + placeInPrinted, printed.end(), isThePass) - printed.begin() + 1;
        ASSERT_LE(placeInPrinted, printed.size()) << pass.key().toStdString() << '#' << pass.occurrence;
    }
    EXPECT_GT(lastNumber, 20);
}

TEST_P(Order, GivesCountsThatThereWere) {
    const Trace trace = record(GetParam().input, GetParam().options);
    const Timeline& timeline = trace.timeline();
    for (const QString& function : timeline.definedFunctions() + QStringList{QString()}) {
        int total = 0;
        for (int step = 0; step < timeline.stepCount(); ++step)
            total += timeline.deltaOf(step, function);
        const Outline outline(timeline, {.function = function, .changedOnly = false});
        for (int row = 0; row < std::ssize(outline.rows); ++row) {
            EXPECT_GE(outline.rows[row].instructions, 0);
            EXPECT_EQ(outline.rowAtOrBefore(timeline, outline.rows[row].step), row);
            if (function.isEmpty()) {
                EXPECT_EQ(stepsOf(timeline, {.step = outline.rows[row].step, .wholePass = true}),
                          outline.rows[row].steps);
            }
        }
        EXPECT_EQ(outline.rows.back().instructions, total);
    }
}

INSTANTIATE_TEST_SUITE_P(Examples, Order, testing::ValuesIn(examples()),
                         [](const auto& test) { return test.param.name; });

using OrderOfLoopPasses = WithFiles;

TEST_F(OrderOfLoopPasses, HoldsInPassesAndInCompare) {
    REQUIRE_ENGINES(22);
    const Trace trace = record(example("polynomial-amdgpu.ll"));
    QStringList listed;
    for (const PipelineEntry& entry : must(pipelineOf(trace, {})))
        listed << entry.label;
    const comparison::Alignment alignment(trace, trace);
    for (const char* loopPass : {"loop-rotate#1", "loop-unroll-full"}) {
        ASSERT_TRUE(listed.contains(loopPass));
        EXPECT_LT(listed.indexOf(loopPass), listed.indexOf("gvn#1"));
        EXPECT_LT(alignment.rowOf(Before, stepOf(trace, loopPass)),
                  alignment.rowOf(Before, stepOf(trace, "gvn#1")));
    }
}

TEST_F(OrderOfLoopPasses, HoldsWhereTheLastFunctionOfAManagerHasNoLoop) {
    REQUIRE_ENGINES(22);
    const Trace trace = record(write("k.ll", "define void @plain() {\n  call void @loop()\n  ret void\n}\n"
                                             "define void @loop() {\n  br label %l\nl:\n  br label %l\n}\n"),
                               {.passes = "cgscc(function(dce,loop(indvars))),function(adce)"});
    QStringList listed;
    for (const PipelineEntry& entry : must(pipelineOf(trace, {})))
        listed << entry.label;
    EXPECT_EQ(listed.join(u' '), "input dce loop-simplify lcssa indvars adce");
}

} // namespace
} // namespace irscope::test

// Two runs against each other.
#include "core/compare/FirstDifference.h"
#include "core/compare/Kernels.h"
#include "core/trace/StepNames.h"
#include "tests/support/Fixtures.h"

#include <set>

namespace irscope::test {
namespace {

using namespace comparison;

class Comparison : public WithFiles {
protected:
    void SetUp() override { REQUIRE_ENGINES(kIntel, 16, 22); }

    static QString labelOf(const Timeline& timeline, int step) {
        return timeline.passOf(step).key() + u'#' + QString::number(timeline.passOf(step).occurrence);
    }

    static QString firstDifference(const Trace& first, const Trace& second) {
        const Alignment alignment(first, second);
        const FirstDifferences differences = must(findFirstDifferences(alignment));
        return differences.all.empty() ? QString()
                                       : labelOf(alignment.timeline(differences.all.front().side),
                                                 differences.all.front().step());
    }

    /// Skips every `stride`th of the passes that change anything, and expects to be told just that one.
    void expectEachSkipToBeNamed(const QString& input, int stride) {
        const Trace whole = record(input);
        EXPECT_EQ(firstDifference(whole, record(input)), "");
        const Timeline& timeline = whole.timeline();
        std::set<int> seen;
        int compared = 0;
        for (int step = 1; step < timeline.stepCount(); ++step) {
            const bool counts = timeline.passOf(step).isOfPipeline() &&
                                !must(compareParts(whole, changedBy(timeline, std::array{step}), {})).empty();
            if (!counts || !seen.insert(timeline.steps()[step].pass).second || seen.size() % stride != 0)
                continue;
            if (const Result<Trace> without = tryRecord(input, {.skips = {labelOf(timeline, step)}})) {
                EXPECT_EQ(firstDifference(whole, *without), labelOf(timeline, step));
                EXPECT_EQ(firstDifference(*without, whole), labelOf(timeline, step));
                ++compared;
            }
        }
        EXPECT_GE(compared, 5);
    }

    static double shareAligned(const Alignment& alignment) {
        const auto both = std::ranges::count_if(alignment.rows(), [](const Alignment::Row& row) {
            return row.place[Before] != kNone && row.place[After] != kNone;
        });
        return static_cast<double>(both) / static_cast<double>(alignment.rows().size());
    }
};

TEST_F(Comparison, NamesThePassThatLlvmSkipped) {
    expectEachSkipToBeNamed(example("polynomial-amdgpu.ll"), 2);
}

TEST_F(Comparison, NamesThePassThatIgcSkipped) {
    expectEachSkipToBeNamed(example("histogram.cl"), 5);
}

TEST_F(Comparison, AlignsOtherDevicesAndOtherVersions) {
    const Alignment devices(record(example("histogram.cl")),
                            record(example("histogram.cl"), {.target = "intel:pvc"}));
    EXPECT_GT(shareAligned(devices), 0.9);
    EXPECT_GT(must(findFirstDifferences(devices)).all.at(0).step(), 1);

    const Alignment versions(record(example("polynomial-amdgpu.ll"), {.llvm = 16}),
                             record(example("polynomial-amdgpu.ll")));
    EXPECT_GT(shareAligned(versions), 0.6);
    for (const char* pass : {"sroa#1", "inline", "machine-scheduler"})
        EXPECT_EQ(versions.rowOf(Before, stepOf(versions.run(Before), pass)),
                  versions.rowOf(After, stepOf(versions.run(After), pass)))
            << pass;
    EXPECT_TRUE(must(diffAtRow(versions, versions.rowOf(Before, stepOf(versions.run(Before), "sroa#1")),
                               "horner", true))
                    .at(0)
                    .diff.empty());
}

TEST_F(Comparison, CanRenameRegistersAway) {
    const auto kernel = [&](const char* name, const char* first, const char* second) {
        return record(write(
            name, QString("target triple = \"amdgcn-amd-amdhsa\"\ndefine float @f(float %a, float %b) {\n"
                          "  %r = fsub float %1, %2\n  ret float %r\n}\n")
                      .arg(first, second)
                      .toStdString()));
    };
    const Trace first = kernel("a.ll", "%a", "%b");
    const Trace second = kernel("b.ll", "%b", "%a");
    const KernelPair plain =
        must(compareKernels(first, second, /*renames=*/false, /*runsTools=*/false)).at(0);
    EXPECT_EQ(plain.section.diff.countChanged(After), 1);
    EXPECT_EQ(plain.figures().at(0).values[Before], plain.figures().at(0).values[After]);
    EXPECT_TRUE(must(compareKernels(first, second, /*renames=*/true, /*runsTools=*/false))
                    .at(0)
                    .section.diff.empty());
}

} // namespace
} // namespace irscope::test

// IGC 2.40: its dumps of our kernels, and where IRSCOPE_TEST_OCLOC names one, a current ocloc itself.
#include "core/assembly/Links.h"
#include "core/assembly/Statistics.h"
#include "core/engines/Registry.h"
#include "core/job/Spirv.h"
#include "core/repro/Bisection.h"
#include "core/runs/Planning.h"
#include "tests/support/Fixtures.h"

namespace irscope::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class CurrentIgc : public WithFiles {
protected:
    void SetUp() override { REQUIRE_ENGINES(kIntel, 22); }
    void TearDown() override {
        for (const Engine* engine : allEngines())
            if (engine->capabilities().isAdded)
                must(removeEngine(engine->id()));
    }

    /// The first line of each of those inputs has the options.
    QString newSpirvOf(const QString& name) const {
        const QString input = testInput("left/" + name);
        shell(toQString(splitLines(readFile(input)).front()).mid(2) + " '" + input + "' -o new.spv");
        return path("new.spv");
    }
};

TEST_F(CurrentIgc, TheFirstTryIsTheResultWhereTheRetryWasDiscarded) {
    const Trace trace = record(example("questions/igc-dumps.tar.xz"));
    const Timeline& timeline = trace.timeline();
    EXPECT_EQ(trace.job().plan.target.toString(), "intel:bmg");
    const KernelStatistics kernel = must(statisticsOf(trace, false)).at(0);
    EXPECT_EQ(kernel.instructions, 429);
    EXPECT_EQ(kernel.figures.at("spillBytes"), 4736);
    EXPECT_EQ(kernel.figures.at("localMemoryBytes"), 0);
    EXPECT_EQ(kernel.mix.at("memory"), 97);
    EXPECT_EQ(timeline.passOf(timeline.stepCount() - 1).name, "(retry discarded)");
    EXPECT_EQ(
        timeline.passOf(must(linksOf(trace, must(listingOf(trace, ListingKind::Isa, "heavy")))).irStep).stage,
        "CG");
}

TEST_F(CurrentIgc, StagesComeInOrderAndNoIdlePassIsBlamed) {
    const Trace trace = record(example("questions/igc-dumps.tar.xz"));
    const Timeline& timeline = trace.timeline();
    QStringList stages;
    for (int step = 0; step < timeline.stepCount(); ++step) {
        const Pass& pass = timeline.passOf(step);
        if (stages.empty() || stages.back() != pass.stage)
            stages << pass.stage;
        EXPECT_TRUE(step < 2 || pass.kind == protocol::StepKind::Reload ||
                    timeline.versionAt(PartKind::NamedMetadata, "IGCMetadata", step) != nullptr)
            << step;
        EXPECT_FALSE(timeline.steps()[step].changed() &&
                     (pass.name.contains("Wrapper") || pass.name.contains("TimeStats")))
            << step;
    }
    EXPECT_THAT(stages, testing::ElementsAre("Input", "Unify", "OPT", "CG", "Unify (retry)", "OPT (retry)",
                                             "CG (retry)"));
}

TEST_F(CurrentIgc, TheDumpedDeviceIsOneThatOclocTakes) {
    unpack(example("questions/igc-dumps.tar.xz"), "dumps");
    shell("rm dumps/*_0*.ll");
    for (const auto& [family, device] :
         {std::pair("4f9", "arl-h"), {"514", "ptl"}, {"53c", "nvl-s"}, {"550", "nvl-p"}, {"564", "cri"}}) {
        shell(QString("sed -i 's/-device 0x[0-9a-f]*/-device 0x%1/' dumps/*_cmd.txt").arg(family));
        EXPECT_EQ(record(path("dumps")).job().plan.target.device, device);
    }
    shell("rm dumps/*_cmd.txt; sed -i 's/platform XE2/platform XE3/' dumps/*.asm");
    EXPECT_EQ(record(path("dumps")).job().plan.target.device, "ptl");
}

TEST_F(CurrentIgc, TheVectorCompilersDumpsImportQuietlyAndRunLive) {
    EXPECT_TRUE(record(testInput("left/vc_before_adaptors.ll")).job().plan.vectorCompiler);
    unpack(testInput("left/igc-2.40-vector.tar.xz"), "dumps");
    EXPECT_THAT(
        run("irscope run dumps -o dumped").err,
        AllOf(HasSubstr("vector compiler"), Not(HasSubstr("QFSFileEngine")), Not(HasSubstr("QIODevice"))));
    EXPECT_EQ(run("irscope run dumps --live --trust -o live").status, 0);
    EXPECT_THAT(run("irscope asm live --stats").out, HasSubstr("fill: "));
}

TEST_F(CurrentIgc, SpirvThatIsNewerThanItsToolsIsCompiled) {
    for (const char* name : {"coop.ll", "cache-control.ll"}) {
        const SpirvModule module = must(readSpirv(must(loadInput(newSpirvOf(name)))));
        EXPECT_THAT(module.text, testing::AnyOf(HasSubstr("newer spirv-dis"), HasSubstr("OpCapability")))
            << name;
    }
    EXPECT_EQ(record(path("new.spv")).run().outcome, Outcome::Succeeded);
    EXPECT_THAT(errorOf(tryRecord(write("cut.spv", readFile(path("new.spv")).substr(0, 50)))),
                HasSubstr("damaged"));
}

TEST_F(CurrentIgc, AnOclocBecomesAnEngineWithItsDevices) {
    const QString ocloc = QStandardPaths::findExecutable("ocloc");
    const QString id = must(addEngine(ocloc, {}, {})).id;
    EXPECT_THAT(must(engineNamed(id).describe()).targets,
                AllOf(testing::Contains("intel:tgllp"), Not(testing::Contains("intel:xe-hpg"))));
    EXPECT_THAT(run("irscope doctor").out, HasSubstr("--engine " + id.toStdString()));
    EXPECT_EQ(must(planRun(must(loadInput(example("blur.cl"))), {.target = "intel:dg2"})).plan.engine, "igc");

    const Trace trace = record(example("blur.cl"), {.target = "intel:xe-hpg", .engine = id});
    EXPECT_EQ(trace.job().plan.target.device, "acm-g10");
    EXPECT_EQ(must(statisticsOf(trace, false)).size(), 2);
    EXPECT_THAT(errorOf(tryRecord(example("blur.cl"), {.target = "intel:dg2,pvc", .engine = id})),
                HasSubstr("knows no device"));
    EXPECT_THAT(errorOf(tryRecord(example("blur.cl"), {.skips = {"EarlyCSE"}, .engine = id})),
                HasSubstr("release build"));
    EXPECT_EQ(run("irscope run '" + example("blur.cl") + "' --engine " + id +
                  " -o t && irscope repro t last -o repro")
                  .status,
              0);
    EXPECT_THAT(readFile(path("repro/run.sh")), HasSubstr("find_tool " + ocloc.toStdString()));
}

TEST_F(CurrentIgc, ADeviceThatOnlyItKnowsSelectsItAndItsPassesCanBeBisected) {
    if (!qEnvironmentVariableIsSet("IRSCOPE_TEST_OCLOC"))
        GTEST_SKIP() << "IRSCOPE_TEST_OCLOC names no current ocloc, and Debian 12 has none";
    const QString id = must(addEngine(qEnvironmentVariable("IRSCOPE_TEST_OCLOC"), {}, {})).id;
    const Trace trace = record(example("blur.cl"), {.target = "intel:bmg"});
    EXPECT_EQ(trace.job().plan.engine, id);
    const auto sizeOf = [](const Trace& each) {
        const std::vector<KernelStatistics> kernels = must(statisticsOf(each, false));
        return kernels.at(0).instructions + kernels.at(1).instructions;
    };
    const int rolled =
        sizeOf(record(example("blur.cl"), {.target = "intel:bmg", .skips = {"LegacyWrappedLoopUnroll"}}));
    EXPECT_LT(rolled, sizeOf(trace));
    const repro::Bisection found = must(repro::bisect(
        trace, {.kind = repro::Symptom::Kind::InstructionsExceed, .limit = (rolled + sizeOf(trace)) / 2},
        {}));
    EXPECT_EQ(trace.timeline().passOf(found.step.value()).name, "LegacyWrappedLoopUnroll");
    EXPECT_EQ(record(newSpirvOf("coop.ll"), {.target = "intel:bmg"}).run().outcome, Outcome::Succeeded);
}

} // namespace
} // namespace irscope::test

// Traces that a release has saved, which each later version must open whole. Never record them again; a new
// format version gets files of its own beside them.
#include "core/analysis/CallGraph.h"
#include "core/analysis/metadata/Tree.h"
#include "core/assembly/Links.h"
#include "core/assembly/Listings.h"
#include "core/assembly/Statistics.h"
#include "core/breakpoints/Breakpoint.h"
#include "core/compare/SelfCheck.h"
#include "core/replay/Replay.h"
#include "core/validate/Validation.h"
#include "tests/support/Fixtures.h"

namespace irscope::test {
namespace {

using testing::HasSubstr;

class ReleasedTraces : public WithFiles {
protected:
    /// Also reads all that the steps refer to.
    Trace open(const QString& name, int steps, std::size_t changes) {
        Trace trace = must(Trace::open(write(name, readFile(IRSCOPE_SOURCE_DIR "/tests/traces/" + name))));
        const Timeline& timeline = trace.timeline();
        EXPECT_EQ(timeline.stepCount(), steps);
        std::size_t seen = 0;
        for (int step = 0; step < timeline.stepCount(); ++step) {
            must(trace.log(step));
            must(trace.definitionsAt(step));
            for (const Change& change : timeline.changesOf(step)) {
                const std::string text = must(trace.text(change));
                EXPECT_EQ(must(trace.layout(change)).lineIds.size(),
                          change.layout != 0 ? splitLines(text).size() : 0);
                must(trace.calls(change));
                ++seen;
            }
        }
        EXPECT_EQ(seen, changes);
        return trace;
    }
};

TEST_F(ReleasedTraces, Version1WithMarks) {
    const Trace trace = open("v1-amdgpu.irscope", 466, 103);
    EXPECT_EQ(trace.job().plan.target.toString(), "amdgpu:gfx1100");
    EXPECT_THAT(trace.job().input.bytes, HasSubstr("@polynomial"));
    EXPECT_EQ(trace.run().versionOf("LLVM"), "22.1.8");
    EXPECT_EQ(must(statisticsOf(trace, false)).at(0).instructions, 35);

    const CallGraph calls = must(CallGraph::after(trace, 0));
    EXPECT_TRUE(calls.functions()[calls.find("polynomial").value()].isEntry());
    const Marks marks = Marks::of(trace);
    EXPECT_EQ(marks.bookmarks.at(182), "the call goes here");
    EXPECT_EQ(marks.breakpoints.at(0).argument, "fmuladd");
}

TEST_F(ReleasedTraces, Version1WithWhatReplaysFetched) {
    const Trace trace = open("v1-intel.irscope", 284, 189);
    EXPECT_FALSE(AssemblyLinks().isFetchableIn(trace));
    const Links links = must(linksOf(trace, must(listingsByKernel(trace, ListingKind::Isa)).at(0)));
    EXPECT_THAT(links.visa, HasSubstr("histogram"));
    EXPECT_THAT(links.ir, HasSubstr("@histogram"));

    const int step = stepOf(trace, "igc-builtin-import");
    const auto tree = must(metadata::Tree::build(trace, step - 1, step, {.search = "histogram"}));
    EXPECT_EQ(tree->caveat(), "");
    EXPECT_FALSE(tree->childrenOf(tree->root()).empty());
}

TEST_F(ReleasedTraces, Version1OfAFailure) {
    const Trace trace = open("v1-failed.irscope", 171, 13);
    EXPECT_EQ(trace.run().outcome, Outcome::Failed);
    ASSERT_EQ(trace.timeline().failedStep(), 170);
    EXPECT_EQ(trace.timeline().passOf(170).key(), "amdgpu-isel");
    EXPECT_THAT(must(trace.log(170)).failure, HasSubstr("Cannot select"));
}

/// These were recorded when headers were stored by the names in their directives, and the optimiser was told
/// no device.
TEST_F(ReleasedTraces, Version1ReplaysAsItWasRecorded) {
    REQUIRE_ENGINES(kIntel, 22);
    for (const auto& [name, text] : {std::pair("v1-headers-intel.irscope", "store i32 5"),
                                     {"v1-headers-clang.irscope", "store i32 5"},
                                     {"v1-no-device.irscope", "fmul half"}}) {
        const Trace trace =
            must(Trace::open(write(name, readFile(IRSCOPE_SOURCE_DIR "/tests/traces/" + QString(name)))));
        int step = trace.timeline().stepCount() - 1;
        while (trace.timeline().passOf(step).stage == "CodeGen")
            --step;
        const Artifact module = must(moduleAt(trace, step));
        EXPECT_EQ(module.warning, "") << name;
        EXPECT_THAT(module.text, HasSubstr(text)) << name;

        // A signature covers the job's text, so that must come out as it went in.
        Database database(trace.path(), Database::Mode::Existing);
        Query stored = database.query("SELECT value FROM properties WHERE name = 'job'");
        ASSERT_TRUE(stored.next());
        EXPECT_EQ(trace.jobText(), stored.text(0));
    }
}

struct Saved {
    const char* file;
    const char* engine;
    int steps;
    std::size_t changes;
    const char* artifacts;
};

/// irscope 0.2.0 saved these.
constexpr auto kSavedInVersion3 = std::to_array<Saved>({
    {"v3-anv.irscope", "anv", 75, 78, "figures isa"},
    {"v3-build.irscope", "llvm-22", 314, 79, "isa located plain remarks uniformity"},
    {"v3-dumps.irscope", "dumps", 5, 40, "attempts figures isa visa visa-ir"},
    {"v3-intel.irscope", "igc", 242, 121,
     "attempts figures isa late-content late-steps launch metadata module uniformity validation visa "
     "visa-ir"},
    {"v3-listing.irscope", "listing", 1, 1, "isa"},
    {"v3-log.irscope", "log", 7, 10, ""},
    {"v3-mlir.irscope", "mlir", 8, 3, ""},
    {"v3-nvptx.irscope", "llvm-16", 242, 46, "located ptx sass"},
    {"v3-ocloc.irscope", "ocloc", 227, 112, "attempts figures isa visa visa-ir"},
    {"v3-radv-llvm.irscope", "llvm-22", 170, 63, "isa"},
    {"v3-radv.irscope", "radv", 14, 18, "figures isa"},
    {"v3-test.irscope", "llvm-22", 3, 4, ""},
    {"v3-through-log.irscope", "llvm-log", 449, 88, "isa"},
});

TEST_F(ReleasedTraces, Version3OfEachEngine) {
    for (const Saved& saved : kSavedInVersion3) {
        SCOPED_TRACE(saved.file);
        const Trace trace = open(saved.file, saved.steps, saved.changes);
        EXPECT_EQ(trace.job().plan.engine, saved.engine);
        EXPECT_EQ(trace.run().outcome, Outcome::Succeeded);
        for (const QString& kind : QString(saved.artifacts).split(u' ', Qt::SkipEmptyParts))
            EXPECT_FALSE(must(trace.artifacts(kind)).empty()) << kind.toStdString();
    }
}

TEST_F(ReleasedTraces, Version3AnswersFromEachKindOfFact) {
    shell("cp '" IRSCOPE_SOURCE_DIR "'/tests/traces/v3-* .");
    for (const auto& [command, answer] : {std::pair("marks v3-intel.irscope", "the compare turns signed"),
                                          {"steps v3-intel.irscope --finalizer pick", "regAlloc"},
                                          {"asm v3-intel.irscope --kind visa", ".kernel \"pick\""},
                                          {"metadata v3-intel.irscope igc-builtin-import", "FuncMD"},
                                          {"show v3-intel.irscope 50", "!IGCMetadata"},
                                          {"divergence v3-intel.irscope", "%in"},
                                          {"pressure v3-build.irscope", "amdgpu-isel"},
                                          {"remarks v3-build.irscope --kind analysis", "VGPRs"},
                                          {"history v3-build.irscope asm transpose v_fma", "clang"},
                                          {"asm v3-nvptx.irscope --kind sass", "EXIT"},
                                          {"asm v3-radv.irscope --stats", "main.fragment"}}) {
        const Finished finished = run(QString("irscope ") + command);
        EXPECT_THAT(finished.out, HasSubstr(answer)) << command << '\n' << finished.err;
    }
    const Trace intel = must(Trace::open(path("v3-intel.irscope")));
    EXPECT_EQ(must(validate::keptValidations(intel)).at(0).stepOfFinding(), stepOf(intel, "instcombine#3"));
    EXPECT_EQ(must(selfCheckOf(must(Trace::open(path("v3-build.irscope"))))).value().difference.size(), 0U);
    EXPECT_EQ(must(Trace::open(path("v3-build.irscope"))).job().options.only,
              QStringList{"transpose<float>"});
}

} // namespace
} // namespace irscope::test

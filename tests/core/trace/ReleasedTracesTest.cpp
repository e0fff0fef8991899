// Traces that a release has saved, which each later version must open whole. Never record them again; a new
// format version gets files of its own beside them.
#include "core/analysis/CallGraph.h"
#include "core/analysis/metadata/Tree.h"
#include "core/assembly/Links.h"
#include "core/assembly/Listings.h"
#include "core/assembly/Statistics.h"
#include "core/breakpoints/Breakpoint.h"
#include "core/replay/Replay.h"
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

} // namespace
} // namespace irscope::test

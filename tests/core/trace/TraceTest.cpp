#include "core/analysis/Outline.h"
#include "core/analysis/metadata/Tree.h"
#include "core/engines/Planner.h"
#include "core/replay/Replay.h"
#include "core/trace/Database.h"
#include "core/trace/StepNames.h"
#include "tests/support/Fixtures.h"

#include <thread>

namespace irscope::test {
namespace {

using testing::HasSubstr;

class TraceTest : public WithFiles {
protected:
    void SetUp() override { REQUIRE_ENGINES(22); }

    Trace recordSmall(const QStringList& compilerOptions = {}) {
        return record(example("polynomial-amdgpu.ll"),
                      {.passes = "sroa,instcombine", .codegen = false, .compilerOptions = compilerOptions});
    }

    static void alter(const Trace& trace, const char* sql) {
        Database database(trace.path(), Database::Mode::Existing);
        database.runScript(sql);
        must(database.status());
    }
};

TEST_F(TraceTest, ASavedCopyHasTheJobTheStepsAndWhatWasFetched) {
    const Trace original = recordSmall();
    const std::string module = must(moduleAt(original, 3)).text;
    must(original.saveAs(write("copy.irscope", "an older file")));

    const Trace copy = must(Trace::open(path("copy.irscope")));
    EXPECT_EQ(toJson(copy.job()), toJson(original.job()));
    EXPECT_EQ(copy.job().input.bytes, readFile(example("polynomial-amdgpu.ll")));
    EXPECT_EQ(copy.run().tools, original.run().tools);
    EXPECT_EQ(copy.timeline().stepCount(), original.timeline().stepCount());
    EXPECT_FALSE(ExactModule(3).isFetchableIn(copy));
    EXPECT_EQ(must(moduleAt(copy, 3)).text, module);
    EXPECT_THAT(errorOf(original.saveAs(path("absent/copy.irscope"))), HasSubstr("cannot save"));
}

TEST_F(TraceTest, LongChainsOfVersionsReadBack) {
    std::vector<std::pair<ContentId, std::string>> stored;
    Database database(recordSmall().path(), Database::Mode::Existing);
    ContentWriter writer(database);

    for (int version = 0; version < 100; ++version) {
        const std::string text = std::string(500, 'x') + std::to_string(version % 70);
        stored.emplace_back(writer.storeVersion(text, 0), text);
    }
    EXPECT_EQ(stored[0].first, stored[70].first);
    std::recursive_mutex mutex;
    for (const auto& [id, text] : stored)
        EXPECT_EQ(must(ContentReader(database, mutex).load(id)), text);
}

TEST_F(TraceTest, ALongTextWithFewChangesIsStoredAsAPatchAndDamageToItsChainIsNoticed) {
    const Trace trace = recordSmall();
    Database database(trace.path(), Database::Mode::Existing);
    ContentWriter writer(database);
    std::string text;
    for (int line = 0; line < 5000; ++line)
        text += "  %" + std::to_string(line) + " = V_ADD_U32 " + std::to_string(line * 7919 % 10007) + '\n';
    const ContentId first = writer.storeVersion(text, 0);
    ContentId last = first;
    for (std::size_t version = 1; version <= 10; ++version)
        last = writer.storeVersion(text.insert(text.find('\n', version * 9001) + 1, "  S_NOP 0\n"), 0);

    std::recursive_mutex mutex;
    EXPECT_EQ(must(ContentReader(database, mutex).load(last)), text);
    {
        Query size = database.query("SELECT length(data) FROM contents WHERE id = ?", last);
        ASSERT_TRUE(size.next());
        EXPECT_LT(size.integer(0), 50);
    }
    database.run("UPDATE contents SET base = ? WHERE id = ?", first, first + 5);
    EXPECT_THAT(errorOf(ContentReader(database, mutex).load(last)), HasSubstr("damaged"));
}

TEST_F(TraceTest, RefusesWhatItCannotReadAndLeavesItAlone) {
    const Trace trace = recordSmall();
    const std::string bytes = readFile(trace.path());
    EXPECT_THAT(errorOf(Trace::open(write("cut.irscope", bytes.substr(0, bytes.size() / 2)))),
                HasSubstr("damaged"));
    EXPECT_EQ(readFile(path("cut.irscope")), bytes.substr(0, bytes.size() / 2));
    EXPECT_THAT(errorOf(Trace::open(example("blur.cl"))), HasSubstr("not an irscope trace"));

    alter(trace, "UPDATE steps SET pass = 999 WHERE id = 2");
    EXPECT_THAT(errorOf(Trace::open(trace.path())), HasSubstr("damaged"));
    alter(trace, "PRAGMA user_version = 99");
    EXPECT_THAT(errorOf(Trace::open(trace.path())), HasSubstr("newer irscope"));
}

TEST_F(TraceTest, NoticesDamagedContent) {
    const Trace trace = recordSmall();
    alter(trace, "UPDATE contents SET data = (SELECT data FROM contents WHERE id = 1)");
    const Trace damaged = must(Trace::open(trace.path()));
    EXPECT_THAT(errorOf(damaged.text(*damaged.timeline().codeAt("horner", 0))), HasSubstr("damaged"));
}

TEST_F(TraceTest, AnEarlierTraceSurvivesARunThatIsRefused) {
    const QString file = recordSmall().path();
    const std::string bytes = readFile(file);
    const Job job =
        must(planJob(must(loadInput(example("polynomial-amdgpu.ll"))), {.skips = {"no-such-pass"}}));
    EXPECT_FALSE(irscope::record(job, file));
    EXPECT_EQ(readFile(file), bytes);
    EXPECT_FALSE(QFile::exists(file + ".partial"));
}

TEST_F(TraceTest, AReplayThatDiffersSaysSo) {
    const Trace trace = recordSmall();
    alter(trace,
          "UPDATE properties SET value = replace(value, 'sroa,instcombine', 'dce,dce') WHERE name = 'job'");
    const Trace altered = must(Trace::open(trace.path()));
    EXPECT_THAT(must(moduleAt(altered, 4)).warning.toStdString(), HasSubstr("differs from the recording"));
    EXPECT_TRUE(ExactModule(4).isFetchableIn(altered));
}

TEST_F(TraceTest, SomeoneElsesOptionsAreReplayedOnlyWithConsent) {
    const Trace own = recordSmall({"-inline-threshold=1"});
    must(moduleAt(own, 1));
    alter(own,
          "UPDATE properties SET value = replace(value, 'threshold=1', 'threshold=2') WHERE name = 'job'");
    const Trace foreign = must(Trace::open(own.path()));
    EXPECT_THAT(errorOf(moduleAt(foreign, 2)),
                testing::AllOf(HasSubstr("-inline-threshold=2"), HasSubstr("--trust")));
    const auto permitAfter = [&](bool answer) {
        return Permit::ask(foreign, [=](const QString&) { return answer; });
    };
    EXPECT_FALSE(permitAfter(false));
    EXPECT_EQ(must(moduleAt(foreign, 2, {.permit = permitAfter(true).value()})).warning, "");
}

TEST_F(TraceTest, ExplainsStepsAndFunctionsThatAreNotThere) {
    const Trace trace = recordSmall();
    const Timeline& timeline = trace.timeline();
    EXPECT_EQ(must(findStep(timeline, "last")), 7);
    EXPECT_EQ(must(findStep(timeline, "SROAPass")), 6);
    EXPECT_THAT(errorOf(findStep(timeline, "8")), HasSubstr("from 0 to 7"));
    EXPECT_THAT(errorOf(findStep(timeline, "sora")), HasSubstr("Did you mean 'sroa'?"));
    EXPECT_THAT(errorOf(findStep(timeline, "sroa#2")), HasSubstr("the last occurrence is #1"));
    EXPECT_EQ(must(findFunction(timeline, "@horner")), "horner");
    EXPECT_THAT(errorOf(findFunction(timeline, "honer")), HasSubstr("Did you mean 'horner'?"));
}

TEST_F(TraceTest, NothingInTheSchemaOfAFileRuns) {
    const Trace trace = recordSmall();
    alter(trace, "CREATE TRIGGER t AFTER INSERT ON properties BEGIN DELETE FROM steps; END");
    EXPECT_TRUE(trace.keepMarks("{}"));
    EXPECT_EQ(must(Trace::open(trace.path())).timeline().stepCount(), trace.timeline().stepCount());

    alter(trace, "DROP TABLE units; CREATE VIEW units AS WITH RECURSIVE r(id) AS (SELECT 0 UNION ALL SELECT "
                 "id + 1 FROM r) "
                 "SELECT id, '[]' AS functions, '' AS loop FROM r");
    EXPECT_THAT(errorOf(Trace::open(trace.path())), HasSubstr("damaged"));
}

/// A write that another process keeps waiting stands for a slow one. It would wait for ten seconds, and then
/// fail.
TEST_F(TraceTest, CanBeReadAndMarkedWhileItIsBeingWritten) {
    const Trace trace = recordSmall();
    Database other(trace.path(), Database::Mode::Existing);
    other.runScript("BEGIN IMMEDIATE");
    std::jthread saver([&] {
        trace.keep({{.kind = "module", .name = "1", .text = "kept"}});
        must(trace.saveAs(path("copy")));
    });
    while (!trace.hasArtifact("module", "1"))
        std::this_thread::yield();
    EXPECT_THAT(must(trace.text(*trace.timeline().codeAt("horner", 0))), HasSubstr("define"));
    other.runScript("ROLLBACK");
    EXPECT_TRUE(trace.keepMarks("{\"new\": 1}"));
    saver.join();

    const Trace reopened = must(Trace::open(trace.path()));
    EXPECT_TRUE(reopened.hasArtifact("module", "1"));
    EXPECT_EQ(reopened.marks(), "{\"new\": 1}");
    EXPECT_TRUE(must(Trace::open(path("copy"))).hasArtifact("module", "1"));
}

TEST_F(TraceTest, AStepThatChangesOnlyIgcsMetadataCountsOnceThatIsKnown) {
    REQUIRE_ENGINES(kIntel);
    const Trace recorded = record(example("histogram.cl"));
    const int allocator = stepOf(recorded, "igc-resource-allocator");
    EXPECT_FALSE(recorded.timeline().changes(allocator, {}));
    // Two replays, which lay out IGC's maps differently.
    must(TrueMetadata({allocator}).fetch(recorded));
    must(completeTrace(recorded));

    for (const Trace& trace : {must(recorded.refreshed()), must(Trace::open(recorded.path()))}) {
        const Outline changedOnly(trace.timeline(), {});
        EXPECT_EQ(changedOnly.rows.at(changedOnly.rowAtOrBefore(trace.timeline(), allocator)).step,
                  allocator);
        for (int step = 1; step < trace.timeline().stepCount(); ++step) {
            if (trace.timeline().passOf(step).unitKind != UnitKind::Module ||
                trace.timeline().steps()[step].changed())
                continue;
            const auto tree = must(metadata::Tree::build(trace, step - 1, step, {.changedOnly = true}));
            EXPECT_EQ(trace.timeline().changes(step, {}), !tree->childrenOf(tree->root()).empty()) << step;
        }
    }
}

} // namespace
} // namespace irscope::test

// Each kind of breakpoint against a scan that looks at the whole state after every step.
#include "core/analysis/DebugLosses.h"
#include "core/analysis/metadata/Tree.h"
#include "core/breakpoints/Search.h"
#include "tests/support/Fixtures.h"

#include <QRegularExpression>

#include <numeric>
#include <set>

namespace irscope::test {
namespace {

using Steps = std::set<int>;
using State = std::map<QString, std::string>;

class Breakpoints : public WithFiles {
protected:
    void SetUp() override { REQUIRE_ENGINES(kIntel, 22); }

    /// Each function's code.
    static State stateAt(const Trace& trace, int step) {
        State state;
        for (const QString& function : trace.timeline().definedFunctions())
            if (const Change* code = trace.timeline().codeAt(function, step);
                code != nullptr && code->instructions > 0)
                state[function] = must(trace.text(*code));
        return state;
    }

    static Steps scan(const Trace& trace, const std::function<bool(int)>& stops) {
        Steps steps;
        for (int step = 0; step < trace.timeline().stepCount(); ++step)
            if (stops(step))
                steps.insert(step);
        EXPECT_FALSE(steps.empty());
        return steps;
    }

    /// Where `differ` holds for some function's text before and after, which is empty if there is none.
    static Steps scanTexts(const Trace& trace,
                           const std::function<bool(const std::string&, const std::string&)>& differ) {
        return scan(trace, [&](int step) {
            State before = stateAt(trace, step - 1);
            State after = stateAt(trace, step);
            return std::ranges::any_of(trace.timeline().definedFunctions(), [&](const QString& name) {
                return differ(before[name], after[name]);
            });
        });
    }

    /// Also checks that continuing in either direction visits the same steps.
    static Steps hitsOf(const Trace& trace, const QString& kind, const QString& argument = {},
                        const QString& function = {}) {
        const Breakpoint breakpoint = must(makeBreakpoint(trace.timeline(), kind, argument, function));
        const int count = trace.timeline().stepCount();
        Steps steps;
        for (const Hit& hit : must(findHits(trace, breakpoint, {.last = count - 1})))
            steps.insert(hit.step);
        for (const int direction : {1, -1}) {
            Steps visited;
            for (int step = direction > 0 ? -1 : count;
                 const std::optional<Hit> hit = must(continueFrom(trace, {breakpoint}, step, direction));)
                visited.insert(step = hit->step);
            EXPECT_EQ(visited, steps) << kind.toStdString() << " in direction " << direction;
        }
        return steps;
    }

    static std::string dump(metadata::Tree& tree, metadata::Item& item, const QString& path) {
        std::string text =
            item.path().startsWith(path) ? (item.path() + u'=' + item.value()).toStdString() : "";
        std::multiset<std::string> children; // their order is no change
        for (const auto& child : tree.childrenOf(item))
            if (path.startsWith(child->path()) || child->path().startsWith(path))
                children.insert(dump(tree, *child, path));
        return std::accumulate(children.begin(), children.end(), text);
    }

    static Steps scanMetadata(const Trace& trace, const QString& path) {
        std::string last;
        return scan(trace, [&](int step) {
            const auto tree = must(metadata::Tree::build(trace, step, step, {}));
            const std::string now = dump(*tree, tree->root(), path);
            return std::exchange(last, now) != now;
        });
    }
};

TEST_F(Breakpoints, OnTextsAndFunctionsAgreeWithAScan) {
    const Trace trace = record(example("polynomial-amdgpu.ll"));
    EXPECT_EQ(hitsOf(trace, "text", "fmul contract"),
              scanTexts(trace, [](const auto& before, const auto& after) {
                  return contains(before, "fmul contract") != contains(after, "fmul contract");
              }));
    const QRegularExpression pattern(R"(= phi (i32|float)|V_FMA\w+)");
    EXPECT_EQ(hitsOf(trace, "regex", pattern.pattern()),
              scanTexts(trace, [&](const auto& before, const auto& after) {
                  return toQString(before).contains(pattern) != toQString(after).contains(pattern);
              }));
    EXPECT_EQ(hitsOf(trace, "created"), scanTexts(trace, [](const auto& before, const auto& after) {
                  return before.empty() && !after.empty();
              }));
    EXPECT_EQ(hitsOf(trace, "deleted"), scanTexts(trace, [](const auto& before, const auto& after) {
                  return !before.empty() && after.empty();
              }));
    EXPECT_EQ(hitsOf(trace, "changed", "polynomial"), scan(trace, [&](int step) {
                  return step > 0 &&
                         stateAt(trace, step - 1)["polynomial"] != stateAt(trace, step)["polynomial"];
              }));
    EXPECT_EQ(hitsOf(trace, "jump", "30%", "polynomial"), scan(trace, [&](int step) {
                  const double before = trace.timeline().instructionsAt("polynomial", step - 1);
                  return step > 0 &&
                         std::abs(trace.timeline().instructionsAt("polynomial", step) / before - 1) > 0.3;
              }));
    EXPECT_EQ(hitsOf(trace, "pass", "instcombine#2"), scan(trace, [&](int step) {
                  return trace.timeline().passOf(step).key() == "instcombine" &&
                         trace.timeline().passOf(step).occurrence == 2;
              }));
    EXPECT_EQ(hitsOf(trace, "diagnostic", "inlined into"), scan(trace, [&](int step) {
                  return std::ranges::any_of(must(trace.log(step)).remarks, [](const auto& remark) {
                      return contains(remark.message, "inlined into");
                  });
              }));
    // This one is only in a group of attributes.
    EXPECT_THAT(hitsOf(trace, "text", "amdgpu-no-heap-ptr"), testing::Not(testing::IsEmpty()));
}

TEST_F(Breakpoints, OnLossesAndErrorsAgreeWithAScan) {
    const Trace trace = record(example("polynomial-amdgpu.ll"), {.debugify = true});
    EXPECT_EQ(
        hitsOf(trace, "location-lost"), scan(trace, [&](int step) {
            return step > 1 &&
                   std::ranges::any_of(
                       must(debugLosses(trace, changedBetween(trace.timeline(), step - 1, step))),
                       [](const DebugLoss& loss) { return loss.kind <= DebugLoss::Kind::LocationMissing; });
        }));
    const Trace failing =
        record(testInput("nvptx_shuffle_old_ptx.ll"), {.target = "nvptx:sm_60", .passes = ""});
    EXPECT_EQ(hitsOf(failing, "diagnostic"), Steps{failing.timeline().failedStep().value()});
}

TEST_F(Breakpoints, OnMetadataAgreeWithAScanAlsoWhereItIsStale) {
    const QString input = write("k.cl", "kernel void k(global int* p) { p[get_global_id(0)] = 1; }");
    const Trace trace = record(input, {.codegen = false});
    EXPECT_EQ(hitsOf(trace, "metadata", "!igc.functions/@k"), scanMetadata(trace, "!igc.functions/@k"));

    const QString stale = "!IGCMetadata/FuncMD/@k/resAllocMD/uavsNumType";
    const Steps bisected = hitsOf(trace, "metadata", stale);
    EXPECT_LT(must(trace.artifactNames(kMetadataArtifact)).size(), trace.timeline().stepCount() / 2);
    EXPECT_THAT(bisected, testing::Contains(stepOf(trace, "igc-resource-allocator")));

    std::vector<int> all(trace.timeline().stepCount());
    std::iota(all.begin(), all.end(), 0);
    must(TrueMetadata(all).fetch(trace));
    EXPECT_EQ(bisected, scanMetadata(trace, stale));
}

TEST_F(Breakpoints, AreCheckedAndKeptInTheTrace) {
    const Trace trace = record(example("polynomial-amdgpu.ll"));
    EXPECT_THAT(errorOf(makeBreakpoint(trace.timeline(), "regex", "(", {})),
                testing::HasSubstr("no regular expression"));
    EXPECT_THAT(errorOf(makeBreakpoint(trace.timeline(), "pass", "sora", {})), testing::HasSubstr("'sroa'"));
    EXPECT_THAT(errorOf(makeBreakpoint(trace.timeline(), "jump", "much", {})),
                testing::HasSubstr("no percentage"));

    const Marks marks{.breakpoints = {{.argument = "it's \"here\"", .function = "horner", .enabled = false}},
                      .bookmarks = {{3, "look\nagain"}}};
    ASSERT_TRUE(marks.storeIn(trace));
    must(trace.saveAs(path("sent.irscope")));
    const Marks read = Marks::of(must(Trace::open(path("sent.irscope"))));
    EXPECT_EQ(read.breakpoints, marks.breakpoints);
    EXPECT_EQ(read.bookmarks, marks.bookmarks);
}

} // namespace
} // namespace irscope::test

#include "core/analysis/DebugLosses.h"
#include "core/analysis/SourceLocation.h"
#include "core/analysis/graph/CallerTree.h"
#include "core/analysis/graph/Placement.h"
#include "core/analysis/graph/StepGraphs.h"
#include "core/trace/StepNames.h"
#include "tests/support/Fixtures.h"

namespace irscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;
using Mark = Graph::Mark;

const Lettering kLettering{.character = {7, 14}, .padding = 4};

class Graphs : public WithFiles {
protected:
    void SetUp() override { REQUIRE_ENGINES(16, 22); }

    static QStringList chainsOf(const CallGraph& graph, const QString& function) {
        QStringList chains;
        for (const CallGraph::Chain& chain : graph.chainsOf(graph.find(function).value()).chains)
            chains << graph.describe(chain);
        return chains;
    }

    static QStringList headingsOf(const Graph& graph) {
        QStringList headings;
        for (const Graph::Node& node : graph.nodes)
            headings << node.heading();
        return headings;
    }
};

TEST_F(Graphs, ResolvesEntriesAndPointsOutWhatIsOdd) {
    const CallGraph graph = must(CallGraph::after(record(testInput("calls.ll"), {.passes = ""}), 0));
    EXPECT_THAT(chainsOf(graph, "a\"b<i>c"),
                UnorderedElementsAre("a\"b<i>c ← shared ← wide (entry by !igc.functions, sub-group size 32)",
                                     "a\"b<i>c ← shared ← narrow (entry by spir_kernel, sub-group size 8)",
                                     "a\"b<i>c ← wide (entry by !igc.functions, sub-group size 32)"));
    const auto remarksOn = [&](const char* function) {
        return graph.remarksOn(graph.find(function).value());
    };
    EXPECT_THAT(remarksOn("shared"), ElementsAre("reached with different sub-group sizes: 32 and 8"));
    EXPECT_THAT(remarksOn("again"), ElementsAre("inherits sub-group size 8", "recursive"));
    EXPECT_THAT(remarksOn("pointed_at"),
                ElementsAre("no entry reaches it by direct calls", "its address is taken"));
    EXPECT_THAT(remarksOn("narrow"), ElementsAre("makes indirect calls"));
    EXPECT_THAT(remarksOn("demoted"), ElementsAre("no entry reaches it"));
}

TEST_F(Graphs, ChainsThatStartAlikeShareTheirRowsInTheTree) {
    const CallGraph graph = must(CallGraph::after(record(testInput("calls.ll"), {.passes = ""}), 0));
    const CallerRow root = callerTreeOf(graph, graph.find("a\"b<i>c").value());
    ASSERT_EQ(root.callers.size(), 2U);
    EXPECT_EQ(root.calls.size(), 4);
    const CallerRow& shared = root.callers[0];
    EXPECT_EQ(shared.title, "shared");
    ASSERT_EQ(shared.callers.size(), 2U);
    EXPECT_EQ(shared.callers[1].note, "entry by spir_kernel, sub-group size 8");
    EXPECT_EQ(shared.callers[1].calls, (CallSet{{"narrow", "shared"}, {"shared", root.function}}));
}

TEST_F(Graphs, TwinsAndLibraryHelpersAreFoldedAndRaiseNoWarning) {
    const Trace trace =
        record(write("a.cl", "static float wave(float x) { return sin(x); }\n"
                             "kernel void k(global float* p) { p[get_global_id(0)] = wave(*p); }"),
               {.target = "amdgpu"});
    const Functions functions(trace);
    const CallGraph linked = must(CallGraph::after(trace, stepOf(trace, "link-libclc"), functions));
    EXPECT_GT(linked.bodyCount(), 4);
    EXPECT_THAT(headingsOf(callGraphOf(linked.folded(), linked.folded(), false)), ElementsAre("k", "wave"));
    EXPECT_THAT(chainsOf(linked.folded(), "wave"), ElementsAre("wave ← k (entry by amdgpu_kernel)"));
    EXPECT_THAT(chainsOf(linked.folded("_Z3sinf"), "_Z3sinf").join("|").toStdString(),
                HasSubstr("← wave ← k ("));

    const CallGraph last = must(CallGraph::after(trace, trace.timeline().stepCount() - 1, functions));
    const int twin = last.find("__clang_ocl_kern_imp_k").value();
    EXPECT_THAT(last.functions()[twin].entries, testing::IsEmpty());
    EXPECT_THAT(last.warningsOn(twin), testing::IsEmpty());
}

TEST_F(Graphs, KnowsTheOtherKindsOfEntry) {
    const auto firstStep = [&](const QString& input) {
        return must(CallGraph::after(record(input, {.llvm = 16, .passes = "", .codegen = false}), 0));
    };
    EXPECT_THAT(chainsOf(firstStep(example("stencil-nvptx.ll")), "tile_at"),
                ElementsAre("tile_at ← stencil (entry by !nvvm.annotations)"));
    EXPECT_THAT(chainsOf(firstStep(testInput("vector_kernel.ll")), "accumulate"),
                ElementsAre("accumulate (entry by !genx.kernels)"));
}

TEST_F(Graphs, CountlessChainsAreCutButEachEntryKeepsOne) {
    std::string ir = "define void @a0() { ret void }\ndefine void @b0() { ret void }\n";
    for (int level = 1; level < 40; ++level)
        for (const char* name : {"a", "b"})
            ir += QString("define %1void @%2%3() { call void @a%4() call void @b%4() ret void }\n")
                      .arg(level == 39 ? "spir_kernel " : "", name)
                      .arg(level)
                      .arg(level - 1)
                      .toStdString();
    const CallGraph graph = must(CallGraph::after(record(write("a.ll", ir), {.passes = ""}), 0));
    EXPECT_FALSE(graph.chainsOf(0).complete);
    EXPECT_THAT(chainsOf(graph, "a0").join(u'\n').toStdString(),
                testing::AllOf(HasSubstr("a39 (entry"), HasSubstr("b39 (entry")));
}

TEST_F(Graphs, MarksWhatAStepRemovedAndKeepsPlaces) {
    const Trace trace = record(testInput("calls.ll"), {.passes = "globaldce"});
    const CallGraph before = must(CallGraph::after(trace, 0));
    const CallGraph after = must(CallGraph::after(trace, 1));
    const Graph graph = callGraphOf(before, after, /*withDeclarations=*/false);
    EXPECT_THAT(headingsOf(graph),
                testing::AllOf(testing::Contains("− unused ⚠"), testing::Not(testing::Contains("external"))));
    EXPECT_EQ(std::ranges::count(graph.edges, Mark::Removed, &Graph::Edge::mark), 1);

    const Drawing first = must(draw(graph, {}, kLettering, {}));
    EXPECT_EQ(must(draw(callGraphOf(after, after, false), {}, kLettering, first.placement)).placement.nodes,
              first.placement.nodes);
    EXPECT_THAT(execute("dot", {"-Tsvg", write("g.dot", graph.toDot().toStdString())}).out,
                HasSubstr("a&quot;b&lt;i&gt;c"));
}

TEST_F(Graphs, ControlFlowHasMarksAndBackEdges) {
    const Trace trace = record(example("polynomial-amdgpu.ll"), {.passes = "sroa,loop-rotate"});
    const int sroa = must(findStep(trace.timeline(), "sroa", "horner"));
    const Graph graph = must(controlFlowOf(trace, "horner", sroa - 1, sroa));
    EXPECT_THAT(headingsOf(graph), ElementsAre("~ entry", "~ test", "~ body", "~ done"));
    EXPECT_THAT(graph.edges, testing::Contains(Graph::Edge{.from = 2, .to = 1, .back = true}));
    EXPECT_EQ(std::ranges::count(graph.edges, true, &Graph::Edge::back), 1);

    const int rotate = must(findStep(trace.timeline(), "loop-rotate", "horner"));
    EXPECT_THAT(headingsOf(must(controlFlowOf(trace, "horner", rotate - 1, rotate))),
                testing::IsSupersetOf({"+ body.lr.ph", "− test"}));
    const int last = trace.timeline().stepCount() - 1;
    const Graph machine = must(controlFlowOf(trace, "horner", last, last));
    EXPECT_EQ(machine.nodes.at(0).heading(), "bb.0.entry");
    EXPECT_GT(std::ranges::count(machine.edges, true, &Graph::Edge::back), 0);
}

TEST(Placement, AHugeGraphShowsTheNeighbourhoodOfTheSelection) {
    Graph chain;
    for (int node = 0; node < 3000; ++node) {
        chain.nodes.push_back({.key = QString::number(node)});
        chain.edges.push_back({.from = node, .to = (node + 1) % 3000});
    }
    const Drawing drawing = must(draw(chain, "1500", kLettering, {}));
    EXPECT_EQ(drawing.leftOut + drawing.graph.nodes.size(), 3000U);
    EXPECT_TRUE(drawing.placement.nodes.contains("1490") && drawing.placement.nodes.contains("1510"));
    EXPECT_FALSE(drawing.placement.nodes.contains("0"));
}

TEST_F(Graphs, DebugLossesNameTheVariableAndTheLine) {
    for (const int llvm : {16, 22}) {
        std::string ir = readFile(testInput("debug_info.ll"));
        const Trace trace = record(write("a.ll", ir), {.llvm = llvm, .passes = "dce", .codegen = false});
        const int step = must(findStep(trace.timeline(), "dce", "scale"));
        QStringList losses;
        for (const DebugLoss& loss :
             must(debugLosses(trace, changedBetween(trace.timeline(), step - 1, step))))
            losses << toString(loss.kind) + u' ' + loss.what;
        EXPECT_THAT(losses, ElementsAre("variable dropped unused", "line gone debug_info.cl:7")) << llvm;
    }
}

TEST_F(Graphs, DebugifyShowsALocationThatHoistingDrops) {
    const Trace trace = record(
        write("a.ll",
              "define void @f(ptr %p, i32 %x, i1 %c) {\nentry:\n br label %loop\nloop:\n %y = mul i32 %x, 3\n"
              " store volatile i32 %y, ptr %p\n br i1 %c, label %loop, label %end\nend:\n ret void\n}\n"),
        {.passes = "loop-mssa(licm)", .debugify = true});
    const int step = must(findStep(trace.timeline(), "licm"));
    const DebugLoss loss = must(debugLosses(trace, changedBetween(trace.timeline(), step - 1, step))).at(0);
    EXPECT_EQ(loss.kind, DebugLoss::Kind::LocationDropped);
    EXPECT_EQ(loss.instruction, "%y = mul i32 %x, 3");
}

} // namespace
} // namespace irscope::test

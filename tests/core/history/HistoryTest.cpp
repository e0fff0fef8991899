// Where an instruction came from, on the real compilers.
#include "core/history/History.h"
#include "core/assembly/Listings.h"
#include "core/replay/Replay.h"
#include "core/trace/StepNames.h"
#include "tests/support/Fixtures.h"

namespace irscope::test {
namespace {

using history::Event;
using Kind = Event::Kind;
using testing::Contains;
using testing::HasSubstr;

class History : public WithFiles {
protected:
    void SetUp() override { REQUIRE_ENGINES(kIntel, 22); }

    static history::History of(const Trace& trace, int step, const QString& function, std::string_view text) {
        const Change& code = *trace.timeline().codeAt(function, step);
        return must(history::historyOf(trace, {.function = function,
                                               .step = step,
                                               .line = lineWith(must(trace.text(code)), text),
                                               .dialect = trace.timeline().parts()[code.part].dialect}));
    }

    static history::History ofAssembly(const Trace& trace, const QString& kernel, std::string_view text) {
        must(AssemblyLinks().fetch(trace));
        const std::string listing = must(listingOf(trace, listingKindsOf(trace.job()).front(), kernel)).text;
        return must(history::historyOfAssembly(trace, kernel, lineWith(listing, text)));
    }

    /// "inlined by inline"
    static QStringList summaryOf(const Trace& trace, const history::History& history) {
        QStringList events;
        for (const Event& event : history.events)
            events << toString(event.kind) + " by " + trace.timeline().passOf(event.step).key();
        return events;
    }
};

TEST_F(History, LeadsFromAmdsMultiplyAddThroughInliningToTheInput) {
    const Trace trace = record(example("polynomial-amdgpu.ll"));
    const history::History found = ofAssembly(trace, "polynomial", "v_fma");
    EXPECT_THAT(summaryOf(trace, found),
                testing::IsSupersetOf({"input by input", "inlined by inline", "selected by amdgpu-isel"}));
    EXPECT_THAT(found.events.front().text.toStdString(), HasSubstr("%next = fadd contract float %scaled"));
    EXPECT_EQ(found.events.front().spot.function, "horner");
    EXPECT_EQ(found.events.back().kind, Kind::Emitted);
    EXPECT_TRUE(std::ranges::is_sorted(found.events, {}, &Event::step));
    EXPECT_TRUE(std::ranges::find(found.events, Kind::Inlined, &Event::kind)->inferred);
}

// StackColoring, a machine pass, redirects the uses of one alloca to another in the IR.
TEST_F(History, InstructionsKeepTheirIdsWhereTheIrChangesAfterItsMachineCodeIsMade) {
    const QString input = write("slots.ll", R"(declare void @use(ptr addrspace(5))
define void @f() {
  %a = alloca [8 x i32], addrspace(5)
  %b = alloca [8 x i32], addrspace(5)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %a)
  call void @use(ptr addrspace(5) %a)
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %a)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %b)
  call void @use(ptr addrspace(5) %b)
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %b)
  ret void
})");
    const Trace trace = record(input, {.target = "amdgpu:gfx1100", .passes = ""});
    const Timeline& timeline = trace.timeline();
    const Change& selected =
        *timeline.versionAt(PartKind::Function, "f", must(findStep(timeline, "amdgpu-isel")));
    const Change& last = *timeline.versionAt(PartKind::Function, "f", timeline.stepCount() - 1);
    ASSERT_NE(selected.text, last.text);
    EXPECT_EQ(must(trace.layout(selected)).lineIds, must(trace.layout(last)).lineIds);
}

TEST_F(History, LeadsFromIntelsMultiplyAddThroughScalarizationToTheInput) {
    const Trace trace = record(write("k.cl", "kernel void k(global float4* p, float a) { int i = "
                                             "get_global_id(0); p[i] = p[i] * a + p[i + 1]; }"));
    const history::History found = ofAssembly(trace, "k", " mad (16|M0)");
    EXPECT_EQ(found.events.front().kind, Kind::Input);
    EXPECT_THAT(found.events.front().text.toStdString(),
                testing::ContainsRegex("<4 x float> .*(mad|fmuladd)"));
}

TEST_F(History, LeadsFromTheInputOnToTheAssemblyOrToARemoval) {
    const Trace trace = record(example("polynomial-amdgpu.ll"));
    EXPECT_THAT(summaryOf(trace, of(trace, 0, "horner", "%sum.slot = alloca")),
                testing::ElementsAre("input by input", "removed by sroa"));
    EXPECT_TRUE(of(trace, 0, "horner", "%next = fadd").lacksLinks);

    must(AssemblyLinks().fetch(trace));
    const history::History found = of(trace, 0, "horner", "%next = fadd");
    EXPECT_THAT(found.events.back().text.toStdString(), HasSubstr("v_fma"));
    EXPECT_EQ(found.spotAt(trace.timeline(), 0).value().function, "horner");
    EXPECT_EQ(found.spotAt(trace.timeline(), trace.timeline().stepCount() - 1).value().dialect, &mir());
}

TEST_F(History, TellsReplacingMovingAndMergingFromRenumbering) {
    const Trace trace = record(write("f.ll", R"(
define i32 @f(i32 %a, i32 %n) {
entry:
  %0 = add i32 %a, 7
  %1 = add i32 %a, 7
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %2 = mul i32 %1, 8
  %3 = call i32 @g(i32 %2, i32 %0)
  %i.next = add i32 %i, %3
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %i.next
}
declare i32 @g(i32, i32)
)"),
                               {.passes = "early-cse,loop-mssa(licm),instcombine"});
    const history::History product = of(trace, 0, "f", "mul i32");
    EXPECT_THAT(summaryOf(trace, product), testing::ElementsAre("input by input", "changed by early-cse",
                                                                "moved by licm", "replaced by instcombine"));
    EXPECT_THAT(product.events.back().detail.toStdString(), HasSubstr("mul i32"));
    EXPECT_EQ(of(trace, 0, "f", "%1 = add").events.back().detail, "its users take %0");
    EXPECT_THAT(summaryOf(trace, of(trace, 0, "f", "call i32 @g")),
                testing::Not(Contains("changed by early-cse")));

    const int last = trace.timeline().stepCount() - 1;
    const std::string text = must(trace.text(*trace.timeline().codeAt("f", last)));
    const std::vector<int> blame = must(history::blame(trace, "f", last));
    EXPECT_EQ(blame.at(lineWith(text, "shl i32")), stepOf(trace, "instcombine"));
    EXPECT_EQ(blame.at(lineWith(text, "icmp slt")), 0);
    EXPECT_EQ(blame.at(lineWith(text, "define")), -1);
}

} // namespace
} // namespace irscope::test

// What a recording knows about its steps.
#include "core/assembly/Listings.h"
#include "core/diff/Unified.h"
#include "core/replay/Replay.h"
#include "core/trace/StepNames.h"
#include "tests/support/Fixtures.h"

namespace irscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::string diffAt(const Trace& trace, const QString& step, const QString& function = {}) {
    const int index = must(findStep(trace.timeline(), step, function));
    return toUnified(
        must(compareParts(trace, changedBetween(trace.timeline(), index - 1, index, function), {})), 0);
}

QStringList stagesOf(const Trace& trace) {
    QStringList stages;
    for (const Pass& pass : trace.timeline().passes())
        stages << pass.stage;
    stages.removeDuplicates();
    return stages;
}

class LlvmRecording : public WithFiles, public testing::WithParamInterface<int> {
protected:
    void SetUp() override { REQUIRE_ENGINES(GetParam()); }

    Trace optimize(std::string_view ir, const QString& passes, const QStringList& skips = {}) {
        return record(write("a.ll", ir), {.llvm = GetParam(), .passes = passes, .skips = skips});
    }
};

TEST_P(LlvmRecording, DeletingOneInstructionIsOneLine) {
    const Trace trace = optimize(
        "define i32 @f(ptr %0) {\n %2 = load i32, ptr %0, !range !0\n %3 = load i32, ptr %0, !range !1\n"
        " %4 = add i32 %3, 1\n ret i32 %4\n}\n!0 = !{i32 0, i32 5}\n!1 = !{i32 0, i32 9}\n",
        "dce");
    EXPECT_EQ(diffAt(trace, "dce"), "--- @f\tstep 0\n+++ @f\tstep 1\n@@ -2,1 +1,0 @@\n-  %old.2 = load i32, "
                                    "ptr %0, align 4, !range !0\n");
    EXPECT_EQ(trace.timeline().steps()[1].delta, -1);
}

TEST_P(LlvmRecording, NewAttributesShowWithTheirGroup) {
    const Trace trace = optimize("define i32 @f(i32 %x) \"a\"=\"b\" {\n ret i32 %x\n}\n", "function-attrs");
    EXPECT_THAT(diffAt(trace, "function-attrs"),
                testing::AllOf(HasSubstr("-attributes #0 = { \"a\"=\"b\" }"),
                               HasSubstr("+attributes #1 = { mustprogress")));
}

TEST_P(LlvmRecording, KeepsIdsEdgesAndCalls) {
    const Trace trace =
        optimize("declare void @g(ptr)\ndeclare void @h()\n"
                 "define void @f(i32 %n, ptr %p) {\n %dead = add i32 %n, 1\n switch i32 %n, label %a [ i32 "
                 "1, label %b ]\n"
                 "a:\n call void @g(ptr @h)\n br label %b\nb:\n call void %p()\n ret void\n}\n",
                 "dce");
    const Change& before = *trace.timeline().codeAt("f", 0);
    const Change& after = *trace.timeline().codeAt("f", 1);
    std::vector<std::uint32_t> ids = must(trace.layout(before)).lineIds;
    ids.erase(ids.begin() + 1);
    const protocol::Layout layout = must(trace.layout(after));
    EXPECT_EQ(layout.lineIds, ids);
    EXPECT_EQ(std::ranges::count(ids, 0U), 6); // header, two more lines of the switch, two blank lines, brace

    const auto shapeOf = [](const protocol::Block& block) {
        return std::tuple(block.firstLine, block.lineCount, block.successors);
    };
    ASSERT_EQ(layout.blocks.size(), 3U);
    EXPECT_THAT(shapeOf(layout.blocks[0]), testing::FieldsAre(1, 3, ElementsAre(1, 2)));
    EXPECT_THAT(shapeOf(layout.blocks[1]), testing::FieldsAre(5, 3, ElementsAre(2)));
    EXPECT_THAT(shapeOf(layout.blocks[2]), testing::FieldsAre(9, 3, ElementsAre()));

    const protocol::Calls calls = must(trace.calls(after));
    EXPECT_THAT(calls.callees, ElementsAre("g"));
    EXPECT_THAT(calls.addressesTaken, ElementsAre("h"));
    EXPECT_TRUE(calls.callsIndirectly);
}

TEST_P(LlvmRecording, SeesWhatAPassDoesOutsideItsUnit) {
    const Trace trace =
        optimize("define internal i32 @callee(ptr %p) {\n %v = load i32, ptr %p\n ret i32 %v\n}\n"
                 "define i32 @caller(ptr %p) {\n %r = call i32 @callee(ptr %p)\n ret i32 %r\n}\n!list = "
                 "!{!0}\n!0 = !{i32 1}\n",
                 "argpromotion");
    EXPECT_EQ(trace.timeline().unitOf(1).name(), "callee");
    EXPECT_TRUE(trace.timeline().changes(1, "caller"));
}

TEST_P(LlvmRecording, SeesANodeThatChangesInPlace) {
    const Trace trace = optimize(
        "define internal void @unused() {\n ret void\n}\n!list = !{!0}\n!0 = !{!1}\n!1 = !{ptr @unused}\n",
        "globaldce");
    EXPECT_THAT(diffAt(trace, "globaldce"),
                testing::AllOf(HasSubstr("-!1 = !{ptr @unused}"), HasSubstr("{null}")));
}

TEST_P(LlvmRecording, FollowsUnnamedGlobalsThroughRenumbering) {
    const Trace trace = optimize(
        "@0 = internal global i8 1\n@1 = global i8 2\ndefine ptr @f() {\n ret ptr @1\n}\n", "globaldce");
    EXPECT_THAT(must(trace.text(*trace.timeline().codeAt("f", 1))), HasSubstr("ret ptr @0"));
    EXPECT_EQ(diffAt(trace, "globaldce", "f"), "");
}

TEST_P(LlvmRecording, CountsAndSkipsOccurrences) {
    const char* ir =
        "define i32 @f(i32 %x) {\n %a = add i32 %x, 0\n ret i32 %a\n}\ndefine void @g() {\n ret void\n}\n";
    const Trace trace = optimize(ir, "instsimplify,dce,instsimplify", {"instsimplify#1"});
    const Timeline& timeline = trace.timeline();
    ASSERT_EQ(timeline.stepCount(), 7);
    EXPECT_EQ(timeline.steps()[1].status, Status::Skipped);
    EXPECT_EQ(timeline.steps()[4].status, Status::Skipped);
    EXPECT_EQ(must(findStep(timeline, "instsimplify#2")), 6);
    EXPECT_EQ(must(findStep(timeline, "instsimplify#2", "f")), 3);
    EXPECT_TRUE(timeline.steps()[3].changed());
}

TEST_P(LlvmRecording, SkipsAMachinePass) {
    const Trace trace =
        record(example("polynomial-amdgpu.ll"), {.llvm = GetParam(), .skips = {"si-shrink-instructions"}});
    const Step& step = trace.timeline().steps()[must(findStep(trace.timeline(), "si-shrink-instructions"))];
    EXPECT_EQ(step.status, Status::Skipped);
    EXPECT_FALSE(step.changed());
}

TEST_P(LlvmRecording, KeepsRemarksAtTheirStep) {
    const Trace trace =
        record(example("polynomial-amdgpu.ll"), {.llvm = GetParam(), .passes = "inline", .codegen = false});
    EXPECT_THAT(must(trace.log(must(findStep(trace.timeline(), "inline")))).remarks,
                testing::Contains(testing::Field(&protocol::Remark::message,
                                                 HasSubstr("'horner' inlined into 'polynomial'"))));
}

TEST_P(LlvmRecording, ShowsMachineCodeAndReplaysItAsMir) {
    const Trace trace = record(example("stencil-nvptx.ll"), {.llvm = GetParam()});
    const int step = must(findStep(trace.timeline(), "finalize-isel"));
    const Change& code = *trace.timeline().codeAt("stencil", step);
    EXPECT_THAT(must(trace.text(code)), HasSubstr("bb.0.entry:"));
    EXPECT_EQ(std::ranges::count_if(must(trace.layout(code)).lineIds, [](auto id) { return id != 0; }),
              code.instructions + 1);
    EXPECT_THAT(must(moduleAt(trace, step)).text,
                testing::AllOf(testing::StartsWith("--- |"), HasSubstr("name:            stencil")));
    EXPECT_THAT(must(listingOf(trace, ListingKind::Ptx, "stencil")).text,
                testing::AllOf(HasSubstr(".entry stencil"), Not(HasSubstr(".version"))));
}

INSTANTIATE_TEST_SUITE_P(Llvm, LlvmRecording, testing::Values(16, 22), testing::PrintToStringParamName());

class IntelRecording : public WithFiles {
protected:
    void SetUp() override { REQUIRE_ENGINES(kIntel); }
};

TEST_F(IntelRecording, HasItsStagesAndBothKindsOfAssembly) {
    const Trace trace = record(example("blur.cl"));
    EXPECT_THAT(stagesOf(trace), ElementsAre("Input", "Unify", "OPT", "CG"));
    EXPECT_THAT(diffAt(trace, "igc-image-func-analysis"), HasSubstr("explicit_arg_num"));
    EXPECT_TRUE(AssemblyLinks().isFetchableIn(trace));
    must(AssemblyLinks().fetch(trace));
    const Artifact visa = must(listingOf(must(Trace::open(trace.path())), ListingKind::Visa, "edges"));
    EXPECT_THAT(visa.text, HasSubstr(".kernel \"edges\""));
    EXPECT_EQ(visa.warning, "");
}

TEST_F(IntelRecording, ARetryIsAStageOfItsOwn) {
    EXPECT_THAT(stagesOf(record(testInput("spills.cl"))),
                ElementsAre("Input", "Unify", "OPT", "CG", "Unify (retry)", "OPT (retry)", "CG (retry)"));
}

TEST_F(IntelRecording, ChoosesTheVectorCompilerByItself) {
    const Trace trace = record(testInput("vector_kernel.ll"), {.target = "intel:skl"});
    EXPECT_THAT(stagesOf(trace), ElementsAre("Input", "VC Adapt", "VC Optimize", "VC CodeGen"));
    EXPECT_THAT(diffAt(trace, "cmabi"), HasSubstr("alloca"));
    EXPECT_FALSE(AssemblyLinks().isFetchableIn(trace));
}

TEST_F(IntelRecording, SkipsPassesAndStopsBeforeCodeGeneration) {
    const Trace trace = record(example("histogram.cl"), {.codegen = false, .skips = {"instcombine#1"}});
    EXPECT_THAT(stagesOf(trace), ElementsAre("Input", "Unify", "OPT"));
    EXPECT_EQ(trace.timeline().steps()[must(findStep(trace.timeline(), "instcombine#1"))].status,
              Status::Skipped);
    EXPECT_TRUE(trace.timeline().steps()[must(findStep(trace.timeline(), "instcombine#2"))].changed());
    EXPECT_FALSE(hasAssembly(trace));
}

TEST_F(IntelRecording, TakesAFamilyForOneOfItsDevices) {
    EXPECT_THAT(stagesOf(record(example("histogram.cl"), {.target = "intel:xe-hpg"})),
                ElementsAre("Input", "Unify", "OPT", "CG"));
}

TEST_F(IntelRecording, ReplaysWithoutTheSourceAndItsHeaders) {
    write("src/inc/scale.h", "#define SCALE FACTOR\n");
    const QString source =
        write("src/k.cl", "#include \"inc/scale.h\"\nkernel void k(global int* p) { *p = SCALE; }\n");
    const Trace trace = record(source, {.compilerOptions = {"-DFACTOR=4711"}});
    ASSERT_TRUE(QDir(path("src")).removeRecursively());
    EXPECT_THAT(must(moduleAt(trace, 1)).text, HasSubstr("store i32 4711"));
}

TEST_P(LlvmRecording, DeletingInlinedFunctionsIsNoWorkOfTheNextPass) {
    const Trace trace = record(example("polynomial-amdgpu.ll"), {.llvm = GetParam(), .codegen = false});
    const Timeline& timeline = trace.timeline();
    const Part& callee = timeline.parts()[timeline.findPart(PartKind::Function, "horner").value()];
    EXPECT_THAT(timeline.passOf(timeline.change(callee.changes.back()).step).key().toStdString(),
                testing::AnyOf(protocol::kBetweenPasses, "inline"));
}

using RecordingOfIgc = WithFiles;

TEST_F(RecordingOfIgc, SurvivesTheDeletionOfTheFunctionThatWasPrintedLast) {
    REQUIRE_ENGINES(kIntel);
    EXPECT_EQ(record(testInput("stack_call.cl"), {.environment = {"IGC_FunctionControl=3"}}).run().outcome,
              Outcome::Succeeded);
}

} // namespace
} // namespace irscope::test

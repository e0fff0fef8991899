// Lit tests, read and run with the real tools.
#include "core/lit/Conditions.h"
#include "core/lit/Report.h"
#include "core/lit/Runner.h"
#include "core/replay/Replay.h"
#include "core/runs/Planning.h"
#include "core/trace/StepNames.h"
#include "tests/support/Fixtures.h"

namespace irscope::test {
namespace {

using lit::Verdict;
using testing::ElementsAre;
using testing::HasSubstr;
using enum lit::Check::State;

const char* const kModule = R"(
define i32 @f(i32 %x) {
  %p = alloca i32
  store i32 %x, ptr %p
  %v = load i32, ptr %p
  ret i32 %v
}
)";

class Lit : public WithFiles {
protected:
    void SetUp() override { REQUIRE_ENGINES(kIntel, 16, 22); }

    Input inputOf(const std::string& header) {
        return must(loadInput(write("it's a test.ll", header + kModule)));
    }

    lit::TestResult run(const std::string& header, const JobOptions& options = {}) {
        return must(lit::runTest(must(lit::prepareTest(inputOf(header), options))));
    }

    Trace recordTest(const Input& input, const JobOptions& options = {}) {
        must(irscope::record(must(planRun(input, options)), path("t.irscope")));
        return must(Trace::open(path("t.irscope")));
    }
};

std::vector<lit::Check::State> statesOf(const lit::Checking& checking) {
    std::vector<lit::Check::State> states;
    states.reserve(checking.checks.size());
    for (const lit::Check& check : checking.checks)
        states.push_back(check.state);
    return states;
}

TEST(LitConditions, FollowLit) {
    const QStringList features = lit::featuresOf(16);
    EXPECT_TRUE(must(lit::evaluate("llvm-16-plus && !(llvm-17-plus || asserts)", features)));
    EXPECT_TRUE(must(lit::evaluate("asserts && debug || llvm_{{1[0-5]}}_or_greater", features)));
    EXPECT_FALSE(must(lit::evaluate("llvm-16", features)));
    for (const char* wrong : {"", "(debug", "debug &&", "debug regkeys", "debug & regkeys"})
        EXPECT_THAT(errorOf(lit::evaluate(wrong, features)), HasSubstr("is no condition")) << wrong;
}

TEST(LitShell, SplitsWordsAndRedirections) {
    const auto pipes =
        must(lit::parseShell(R"(not --crash a 'b c'"\"d"e\ f 2>&1 <in|b >>out && not c ; d # e)"));
    ASSERT_EQ(pipes.size(), 3);
    const lit::Command& first = pipes[0].commands.at(0);
    EXPECT_TRUE(first.expectsCrash);
    EXPECT_THAT(first.arguments, ElementsAre("b c\"de f"));
    EXPECT_EQ(first.redirections.size(), 2);
    EXPECT_EQ(pipes[0].commands.at(1).redirections.at(0).kind, lit::Redirection::Kind::Append);
    EXPECT_EQ(pipes[1].runsAfter, lit::Pipe::After::Success);
    EXPECT_TRUE(pipes[1].commands.at(0).negated);
    EXPECT_THAT(pipes[2].commands.at(0).arguments, testing::IsEmpty());
    for (const char* wrong : {"a $(b)", "a `b`", "a \"$HOME\"", "(a)", "a & b", "a 'b", "a |", "a >"})
        EXPECT_FALSE(lit::parseShell(wrong)) << wrong;
}

TEST_F(Lit, EachCheckGetsItsStateAndItsLineOfTheOutput) {
    const lit::TestResult result = run("; RUN: opt -passes=sroa \\\n; RUN:   -S < %s | FileCheck %s\n"
                                       "; CHECK: define\n; CHECK-NOT: alloca\n; CHECK: ret\n; CHECK-SAME: "
                                       "i32 %y\n; CHECK: }\n; COM: CHECK: no\n");
    EXPECT_EQ(result.verdict, Verdict::Failed);
    const lit::Checking& checking = result.lines.at(0).checkings.at(0);
    EXPECT_THAT(statesOf(checking), ElementsAre(Passed, Passed, Passed, Failed, NotReached));
    const lit::Check& failed = checking.checks.at(3);
    EXPECT_EQ(failed.line, 6);
    EXPECT_THAT(failed.message.toStdString(), HasSubstr("expected string not found"));
    EXPECT_EQ(splitLines(checking.output).at(failed.outputLine - 1), "  ret i32 %x");
    EXPECT_THAT(splitLines(checking.output).at(checking.checks[0].outputLine - 1), HasSubstr("define"));
}

TEST_F(Lit, ExcludedTextIsFoundWhereItStands) {
    const lit::TestResult result = run("; RUN: opt -S %s | FileCheck %s --check-prefixes=A,B "
                                       "--implicit-check-not=store\n; A: define\n; B-NOT: load\n");
    const lit::Checking& checking = result.lines.at(0).checkings.at(0);
    ASSERT_THAT(statesOf(checking), ElementsAre(Passed, Failed, Failed));
    EXPECT_THAT(splitLines(checking.output).at(checking.checks[1].outputLine - 1), HasSubstr("load"));
    EXPECT_THAT(splitLines(checking.output).at(checking.checks[2].outputLine - 1), HasSubstr("store"));
}

TEST_F(Lit, VerdictsAreThoseOfLit) {
    const std::vector<std::pair<std::string, Verdict>> cases{
        {"; RUN: not opt -passes=nonsense %s 2>&1 | FileCheck %s\n; CHECK: unknown pass", Verdict::Passed},
        {"; RUN: opt -passes=nonsense %s 2>&1 | FileCheck %s\n; CHECK: unknown pass", Verdict::Failed},
        {"; RUN: not opt -S %s", Verdict::Failed},
        {"; RUN: not --crash opt -passes=trigger-crash-module -S %s", Verdict::Passed},
        {"; RUN: opt -S %s > %t && opt -S %s >> %t\n; RUN: FileCheck %s < %t\n; CHECK-COUNT-2: define",
         Verdict::Passed},
        {"; RUN: opt -passes=nonsense %s || opt -S %s", Verdict::Passed},
        {"; RUN: opt %if llvm-22-plus %{ %if !debug %{-x%} %else %{-S%} %} %else %{-y%} %s", Verdict::Passed},
        {"; DEFINE: %{run} = opt -S %s\n; RUN: %{run} | FileCheck %s\n; CHECK: %v", Verdict::Passed},
        {"; RUN: %opt_legacy_typed -nonsense %s | FileCheck %s", Verdict::Passed},
        {"; REQUIRES: asserts\n; RUN: opt -x", Verdict::Unsupported},
        {"; UNSUPPORTED: llvm-14-plus\n; RUN: opt -x", Verdict::Unsupported},
        {"; XFAIL: *\n; RUN: opt -x", Verdict::ExpectedlyFailed},
        {"; XFAIL: *\n; RUN: opt -S %s", Verdict::UnexpectedlyPassed},
    };
    for (const auto& [header, verdict] : cases)
        EXPECT_EQ(toString(run(header).verdict), toString(verdict)) << header;
}

TEST_F(Lit, NothingButItsToolsRunsAndNothingIsWrittenOutside) {
    const std::string outside = path("outside").toStdString();
    for (const std::string& line :
         {"touch " + outside, "opt -S %s > " + outside, "opt %s -o " + outside, "opt %s -o=" + outside,
          std::string("opt %s -o %S/outside"), std::string("opt %s -o ../outside"),
          "opt %s -pass-remarks-output " + outside, "opt -S $(touch " + outside + ")",
          std::string("opt -load-pass-plugin=x.so %s"), std::string("opt @options %s")}) {
        const lit::TestResult result = run("; RUN: " + line);
        EXPECT_EQ(result.verdict, Verdict::Unsupported) << line;
        EXPECT_EQ(recordTest(inputOf("; RUN: " + line)).timeline().failedStep(), 1) << line;
        EXPECT_FALSE(QFile::exists(path("outside"))) << line;
    }
    EXPECT_THAT(run("; RUN: opt -S %s | awk x").reason.toStdString(), HasSubstr("Unsupported program 'awk'"));
}

TEST_F(Lit, NoToolForTextStartsAProgramOrWritesOutside) {
    const std::string outside = path("outside").toStdString();
    const QString kept = write("kept.ll", kModule);
    for (const std::string& line :
         {"sed -n 'w " + outside + "' %s", "sed 's/i32/x/w " + outside + "' %s",
          "sed '1e touch " + outside + "' %s", "echo touch " + outside + " | sed 's/^//e'",
          "sed -i s/i32/i8/ " + kept.toStdString(), "sed -ni p " + kept.toStdString(),
          "rm " + kept.toStdString(), std::string("llvm-as %S/kept.ll"), "cp %s " + outside,
          "cp -s " + kept.toStdString() + " link", "mkdir " + outside, "split-file %s " + outside,
          "echo '#--- " + outside + "' > %t && split-file %t %t.parts",
          std::string("cd .. && echo > outside"), "llvm-mc -o" + outside, std::string("diff -l %s %s")}) {
        EXPECT_NE(run("; RUN: " + line).verdict, Verdict::Passed) << line;
        EXPECT_FALSE(QFile::exists(path("outside")) || QFile::exists(path("kept.bc"))) << line;
        EXPECT_EQ(readFile(kept), kModule) << line;
    }
}

TEST_F(Lit, RunsTheToolsOfLlvmsOwnSuite) {
    const std::string assemble = "echo s_endpgm | llvm-mc -triple=amdgcn -mcpu=gfx900 -filetype=obj";
    const std::string split = "rm -rf %t && echo -e '#--- a\\nb' > %t.in && split-file %t.in %t";
    for (const std::string& line : std::vector<std::string>{
             "opt -S -passes=sroa %s | grep 'ret i32 %x' | count 1", "opt -S %s | not grep absent",
             "llvm-as < %s | llvm-dis > %t && cat %t | diff - %t",
             "echo %(line) %(line+2) %{fs-sep} | grep -x '1 3 /'",
             "echo %{s:basename} %{t:stem} %{/t:real} | grep -x 'test.ll test.ll test.ll.tmp'",
             assemble + " | llvm-objdump -d - | grep s_endpgm",
             assemble + " -o %t && llvm-readobj -h %t | grep EM_AMDGPU",
             "llc -mtriple=spirv64 -filetype=obj %s -o - | spirv-val",
             split + " && cd %t && grep -x b a && cat %s"})
        EXPECT_EQ(toString(run("; RUN: " + line).verdict), "PASS") << line;
}

TEST_F(Lit, PtxasChecksWhatLlcWrites) {
    REQUIRE_CUDA_TOOL("ptxas");
    EXPECT_EQ(
        run("; REQUIRES: ptxas\n; RUN: %if ptxas %{ llc -mtriple=nvptx64 -mcpu=sm_75 < %s | %ptxas-verify %}")
            .verdict,
        Verdict::Passed);
    EXPECT_EQ(run("; REQUIRES: ptxas\n; RUN: %if ptxas %{ echo nonsense | %ptxas-verify %}").verdict,
              Verdict::Failed);
}

TEST_F(Lit, ALineThatPassesHasItsStepsWhateverItsOptions) {
    for (const auto& [file, pass] :
         std::vector<std::pair<QString, QString>>{{"m.mir", "dead-mi-elimination"},
                                                  {"lit_grep.ll", "instcombine"},
                                                  {"line.ll", "input"},
                                                  {"optlegacy.ll", "amdgpu-codegenprepare"},
                                                  {"optdl.ll", "instcombine"},
                                                  {"pal.ll", "amdgpu-isel"},
                                                  {"remarks.ll", "amdgpu-isel"},
                                                  {"npm.ll", "free-machine-function"},
                                                  {"lit_igc_spaced_value.ll", "dce"},
                                                  {"lit_igc_retry_pass.ll", "igc-disable-loop-unroll"}}) {
        const Input input = must(loadInput(testInput("lit/" + file)));
        EXPECT_EQ(toString(must(lit::runTest(must(lit::prepareTest(input, {})))).verdict), "PASS")
            << file.toStdString();
        const Trace trace = recordTest(input);
        EXPECT_EQ(trace.run().outcome, Outcome::Succeeded) << file.toStdString();
        EXPECT_GT(std::ranges::count(trace.timeline().passes(), pass, &Pass::key), 0) << file.toStdString();
    }
    EXPECT_THAT(must(moduleAt(recordTest(must(loadInput(testInput("lit/optdl.ll")))), 0)).text,
                HasSubstr(R"(datalayout = "A5")"));
    EXPECT_THAT(WithFiles::run("irscope test -q '" + testInput("lit") + u'\'').out,
                HasSubstr("10 PASS, 1 FAIL, 1 UNSUPPORTED"));
}

TEST_F(Lit, AFolderOfInputsHoldsNoTests) {
    write("tests/a.ll", "; RUN: opt -S %s\n");
    write("tests/Inputs/data.ll", "@data = global i32 0\n");
    for (const QString folder : {"tests", "tests/"})
        EXPECT_EQ(WithFiles::run("irscope test -q " + folder).status, 0);
}

TEST_F(Lit, WhatFeedsTheCompilerIsAStep) {
    const Input input = must(loadInput(testInput("lit/failure-beside-unsupported.ll")));
    const Trace trace = recordTest(input, {.runLine = 4});
    EXPECT_EQ(trace.timeline().passOf(1).key(), "sed");
    EXPECT_THAT(must(trace.artifacts("isa")).at(0).text, HasSubstr("v_mul_f32"));
    EXPECT_EQ(lit::testOf(trace.job()).bytes, input.bytes);

    const Trace second =
        recordTest(inputOf("; RUN: llc -mtriple=nvptx64 -stop-after=finalize-isel -o %t.s %s\n"
                           "; RUN: opt -passes=sroa %s -o %t.bc\n; RUN: llc -mtriple=amdgcn %t.bc -o -"),
                   {.runLine = 3});
    EXPECT_THAT(must(moduleAt(second, 1)).text, HasSubstr("ret i32 %x"));
}

TEST_F(Lit, LlcGoesOnFromTheMiddleOfItsPipelineOnMachineCode) {
    std::string test = readFile(testInput("lit/m.mir"));
    test.replace(0, test.find('\n'),
                 "# RUN: llc -mtriple=amdgcn -mcpu=gfx900 -start-before dead-mi-elimination %s -o -");
    const Trace trace = recordTest(must(loadInput(write("m.mir", test))));
    EXPECT_EQ(must(trace.artifacts("isa")).at(0).text,
              shell("llc-22 -mtriple=amdgcn -mcpu=gfx900 -start-before=dead-mi-elimination m.mir -o -").out);
}

TEST_F(Lit, EachPassThatIgcShowsCanBeNamed) {
    QStringList names;
    for (const Trace trace = record(testInput("spills.cl")); const Pass& pass : trace.timeline().passes())
        if (pass.isOfPipeline() && pass.key() != "EmitPass" && pass.key() != "DebugInfoPass")
            names << pass.key();
    names.removeDuplicates();
    ASSERT_GT(names.size(), 100);
    write("empty.ll", "define spir_kernel void @k() {\n  ret void\n}\n");
    // The passes are made in order, before any runs, so the refusal is about the first name that is unknown.
    EXPECT_THAT(
        execute(optProgram(kIntel), {"-passes=" + names.join(u',') + ",no-such-pass", "empty.ll", "-S"}).err,
        HasSubstr("no pass or option 'no-such-pass'"));
    const Finished unregistered =
        execute(optProgram(kIntel), {"-CodeAssumption", "-SimplifytheCFG", "empty.ll", "-S"});
    EXPECT_THAT(unregistered.out, HasSubstr("ret void")) << unregistered.err;
}

TEST_F(Lit, TheLlvmFollowsFromTheTest) {
    const auto llvmOf = [&](const std::string& header, const JobOptions& options = {}) {
        return must(lit::prepareTest(inputOf(header), options)).llvm;
    };
    EXPECT_EQ(llvmOf("; RUN: igc_opt -S %s"), 16);
    EXPECT_EQ(llvmOf("; REQUIRES: llvm-22-plus\n; RUN: igc_opt -S %s"), 22);
    EXPECT_EQ(llvmOf("; RUN: %opt_opaque_ptrs -S %s", {.llvm = 22}), 22);
    EXPECT_EQ(llvmOf("; RUN: opt -S %s"), 22);
}

TEST_F(Lit, IgcsOwnPassesRunWhereTheBuiltInOnesDoNotCoverTheLine) {
    const Input input = must(loadInput(write(
        "frem.ll", "; RUN: igc_opt -igc-legalization -dce -S %s\n; RUN: igc_opt -igc-type-legalizer -S %s\n"
                   "define void @f() {\n  ret void\n}\n")));
    const auto toolsOf = [&](IgcOpt choice, int line) {
        return must(lit::runTest(must(lit::prepareTest(input, {.igcOpt = choice})))).lines.at(line).tools;
    };
    EXPECT_EQ(toolsOf(IgcOpt::Automatic, 0), "the built-in passes on LLVM 16");
    EXPECT_EQ(toolsOf(IgcOpt::Automatic, 1), "IGC's own passes");
    EXPECT_EQ(toolsOf(IgcOpt::Intel, 0), "IGC's own passes");
    const Trace trace = recordTest(input, {.runLine = 2});
    EXPECT_FALSE(trace.timeline().passOf(must(findStep(trace.timeline(), "igc-type-legalizer"))).builtIn);
}

TEST_F(Lit, ThePassesOfTheChosenLineBecomeSteps) {
    const Input input = must(loadInput(testInput("ordered_compare.ll")));
    const auto result = [&](int line) {
        const Trace trace = recordTest(input, {.runLine = line});
        const int step = must(findStep(trace.timeline(), "igc-legalization"));
        EXPECT_TRUE(trace.timeline().passOf(step).builtIn);
        EXPECT_THAT(must(trace.log(step)).remarks.at(0).message, HasSubstr("fcmp ord"));
        return must(trace.text(*trace.timeline().codeAt("ordered", step)));
    };
    EXPECT_THAT(result(0), HasSubstr("fcmp oeq"));
    EXPECT_THAT(result(3), HasSubstr("ret i1 true")); // a line that only checks shows the one above
    EXPECT_THAT(errorOf(planRun(input, {.runLine = 4})), HasSubstr("this test has 3"));
    EXPECT_FALSE(must(planRun(input, {.target = "intel:dg2"})).test);
}

TEST_F(Lit, OptPipedIntoLlcIsOneRun) {
    const Trace trace = recordTest(inputOf("; RUN: opt -passes=sroa %s | llc -mtriple=amdgcn -mcpu gfx900 "
                                           "-verify-machineinstrs | FileCheck %s\n; CHECK: s_setpc"));
    EXPECT_EQ(trace.run().outcome, Outcome::Succeeded);
    EXPECT_EQ(trace.job().plan.target.toString(), "amdgpu:gfx900");
    EXPECT_TRUE(trace.timeline().steps().at(1).changed());
    EXPECT_THAT(must(trace.artifacts("isa")).at(0).text, HasSubstr("s_setpc"));
}

TEST_F(Lit, ATestWhoseInputIsRefusedStillOpens) {
    const Trace trace = recordTest(inputOf("; RUN: not opt -S %s\nnonsense"));
    EXPECT_THAT(must(trace.log(trace.timeline().failedStep().value())).failure,
                HasSubstr("expected top-level entity"));
}

TEST_F(Lit, AFailureOutranksAnUnsupportedLineUnlessItFollowsFromIt) {
    EXPECT_EQ(run("; RUN: awk 1 %s\n; RUN: opt -S %s | FileCheck %s\n; CHECK: absent").verdict,
              Verdict::Failed);
    const lit::TestResult dependent = run("; RUN: awk 1 %s > %t.ll\n; RUN: opt -S %t.ll");
    EXPECT_EQ(dependent.verdict, Verdict::Unsupported);
    EXPECT_THAT(dependent.lines.at(1).reason.toStdString(), HasSubstr("needs %t.ll"));
}

TEST_F(Lit, WhatTheInstalledIgcLacksIsUnsupportedWithThatReasonFirst) {
    const auto firstLineOf = [&](const std::string& command) {
        const Input input = must(loadInput(write("t.ll", "; RUN: " + command +
                                                             " -S < %s | FileCheck %s\n; CHECK: absent\n"
                                                             "define void @f() {\n  ret void\n}\n")));
        const lit::Test test = must(lit::prepareTest(input, {.igcOpt = IgcOpt::Intel}));
        return lit::describe(test, must(lit::runTest(test)), false).section(u'\n', 0, 0).toStdString();
    };
    for (const auto& [command, reason] : {std::pair("igc_opt -igc-no-such-pass", "igc-no-such-pass"),
                                          {"not igc_opt -igc-no-such-pass", "igc-no-such-pass"},
                                          {"igc_opt -dce -no-such-option=1", "no-such-option"},
                                          {"igc_opt -dce --platformbmg", "bmg"},
                                          {"igc_opt -dce --opaque-pointers", "typed pointers"}})
        EXPECT_THAT(firstLineOf(command),
                    testing::AllOf(testing::StartsWith("UNSUPPORTED"), HasSubstr(reason)));
    EXPECT_THAT(firstLineOf("igc_opt -dce"), testing::StartsWith("FAIL"));
}

} // namespace
} // namespace irscope::test

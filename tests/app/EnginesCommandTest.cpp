// The user's own LLVM as an engine, and what a build with assertions prints.
#include "core/support/Words.h"
#include "tests/support/Fixtures.h"

namespace irscope::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const char* const kTwoFunctions = R"(define i32 @sum(i32 %a) {
  %b = add i32 %a, 1
  ret i32 %b
}
define i32 @rest(i32 %a) {
  %b = urem i32 %a, 7
  ret i32 %b
}
)";

class OwnLlvm : public WithFiles {
protected:
    void SetUp() override { REQUIRE_ENGINES(16, 22); }

    /// An installation whose library is a file that the test may touch.
    void installLlvm() const {
        write("mine/bin/llvm-config", "#!/bin/sh\n"
                                      "here=$(dirname \"$(readlink -f \"$0\")\")\n"
                                      "case $1 in\n"
                                      "--bindir) echo \"$here\" ;;\n"
                                      "--libfiles) echo \"$here/../own.ld\" ;;\n"
                                      "*) exec llvm-config-16 \"$@\" ;;\n"
                                      "esac\n");
        ASSERT_EQ(
            shell("cd mine && chmod +x bin/llvm-config && "
                  "echo \"INPUT($(llvm-config-16 --libfiles))\" >own.ld && "
                  "for tool in opt llc FileCheck; do ln -s \"$(llvm-config-16 --bindir)/$tool\" bin; done")
                .status,
            0);
    }
};

TEST_F(OwnLlvm, IsAddedGivesItsOwnInstructionsAndFollowsARebuild) {
    installLlvm();
    const Finished added = run("irscope engines add mine");
    ASSERT_EQ(added.status, 0);
    EXPECT_THAT(added.err, AllOf(HasSubstr("Building the worker"), Not(HasSubstr("log"))));
    const QString id = toQString(added.out).trimmed();
    EXPECT_THAT(run("irscope engines").out, HasSubstr(toBytes(id)));

    const QString input = testInput("amdgpu_halves.ll");
    const QString record = "irscope run -o t --target amdgpu:gfx90a " + input + " --engine " + id;
    const QString code = " | grep -E '^\t[a-z]'";
    const std::string plain =
        shell("opt-16 -O3 -mcpu=gfx90a " + input + " | llc-16 -O3 -mcpu=gfx90a" + code).out;
    EXPECT_THAT(plain, HasSubstr("s_endpgm"));
    EXPECT_THAT(run(record).err, Not(HasSubstr("Building")));
    EXPECT_EQ(run("irscope asm t" + code).out, plain);
    EXPECT_THAT(run(record + " --through-log").err, HasSubstr("no times"));
    EXPECT_EQ(run("irscope asm t" + code).out, plain);

    write("version.ll", "; RUN: opt --version | FileCheck %s\n; CHECK: version 16\n");
    EXPECT_EQ(run("irscope test version.ll --engine " + id).status, 0);
    EXPECT_EQ(run("irscope test version.ll --engine llvm-22").status, 1);

    EXPECT_THAT(run("touch mine/own.ld && " + record).err,
                HasSubstr("Building the worker for this LLVM: 1 of 1"));
    EXPECT_THAT(run("irscope engines remove " + id + " && irscope engines").out, Not(HasSubstr(toBytes(id))));
}

TEST_F(OwnLlvm, WithoutHeadersItRecordsThroughItsLog) {
    ASSERT_EQ(shell("mkdir -p bare/bin && cp \"$(llvm-config-22 --bindir)/opt\" bare/bin").status, 0);
    const Finished added = run("irscope engines add bare");
    EXPECT_THAT(added.err, HasSubstr("no headers"));
    const QString id = toQString(added.out).trimmed();
    const Finished recorded = run("irscope run --no-codegen -o t " +
                                  shellQuoted(example("polynomial-amdgpu.ll")) + " --engine " + id);
    EXPECT_EQ(recorded.status, 0) << recorded.err;
    EXPECT_THAT(run("irscope steps t --changed").out, HasSubstr("sroa"));
    EXPECT_EQ(run("irscope engines remove " + id).status, 0);
}

TEST_F(OwnLlvm, AFolderThatIsNoLlvmIsRefused) {
    const Finished refused = run("irscope engines add .");
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr("is no LLVM"));
}

TEST_F(OwnLlvm, AnAssertionIsAFailedStepAndDebugOutputStandsAtItsStep) {
    const Trace trace = record(write("two.ll", kTwoFunctions), {.passes = "never-wrap",
                                                                .compilerOptions = {"-debug-only=never-wrap"},
                                                                .plugins = {IRSCOPE_TEST_PLUGIN}});
    const int failed = trace.timeline().failedStep().value();
    EXPECT_EQ(failed, stepOf(trace, "NeverWrapPass", "rest"));
    EXPECT_THAT(must(trace.log(failed)).failure, HasSubstr("a remainder is not expected"));
    EXPECT_EQ(must(trace.log(stepOf(trace, "NeverWrapPass", "sum"))).output, "looking at sum\n");
}

} // namespace
} // namespace irscope::test

// Logs that the real opt, llc and clang have printed.
#include "core/replay/Replay.h"
#include "core/trace/StepNames.h"
#include "tests/support/Fixtures.h"

namespace irscope::test {
namespace {

using testing::HasSubstr;

class Log : public WithFiles {
protected:
    void SetUp() override { REQUIRE_ENGINES(16, 22); }

    Trace import(const QString& command) {
        shell(command + " '" + example("polynomial-amdgpu.ll") + "' > log 2>&1");
        return record(path("log"));
    }

    /// "sroa on horner", for each step of a pass that changed the code of a function that stays.
    static QStringList changesOf(const Trace& trace, const QString& stage = "Optimize") {
        const Timeline& timeline = trace.timeline();
        QStringList changes;
        for (int step = 1; step < timeline.stepCount(); ++step)
            if (timeline.steps()[step].changed() && timeline.passOf(step).stage == stage &&
                !timeline.passOf(step).isInterlude())
                changes << timeline.passOf(step).key() + " on " + timeline.unitOf(step).name();
        return changes;
    }
};

TEST_F(Log, OfEveryKindAgreesWithALiveRunOnTheChangingSteps) {
    const QString passes =
        "module(globalopt),function(sroa,early-cse,loop-mssa(loop-rotate,licm),dce,instcombine,simplifycfg)";
    for (const int llvm : {16, 22}) {
        const QStringList live = changesOf(
            record(example("polynomial-amdgpu.ll"), {.llvm = llvm, .passes = passes, .codegen = false}));
        ASSERT_GT(live.size(), 4);
        for (const char* options : {"-print-before-all -print-after-all", "-print-changed",
                                    "-print-before-all -print-module-scope"})
            EXPECT_EQ(
                changesOf(import(QString("opt-%1 -S -passes='%2,verify' %3").arg(llvm).arg(passes, options))),
                live)
                << llvm << options;
        // A quiet log does not show the input, so what its first pass changed is not known.
        EXPECT_EQ(
            changesOf(import(QString("opt-%1 -S -passes='%2,verify' -print-changed=quiet -print-module-scope")
                                 .arg(llvm)
                                 .arg(passes))),
            live.mid(1));
    }
}

TEST_F(Log, OfOnlyWhatEachPassWasGivenBlamesThePassBefore) {
    EXPECT_EQ(changesOf(import("opt-22 -S -passes=dce,sroa,dce,instcombine,dce -print-before-all")),
              changesOf(record(example("polynomial-amdgpu.ll"), {.passes = "dce,sroa,dce,instcombine,dce"})));
}

TEST_F(Log, InAFolderOrWithTimeStampsIsTheSameLog) {
    const QString command = "opt-22 -disable-output -passes='globalopt,function(sroa,dce,instcombine)' "
                            "-print-before-all -print-after-all";
    const QStringList plain = changesOf(import(command));
    ASSERT_GT(plain.size(), 2);
    for (const char* stamp :
         {"2026-03-01T10:20:30.1234567Z ", "build\\tCompile\\t2026-03-01T10:20:30.1234567Z ",
          "[2026-03-01T10:20:30.123Z] ", "2026-03-01T10:20:30.123456Z 01E ", "10:20:30  ", "#12 3.456 "}) {
        shell(QString("(echo starting; sed 's/^/%1/' log) > stamped").arg(stamp));
        EXPECT_EQ(changesOf(record(path("stamped"))), plain) << stamp;
    }
    shell(command + " -ir-dump-directory=folder '" + example("polynomial-amdgpu.ll") + u'\'');
    EXPECT_EQ(changesOf(record(path("folder"))), plain);
}

TEST_F(Log, OfTwoGpusGivesAChoice) {
    for (const char* option : {"-print-after-all", "-print-changed"}) {
        shell("clang-22 -x hip -nogpuinc -nogpulib --offload-arch=gfx90a --offload-arch=gfx1100 "
              "--cuda-device-only -O2 -S '" +
              testInput("left/two_archs.hip") + "' 2> log -mllvm " + option);
        EXPECT_THAT(errorOf(tryRecord(path("log"))), HasSubstr("2 programs"));
        for (const char* device : {"gfx90a", "gfx1100"}) {
            const Trace trace = record(path("log"), {.program = device});
            EXPECT_EQ(trace.job().plan.target.device, device);
            EXPECT_EQ(changesOf(trace).filter("sroa").size(), 1);
        }
    }
}

TEST_F(Log, OfTheLegacyManagerBlamesNoPassThatChangedNothing) {
    write("m.ll", "define i32 @leaf(i32 %x) nounwind {\n  ret i32 %x\n}\ndefine i32 @f(i32 %x) nounwind {\n  "
                  "%y = call i32 @leaf(i32 %x)\n  ret i32 %y\n}\n");
    shell("opt-14 -enable-new-pm=0 -disable-output -print-after-all -constmerge -prune-eh -inline -dce m.ll "
          "2> log");
    ASSERT_THAT(readFile(path("log")), HasSubstr("***; Function Attrs"));
    EXPECT_THAT(changesOf(record(path("log")), "CodeGen"), testing::ElementsAre("inline on f"));

    shell("opt-22 -O1 '" + example("polynomial-amdgpu.ll") + "' -o m.bc");
    // A worker shows a pass that another one requires as a change between passes.
    const QStringList live = changesOf(record(path("m.bc"), {.optLevel = 2, .passes = ""}), "CodeGen")
                             << "loop-simplify on ";
    for (const char* options :
         {"-print-after-all", "-print-before-all", "-print-before-all -print-after-all"}) {
        shell(QString("llc-22 -mcpu=gfx1100 m.bc -o /dev/null 2> log ") + options);
        for (const QString& change : changesOf(record(path("log")), "CodeGen"))
            EXPECT_FALSE(live.filter(change.section(u' ', 0, 0) + " on ").empty())
                << change.toStdString() << options;
    }
}

TEST_F(Log, OfAWholePipelineAgreesToo) {
    const Trace trace = import("opt-22 -O3 -print-after-all -disable-output");
    EXPECT_EQ(changesOf(trace), changesOf(record(example("polynomial-amdgpu.ll"))));
    EXPECT_EQ(trace.job().plan.target.toString(), "amdgpu:gfx1100");
    write("spliced.ll", must(moduleAt(trace, stepOf(trace, "sroa#1"))).text);
    EXPECT_EQ(execute("opt-22", {"-passes=verify", "-disable-output", "spliced.ll"}).err, "");
}

TEST_F(Log, OfTheCodeGeneratorHasMachineCodeWithItsBlocks) {
    for (const char* command :
         {"llc-16 -o - -print-after-all", "llc-22 -o - -print-changed",
          "clang-22 -O2 -S -o - -target amdgcn-amd-amdhsa -mcpu=gfx1100 -nogpulib -mllvm -print-after-all"}) {
        const Trace trace = import(command);
        EXPECT_THAT(changesOf(trace, "CodeGen"), testing::Contains("si-insert-waitcnts on polynomial"))
            << command;
        const Change& code =
            *trace.timeline().codeAt("polynomial", stepOf(trace, "finalize-isel", "polynomial"));
        EXPECT_THAT(must(trace.text(code)), HasSubstr("S_ENDPGM"));
        EXPECT_EQ(must(trace.layout(code)).blocks.at(0).successors.size(), 2);
    }
}

TEST_F(Log, ReadsTheSameWithItsLinesPadded) {
    for (const char* command :
         {"opt-22 -O3 -print-after-all -disable-output", "llc-22 -print-after-all -o /dev/null"}) {
        const Trace plain = import(command);
        const QStringList changes = changesOf(plain) + changesOf(plain, "CodeGen");
        ASSERT_GT(changes.size(), 4);
        shell("sed 's/$/  /' log > padded");
        const Trace padded = record(path("padded"));
        EXPECT_EQ(changesOf(padded) + changesOf(padded, "CodeGen"), changes) << command;
    }
}

TEST_F(Log, IgnoresOtherOutputAndInfersACrash) {
    shell("llc-22 -mcpu=sm_60 -print-before-all -print-after-all '" + testInput("nvptx_shuffle_old_ptx.ll") +
          "' -o - 2>&1 | sed '1i make: Entering directory\n/^define/a warning: in between' > log");
    const Trace trace = record(path("log"));
    const int failed = trace.timeline().failedStep().value();
    EXPECT_EQ(trace.timeline().passOf(failed).key(), "nvptx-isel");
    EXPECT_THAT(must(trace.log(failed)).failure,
                testing::AllOf(HasSubstr("Cannot select"), HasSubstr("inferred")));
    EXPECT_THAT(must(moduleAt(trace, failed)).text,
                testing::AllOf(HasSubstr("shfl"), testing::Not(HasSubstr("warning"))));
}

TEST_F(Log, OfDiffsTellsTheSameAsOneOfWholeTexts) {
    const auto deltasOf = [](const Trace& trace) {
        QStringList deltas;
        for (int step = 1; step < trace.timeline().stepCount(); ++step)
            if (const int delta = trace.timeline().steps()[step].delta;
                delta != 0 && !trace.timeline().passOf(step).isInterlude())
                deltas << QString("%1 %2").arg(describeStep(trace.timeline(), step)).arg(delta);
        return deltas;
    };
    for (const QString tool :
         {"opt-22 -disable-output -passes='globalopt,function(sroa,loop(loop-rotate),instcombine)'",
          "opt-16 -disable-output -passes='function(sroa,instcombine),always-inline'"}) {
        const QStringList expected = deltasOf(import(tool + " -print-changed -print-module-scope"));
        ASSERT_GE(expected.size(), 3);
        for (const char* style : {"diff", "diff-quiet", "cdiff", "cdiff-quiet"})
            EXPECT_EQ(deltasOf(import(tool + " -print-changed=" + style)), expected) << style;
    }
    EXPECT_EQ(deltasOf(import("llc-22 -o - -print-changed=diff")),
              deltasOf(import("llc-22 -o - -print-changed")));

    const Trace whole = import("opt-22 -disable-output -O3 -print-changed=diff");
    const Trace live = record(example("polynomial-amdgpu.ll"), {.codegen = false});
    EXPECT_EQ(whole.timeline().instructionsAt("polynomial", whole.timeline().stepCount() - 1),
              live.timeline().instructionsAt("polynomial", live.timeline().stepCount() - 1));
}

TEST_F(Log, ThatIsQuietGivesNoPassAFunctionsFirstAppearance) {
    for (const char* command :
         {"opt-22 -disable-output -passes=sroa -print-changed=quiet",
          "opt-22 -disable-output -O3 -print-after=sroa", "llc-22 -o /dev/null -print-after=greedy"}) {
        const Trace trace = import(command);
        const Timeline& timeline = trace.timeline();
        const int first =
            timeline
                .change(timeline.parts()[timeline.codeAt("horner", timeline.stepCount() - 1)->part]
                            .changes.front())
                .step;
        EXPECT_TRUE(timeline.passOf(first).isInterlude()) << command;
        EXPECT_EQ(timeline.steps()[first + 1].delta, 0) << command;
        EXPECT_THAT(must(trace.log(first + 1)).output, HasSubstr("does not show what this pass was given"));
    }
}

TEST_F(Log, ThatHasNoIrIsRefused) {
    shell("opt-22 -disable-output -passes=sroa -print-changed=diff -print-changed-diff-path=absent '" +
          example("polynomial-amdgpu.ll") + "' 2> log");
    EXPECT_THAT(errorOf(tryRecord(path("log"))), HasSubstr("Unable to find diff"));
}

} // namespace
} // namespace irscope::test

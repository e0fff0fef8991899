// Folders that the real ocloc has dumped.
#include "core/analysis/CallGraph.h"
#include "core/assembly/Links.h"
#include "core/assembly/Listings.h"
#include "core/engines/Planner.h"
#include "core/job/DumpNames.h"
#include "core/replay/Replay.h"
#include "core/runs/Planning.h"
#include "tests/support/Fixtures.h"

#include <QCoreApplication>
#include <QDir>

namespace irscope::test {
namespace {

using testing::HasSubstr;

class Dumps : public WithFiles {
protected:
    void SetUp() override { REQUIRE_ENGINES(kIntel, 22); }

    QString dump(const QString& input, const char* variable = "IGC_ShaderDumpEnableAll",
                 const QStringList& arguments = {"-device", "dg2"}) const {
        QDir().mkpath(path("dumps"));
        execute("env", QStringList{QString(variable) + "=1", "IGC_DumpToCustomDir=" + path("dumps"), "ocloc",
                                   "compile", "-file", input} +
                           arguments);
        return path("dumps");
    }

    std::string dumped(const QString& pattern) const {
        return readFile(QDir(path("dumps")).entryInfoList({pattern}).at(0).filePath());
    }

    static std::string assemblyOf(const Trace& trace, const QString& kernel = {}) {
        return must(listingOf(trace, ListingKind::Isa, kernel)).text;
    }

    static QStringList stagesOf(const Trace& trace) {
        QStringList stages;
        for (const Pass& pass : trace.timeline().passes())
            stages << pass.stage;
        stages.removeDuplicates();
        return stages;
    }

    /// As LLVM prints it, which is the same for any numbering.
    std::string normalized(const std::string& module) const {
        write("module.ll", module);
        return shell("opt-14 -S < module.ll | grep -v '^; ModuleID\\|^source_filename' | sed "
                     "'s/[!#][0-9]\\+//g' | sort")
            .out;
    }
};

TEST_F(Dumps, GiveStepsModulesCallsAndLinkedAssembly) {
    const Trace trace = record(dump(example("blur.cl")));
    EXPECT_EQ(trace.run().outcome, Outcome::Succeeded);
    EXPECT_THAT(stagesOf(trace), testing::ElementsAre("Input", "Unify", "OPT", "CG"));
    EXPECT_EQ(trace.job().plan.target.toString(), "intel:dg2");
    EXPECT_THAT(assemblyOf(trace, "blur"), testing::StartsWith(dumped("*entry_0001.asm")));

    const int step = stepOf(trace, "ImageFuncsAnalysis");
    EXPECT_TRUE(trace.timeline().steps()[step].changed());
    EXPECT_FALSE(trace.timeline().steps()[stepOf(trace, "DebugInfoPass")].changed());
    EXPECT_THAT(normalized(must(moduleAt(trace, step)).text),
                testing::AllOf(HasSubstr("define"), normalized(dumped("*_ImageFuncsAnalysis.ll"))));

    const CallGraph calls = must(CallGraph::after(trace, 1));
    EXPECT_EQ(calls.functions()[calls.find("luma").value()].entries,
              std::vector{calls.find("edges").value()});
    const Links links = must(linksOf(trace, must(listingOf(trace, ListingKind::Isa, "blur"))));
    const std::vector<int> made =
        links.relatedTo(Links::Assembly, lineWith(assemblyOf(trace, "blur"), "send.smpl"))[Links::Ir];
    EXPECT_THAT(splitLines(links.ir).at(made.at(0)), HasSubstr("GenISA.sampleLptr"));

    const Job live = must(planJob(must(inputToRerun(trace.job())), trace.job().options));
    must(irscope::record(live, path("live")));
    EXPECT_EQ(withoutComments(assemblyOf(must(Trace::open(path("live"))))),
              withoutComments(assemblyOf(trace)));
}

TEST_F(Dumps, OfStagesAloneOpenFromAnyArchiveWhateverItsPaths) {
    dump(example("histogram.cl"), "IGC_ShaderDumpEnable", {"-device", "pvc", "-options", "-cl-mad-enable"});
    ASSERT_EQ(shell("tar -P --transform 's,^,../,' -cJf escaping dumps && cmake -E tar cf BUG.ZIP "
                    "--format=zip dumps && chmod a-w dumps")
                  .status,
              0);
    for (const char* name : {"dumps", "escaping", "BUG.ZIP"}) {
        const Trace trace = record(path(name));
        EXPECT_EQ(trace.timeline().stepCount(), 5) << name;
        EXPECT_EQ(trace.job().options.target, "intel:pvc");
        EXPECT_EQ(trace.job().options.compilerOptions, QStringList{"-cl-mad-enable"});
        EXPECT_THAT(errorOf(TrueMetadata({2}).fetch(trace)), "no error");
    }
    EXPECT_FALSE(QFile::exists(QDir::temp().filePath("dumps")));
    shell("chmod u+w dumps");
}

TEST_F(Dumps, OfSeveralProgramsLetTheUserPick) {
    dump(example("histogram.cl"), "IGC_ShaderDumpEnable");
    const Result<Trace> either = tryRecord(dump(example("blur.cl"), "IGC_ShaderDumpEnable"));
    const QString blur = either.error().programs.filter("blur, edges").at(0);
    EXPECT_EQ(either.error().programs.size(), 2);
    EXPECT_THAT(record(path("dumps"), {.program = blur.first(6)}).timeline().definedFunctions(),
                testing::Contains("edges"));
    EXPECT_THAT(errorOf(tryRecord(path("dumps"), {.program = "zzz"})), HasSubstr(blur.toStdString()));
}

TEST_F(Dumps, ThatACrashCutShortEndInAnInferredFailure) {
    ASSERT_EQ(execute("llvm-as-14", {testInput("igc_shift_i96.ll"), "-o", "crash.bc"}).status, 0);
    const Trace trace =
        record(dump("crash.bc", "IGC_ShaderDumpEnableAll", {"-device", "dg2", "-llvm_input"}));
    EXPECT_THAT(must(trace.log(trace.timeline().failedStep().value())).failure, HasSubstr("inferred"));
}

TEST_F(Dumps, OfTheVectorCompilerAndOfNewerReleasesOpen) {
    const std::string module = "target triple = \"spir64\"\n\ndefine spir_kernel void @k(ptr addrspace(1) "
                               "captures(none) %p) {\n  store i32 1, ptr addrspace(1) %p\n  ret void\n}\n";
    for (const char* name :
         {"beforeUnification.ll", "optimized.ll", "codegen.ll", "1_optimized.ll", "1_codegen.ll"})
        write(QString("new/my shader_OCL_asm12ab_nos34_pso56_") + name, module);
    write("new/my shader_OCL_asm12ab_nos34_pso56_simd16_entry_0001.asm", "//.kernel k\n  mov first\n");
    write("new/my shader_OCL_asm12ab_nos34_pso56_1_simd8_entry_0001.asm", "//.kernel k\n  mov retried\n");
    const Trace trace = record(path("new"));
    EXPECT_THAT(stagesOf(trace), testing::ElementsAre("Input", "OPT", "CG", "OPT (retry)", "CG (retry)"));
    EXPECT_THAT(assemblyOf(trace), testing::AllOf(HasSubstr("retried"), testing::Not(HasSubstr("first"))));
    EXPECT_THAT(must(moduleAt(trace, 1)).text, HasSubstr("captures(none)"));

    write("v.ll", "target triple = \"spir64\"\ndefine dllexport spir_kernel void @k(i32 %a) #0 {\n  ret "
                  "void\n}\nattributes #0 = { \"CMGenxMain\" }\n"
                  "!genx.kernels = !{!0}\n!0 = !{void (i32)* @k, !\"k\", !1, i32 0, i32 0, !1, !2, i32 "
                  "0}\n!1 = !{i32 0}\n!2 = !{!\"\"}\n");
    ASSERT_EQ(execute("llvm-as-14", {"v.ll"}).status, 0);
    const Trace vector = record(
        dump("v.bc", "IGC_ShaderDumpEnable", {"-device", "skl", "-llvm_input", "-options", "-vc-codegen"}));
    EXPECT_THAT(stagesOf(vector), testing::Contains("VC CodeGen"));
    EXPECT_EQ(vector.run().outcome, Outcome::Succeeded);
    EXPECT_THAT(assemblyOf(vector), HasSubstr("//.kernel k"));
}

TEST_F(Dumps, AreHowAnotherOclocIsRecorded) {
    const QString wrapper = write("other build/ocloc", "#!/bin/sh\nexec ocloc \"$@\"\n");
    QFile::setPermissions(wrapper, QFile::ReadOwner | QFile::ExeOwner);
    const Trace trace = record(example("histogram.cl"), {.ocloc = wrapper});
    EXPECT_EQ(withoutComments(assemblyOf(trace)),
              withoutComments(assemblyOf(record(example("histogram.cl")))));
    EXPECT_THAT(trace.job().input.notes.join(u' ').toStdString(), HasSubstr("can change the generated code"));

    const Trace crash = record(testInput("igc_shift_i96.ll"), {.ocloc = wrapper});
    EXPECT_THAT(must(crash.log(crash.timeline().failedStep().value())).failure, HasSubstr("SIGABRT"));
    EXPECT_THAT(errorOf(tryRecord(example("blur.cl"), {.ocloc = path("absent")})), HasSubstr("cannot run"));
    EXPECT_THAT(errorOf(tryRecord(example("blur.cl"), {.ocloc = "true"})), HasSubstr("made no dumps"));
}

TEST_F(Dumps, AreTheFallbackWhereIgcCannotBeHosted) {
    const QString copy = path("bin/irscope");
    QDir().mkpath(path("bin"));
    ASSERT_TRUE(QFile::copy(QCoreApplication::applicationDirPath() + "/irscope", copy));
    for (const bool hasBrokenWorker : {false, true}) {
        if (hasBrokenWorker)
            QFile::setPermissions(write("bin/irscope-worker-intel", "#!/bin/sh\nexit 127\n"),
                                  QFile::ReadOwner | QFile::ExeOwner);
        const Finished run = execute(copy, {"run", example("histogram.cl"), "-o", "t"});
        EXPECT_THAT(run.err, HasSubstr("cannot be hosted"));
        EXPECT_TRUE(hasAssembly(must(Trace::open(path("t")))));
    }
}

TEST(DumpNames, TellRetriesInBothSpellings) {
    for (const char* file : {"OCL_asm0f_optimized_1.ll", "OCL_asm0f_1_optimized.ll"}) {
        EXPECT_EQ(DumpName::parse(file).value().retry, 1);
        EXPECT_EQ(DumpName::parse(file).value().subject, "optimized");
    }
    EXPECT_EQ(DumpName::parse("OCL_asm0f_0044_CG_after_Fix(a:b),'c'_2.ll").value().subject,
              "0044_CG_after_Fix(a:b),'c'_2");
    EXPECT_FALSE(DumpName::parse("HardwareCaps.txt"));
}

} // namespace
} // namespace irscope::test

// Reproducers, written and then run as their recipient would: moved, and with no irscope.
#include "core/repro/Export.h"
#include "core/engines/PlainCommand.h"
#include "core/repro/ModuleText.h"
#include "core/repro/PassPipeline.h"
#include "core/repro/Sameness.h"
#include "core/support/Files.h"
#include "core/trace/StepNames.h"
#include "tests/support/Fixtures.h"

#include <QDir>
#include <QRegularExpression>

namespace irscope::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const char* const kHarmless = "define void @nothing() {\n  ret void\n}\n";

class Export : public WithFiles {
protected:
    void SetUp() override { REQUIRE_ENGINES(kIntel, 16, 22); }

    static int failedStep(const Trace& trace) { return trace.timeline().failedStep().value(); }

    repro::Exported exportTo(const QString& name, const Trace& trace, int step,
                             repro::ExportOptions options = {}) {
        options.destination = path(name);
        return must(repro::exportReproducer(trace, step, options));
    }

    int runScript(const QString& folder, const QStringList& arguments = {}) const {
        return execute(path(folder) + "/run.sh", arguments).status;
    }

    std::string file(const QString& name) const { return readFile(path(name)); }
};

struct Failure {
    const char* input;
    JobOptions options;
    const char* command; ///< a part of the narrowest one
    const char* failsElsewhere;
};

class ExportOfFailure : public Export, public testing::WithParamInterface<Failure> {};

TEST_P(ExportOfFailure, ReproducesItAndNothingElse) {
    const Failure& failure = GetParam();
    const Trace trace = record(testInput(failure.input), failure.options);
    const repro::Exported exported = exportTo("bug", trace, failedStep(trace));
    EXPECT_TRUE(exported.reproduced) << exported.verdict.toStdString();
    EXPECT_THAT(file("bug/run.sh"), HasSubstr(failure.command));
    EXPECT_THAT(file("bug/report.md"), AllOf(HasSubstr(trace.run().compiler().toStdString()),
                                             HasSubstr("## Actual"), Not(HasSubstr(IRSCOPE_SOURCE_DIR))));
    EXPECT_THAT(file("bug/test.ll"), HasSubstr("; RUN: "));
    EXPECT_EQ(must(Trace::open(path("bug/trace.irscope"))).timeline().stepCount(),
              trace.timeline().stepCount());

    const QString moved = "it's \"moved\" $here";
    ASSERT_TRUE(QDir().rename(path("bug"), path(moved)));
    EXPECT_EQ(runScript(moved), 0);
    EXPECT_EQ(runScript(moved, {write("harmless.ll", kHarmless)}), 1);
    EXPECT_EQ(runScript(moved, {testInput(failure.failsElsewhere)}), 1);
    EXPECT_EQ(shell("PATH=/nowhere " + shellQuoted(path(moved) + "/run.sh")).status, 2);
}

INSTANTIATE_TEST_SUITE_P(
    Inputs, ExportOfFailure,
    testing::Values(Failure{"igc_shift_i96.ll", {}, "-llvm_input", "igc_image_without_records.ll"},
                    Failure{"igc_image_without_records.ll", {}, "-llvm_input", "igc_shift_i96.ll"},
                    Failure{"igc_add_carry.spvasm", {}, "-spirv_input", "igc_shift_i96.ll"},
                    Failure{"igc_double_on_dg2.ll", {}, "Double type is not supported", "igc_shift_i96.ll"},
                    Failure{"amdgpu_vectorizer_hang.ll",
                            {.passes = "dce,load-store-vectorizer", .timeoutSeconds = 2},
                            "-passes=load-store-vectorizer",
                            "nvptx_shuffle_old_ptx.ll"},
                    Failure{"amdgpu_divergent_inreg.ll",
                            {.target = "amdgpu:gfx900", .passes = ""},
                            "=postrapseudos",
                            "amdgpu_generic_alloca.ll"},
                    Failure{"amdgpu_divergent_inreg.ll",
                            {.target = "amdgpu:gfx900", .passes = "", .verifyEach = true},
                            "-verify-machineinstrs",
                            "amdgpu_generic_alloca.ll"},
                    Failure{"amdgpu_generic_alloca.ll",
                            {.target = "amdgpu:gfx900", .llvm = 16, .passes = ""},
                            "Cannot select",
                            "amdgpu_divergent_inreg.ll"},
                    Failure{"nvptx_shuffle_old_ptx.ll",
                            {.target = "nvptx:sm_60", .passes = ""},
                            "shfl",
                            "amdgpu_divergent_inreg.ll"}));

TEST_F(Export, OnAnotherBuildOfIgcTheLastDumpTellsCrashesApart) {
    const Trace trace = record(testInput("igc_shift_i96.ll"));
    exportTo("bug", trace, failedStep(trace));
    EXPECT_THAT(QDir(path("bug/dumps")).entryList({"*_beforeUnification.ll"}), Not(testing::IsEmpty()));
    EXPECT_THAT(file("bug/before.ll"), HasSubstr("!IGCMetadata"));
    EXPECT_THAT(file("bug/report.md"), HasSubstr("igc_opt --platformdg2 -igc-int-type-legalizer"));

    // As if the library had another size, and its code lay elsewhere.
    ASSERT_EQ(shell(R"(sed -i -E "s/\" = [0-9]{6,} /\" = 1 /; s/'0x[^']*'/moved/" bug/run.sh)").status, 0);
    EXPECT_THAT(file("bug/run.sh"), AllOf(HasSubstr("= 1 ]"), HasSubstr("= moved")));
    EXPECT_EQ(runScript("bug"), 0);
    EXPECT_EQ(runScript("bug", {testInput("igc_image_without_records.ll")}), 1);
}

struct Change {
    QString input;
    JobOptions options;
    const char* step;
    const char* inRunLine; ///< what takes the pass out when it is removed
};

class ExportOfChange : public Export, public testing::WithParamInterface<Change> {};

TEST_P(ExportOfChange, HasATestThatPassesUnderLitOnlyWithThePass) {
    const Change& change = GetParam();
    const Trace trace = record(change.input, change.options);
    int step = 0;
    while (trace.timeline().passOf(step).key() != change.step || !trace.timeline().steps()[step].changed())
        ASSERT_LT(++step, trace.timeline().stepCount());
    const repro::Exported exported = exportTo("step", trace, step);
    EXPECT_TRUE(exported.reproduced) << exported.verdict.toStdString();
    EXPECT_THAT(exported.notes, testing::IsEmpty());

    const auto lit = [&] {
        return execute("env", {repro::pathForScripts(), "lit-22", "-v", "step/test.ll"});
    };
    const Finished passing = lit();
    EXPECT_EQ(passing.status, 0) << passing.out;
    EXPECT_THAT(file("step/test.ll"), Not(testing::ContainsRegex("CHECK[^\n]*%[0-9]")));
    QString without = toQString(file("step/test.ll"));
    ASSERT_TRUE(without.section(u'\n', 0, 0).contains(QRegularExpression(change.inRunLine)));
    write("step/test.ll", without.remove(QRegularExpression(change.inRunLine)).toStdString());
    EXPECT_THAT(lit().out, HasSubstr("FileCheck"));
    EXPECT_EQ(lit().status, 1);
}

INSTANTIATE_TEST_SUITE_P(
    Steps, ExportOfChange,
    testing::Values(Change{example("polynomial-amdgpu.ll"), {}, "instcombine", R"( '?-passes=\S+)"},
                    Change{example("polynomial-amdgpu.ll"), {}, "inline", R"( '?-passes=\S+)"},
                    Change{example("stencil-nvptx.ll"), {}, "function-attrs", R"( '?-passes=\S+)"},
                    Change{example("polynomial-amdgpu.ll"), {}, "si-fold-operands", R"( -stop-after=\S+)"},
                    Change{testInput("ordered_compare.ll"),
                           {.passes = "igc-legalization"},
                           "igc-legalization",
                           " -igc-legalization"},
                    Change{example("blur.cl"), {}, "sroa", " -sroa"}));

TEST_F(Export, TakesHeadersAlongAndKeepsThemInside) {
    QDir(path("")).mkpath("project/kernels");
    write("project/shared.h", "#define SCALE 3\n");
    const Trace trace =
        record(write("project/kernels/k.cl",
                     "#include \"../shared.h\"\nkernel void k(global int* p) { p[0] *= SCALE; }\n"));
    QDir(path("project")).removeRecursively();
    EXPECT_TRUE(exportTo("out/bug", trace, trace.timeline().stepCount() - 1).reproduced);
    EXPECT_THAT(QDir(path("out")).entryList(QDir::AllEntries | QDir::NoDotAndDotDot),
                testing::ElementsAre("bug"));
}

TEST_F(Export, NeverOverwritesUnaskedAndCanPackAnArchive) {
    const Trace trace = record(testInput("nvptx_shuffle_old_ptx.ll"), {.target = "nvptx:sm_60"});
    QDir(path("")).mkdir("taken");
    write("taken/notes", "mine");
    EXPECT_THAT(errorOf(repro::exportReproducer(trace, failedStep(trace), {.destination = path("taken")})),
                HasSubstr("exists already"));
    EXPECT_TRUE(exportTo("taken", trace, failedStep(trace), {.overwrites = true}).reproduced);
    EXPECT_EQ(file("taken/notes"), "mine");

    exportTo("bug.tar.gz", trace, failedStep(trace));
    EXPECT_EQ(shell("mkdir x && tar -xzf bug.tar.gz -C x && x/bug/run.sh").status, 0);
    EXPECT_THAT(QDir(path("")).entryList({"bug*"}), testing::ElementsAre("bug.tar.gz"));
}

TEST_F(Export, SaysSoWhenTheStockToolsDoNotFail) {
    const Trace trace = record(example("blur.cl"), {.skips = {"igc-builtin-import"}});
    const repro::Exported exported = exportTo("bug", trace, failedStep(trace));
    EXPECT_FALSE(exported.reproduced);
    EXPECT_THAT(file("bug/report.md"), HasSubstr("did NOT reproduce"));
}

std::string buriedAmongOthers(const QString& input) {
    std::string text = readFile(input);
    for (int function = 0; function < 12; ++function)
        text += "define i32 @other" + std::to_string(function) +
                "(i32 %x) {\n  %y = mul i32 %x, %x\n  %z = add i32 %y, 7\n  ret i32 %z\n}\n";
    return text;
}

TEST_F(Export, ReducesThePipelineAndTheInput) {
    const Trace trace = record(write("buried.ll", buriedAmongOthers(testInput("nvptx_shuffle_old_ptx.ll"))),
                               {.target = "nvptx:sm_60", .optLevel = 0});
    std::vector<int> sizes;
    EXPECT_TRUE(exportTo("bug", trace, failedStep(trace),
                         {.reduces = true, .onSize = [&](int lines) { sizes.push_back(lines); }})
                    .reproduced);
    EXPECT_GT(sizes.front(), 60);
    EXPECT_LE(sizes.back(), 10);
    EXPECT_EQ(repro::countLines(file("bug/reduced.ll")), sizes.back());
    EXPECT_THAT(file("bug/run.sh"), AllOf(HasSubstr("reduced.ll"), Not(HasSubstr("$opt"))));
}

TEST_F(Export, AStoppedReductionLeavesItsBestResult) {
    const Trace trace = record(write("buried.ll", buriedAmongOthers(testInput("igc_shift_i96.ll"))));
    std::stop_source stop;
    std::vector<int> sizes;
    const auto onSize = [&](int lines) {
        sizes.push_back(lines);
        if (lines < sizes.front())
            stop.request_stop();
    };
    const repro::Exported exported =
        exportTo("bug", trace, failedStep(trace),
                 {.reduces = true, .stopReduction = stop.get_token(), .onSize = onSize});
    EXPECT_TRUE(exported.reproduced);
    EXPECT_THAT(exported.notes, testing::Contains("The reduction was stopped early."));
    EXPECT_LT(repro::countLines(file("bug/reduced.ll")), sizes.front());
}

TEST_F(Export, ReducesForATestOfTheOutput) {
    const Trace trace = record(
        write("input.ll",
              "define i32 @f(i32 %x) {\n  %a = xor i32 %x, 5\n  %b = mul i32 %a, 8\n  ret i32 %b\n}\n"),
        {.passes = "sroa,instcombine,dce,gvn"});
    EXPECT_TRUE(exportTo("bug", trace, 1, {.reduces = true, .testCommand = "! grep -q shl {}"}).reproduced);
    EXPECT_THAT(file("bug/run.sh"), HasSubstr("-passes=instcombine "));
    EXPECT_EQ(repro::countLines(file("bug/reduced.ll")), 4);
    EXPECT_THAT(file("bug/reduced.ll"), Not(HasSubstr("xor")));

    const Result<repro::Exported> mistyped =
        repro::exportReproducer(trace, 1, {.destination = path("mistyped"), .testCommand = "./absent {}"});
    EXPECT_THAT(mistyped ? mistyped->verdict.toStdString() : errorOf(mistyped),
                HasSubstr("cannot run the test"));
}

TEST(Sameness, IgnoresAddressesNumbersAndPlaces) {
    EXPECT_EQ(repro::patternOf("Cannot select: 0x55d0c8: i32 = add t12, %7\n  t12: more"),
              "Cannot select: .*: i32 = add .*, .*");
    EXPECT_EQ(repro::patternOf("<unknown>:0:0: in function f void (i32): illegal (odd) copy"),
              R"(illegal \(odd\) copy)");
    EXPECT_EQ(repro::patternOf("Cannot select: intrinsic %llvm.a.b"),
              R"(Cannot select: intrinsic %llvm\.a\.b)");
}

TEST(PassPipeline, DropsPassesAndTheManagersLeftEmpty) {
    const repro::PassPipeline pipeline("a,function<eager>(b<x;y>,loop(c)),b");
    EXPECT_THAT(pipeline.find("b"), testing::ElementsAre(1, 3));
    EXPECT_EQ(pipeline.keeping([](int pass) { return pass != 2; }), "a,function<eager>(b<x;y>),b");
    EXPECT_EQ(pipeline.keeping([](int pass) { return pass == 2; }), "function<eager>(loop(c))");
}

TEST_F(Export, AReportTellsWhatWasTriedAndKeepsTheTripleAndTheBuildId) {
    const Trace trace = record(testInput("igc_shift_i96.ll"), {.target = "intel:dg2"});
    exportTo("bug", trace, failedStep(trace), {.reduces = true});
    const std::string id =
        shell("readelf -n /usr/lib/*/libigc.so.1 | sed -n 's/.*Build ID: //p' | tr -d '\n'").out;
    ASSERT_FALSE(id.empty());
    EXPECT_THAT(file("bug/report.md"),
                AllOf(HasSubstr("The pass alone does the same"), HasSubstr("Build id: `" + id),
                      HasSubstr("Triple: `spir64-unknown-unknown`")));
    EXPECT_THAT(file("bug/reduced.ll"), HasSubstr("target triple = \"spir64-unknown-unknown\""));

    const Trace sound = record(example("histogram.cl"));
    exportTo("tested", sound, stepOf(sound, "igc-legalization"), {.testCommand = "! grep -q send {}"});
    EXPECT_THAT(file("tested/report.md"), HasSubstr("That was not tried"));
}

} // namespace
} // namespace irscope::test

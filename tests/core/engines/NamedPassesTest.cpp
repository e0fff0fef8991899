// Passes chosen by name: the built-in ones, and those of the installed IGC.
#include "core/engines/igc/NamedPasses.h"
#include "core/engines/PlainCommand.h"
#include "core/replay/Replay.h"
#include "core/support/LlvmTools.h"
#include "core/trace/StepNames.h"
#include "tests/support/Fixtures.h"

#include <QCoreApplication>

namespace irscope::test {
namespace {

using testing::HasSubstr;
using testing::Not;

const char* const kWithMetadata = R"(
define void @kernel() {
  call void @helper(i32 1)
  ret void
}
define void @helper(i32 %count) {
  ret void
}
!igc.functions = !{!0}
!IGCMetadata = !{!1}
!0 = !{void ()* @kernel, !{!{!"function_type", i32 0}}}
!1 = !{!"ModuleMD", !{!"isPrecise", i1 true}}
)";

class NamedPasses : public WithFiles {
protected:
    void SetUp() override { REQUIRE_ENGINES(kIntel, 16, 22); }

    Finished opt(int llvm, const QStringList& arguments) const {
        return execute(optProgram(llvm), arguments);
    }
};

TEST_F(NamedPasses, IgcListsItsOwn) {
    const QStringList names = toQString(opt(kIntel, {"--list-passes"}).out).split(u'\n');
    EXPECT_GE(names.size(), 200);
    EXPECT_THAT(names,
                testing::IsSupersetOf<QString>({"igc-legalization", "igc-image-func-analysis", "cmabi"}));
    EXPECT_THAT(names, Not(testing::Contains("instcombine")));
    const Finished misspelt = opt(kIntel, {"-igc-legalisation", testInput("ordered_compare.ll")});
    EXPECT_EQ(misspelt.status, 1);
    EXPECT_THAT(misspelt.err, HasSubstr("Did you mean 'igc-legalization'?"));
}

TEST_F(NamedPasses, IgcAndTheBuiltInPassesAgree) {
    const auto body = [&](int llvm, const QStringList& arguments) {
        const Finished run = opt(llvm, arguments + QStringList{"-S"});
        EXPECT_EQ(run.err, "");
        return toQString(run.out).section("define", 1).section("\n}", 0, 0);
    };
    const QStringList legalize{"-igc-legalization", "--preserve-nan", testInput("ordered_compare.ll")};
    EXPECT_EQ(body(kIntel, legalize), body(16, legalize));
    EXPECT_THAT(body(kIntel, legalize).toStdString(), HasSubstr("fcmp oeq"));
    const QStringList localize{"-cmabi", "-march=genx64", "-mcpu=XeHPG", testInput("vector_kernel.ll")};
    EXPECT_EQ(body(kIntel, localize), body(16, localize));
    EXPECT_THAT(body(kIntel, localize).toStdString(), HasSubstr("%running.local = alloca"));
}

TEST_F(NamedPasses, IgcReadsItsMetadataAndWritesItOnlyWhenAsked) {
    const QStringList arguments{"-igc-process-builtin-metaData", "-S", write("m.ll", kWithMetadata)};
    EXPECT_THAT(opt(kIntel, arguments).out,
                testing::AllOf(HasSubstr("\"function_type\", i32 2"), Not(HasSubstr("FuncMD"))));
    EXPECT_THAT(opt(kIntel, arguments + QStringList{"--serialize-igc-metadata"}).out,
                testing::AllOf(HasSubstr("\"isPrecise\", i1 true"),
                               HasSubstr("\"m_OpenCLArgNamesVec[0]\", !\"count\"")));
}

TEST_F(NamedPasses, IgcsErrorsFailARunButNotTheStandIn) {
    const QString input = testInput("igc_double_on_dg2.ll");
    const Finished run = opt(kIntel, {"--platformdg2", "-igc-error-check", "-S", input});
    EXPECT_EQ(run.status, 0);
    EXPECT_THAT(run.err, HasSubstr("Double type is not supported"));
    const Trace trace = record(input, {.target = "intel:dg2", .passes = "igc-error-check"});
    EXPECT_THAT(must(trace.log(trace.timeline().failedStep().value())).failure, HasSubstr("Double type"));
}

TEST_F(NamedPasses, ARecordedRunAgreesWithItsPlainCommand) {
    for (const JobOptions& options :
         {JobOptions{
              .target = "intel:dg2", .passes = "igc-legalization,dce", .compilerOptions = {"--preserve-nan"}},
          JobOptions{.passes = "igc-legalization,dce,igc-serialize-metadata",
                     .compilerOptions = {"--preserve-nan"}}}) {
        const Trace trace = record(testInput("ordered_compare.ll"), options);
        const int step = must(findStep(trace.timeline(), "igc-legalization"));
        EXPECT_EQ(trace.timeline().passOf(step).builtIn, options.target.isEmpty());
        const std::string function = must(trace.text(*trace.timeline().codeAt("ordered", step)));
        EXPECT_THAT(function, HasSubstr("fcmp oeq"));
        EXPECT_THAT(must(moduleAt(trace, step)).text, HasSubstr(function));
        EXPECT_THAT(shell("PATH=" + shellQuoted(QCoreApplication::applicationDirPath()) + "; " +
                          plainCommand(trace.job(), trace.run()))
                        .out,
                    HasSubstr(function));
    }
}

TEST_F(NamedPasses, AnErrorOfABuiltInPassFailsItsStep) {
    const Trace trace =
        record(write("bad.ll", "define void @f() {\n  alloca target(\"spirv.JointMatrixINTEL\", i24, 8, 8, "
                               "3, 3, 2)\n  ret void\n}\n"),
               {.passes = "igc-joint-matrix-resolution"});
    EXPECT_THAT(must(trace.log(trace.timeline().failedStep().value())).failure,
                HasSubstr("Unexpected Matrix integer size"));
}

} // namespace
} // namespace irscope::test

// Logs of Triton 3.5.1, and of the real mlir-opt.
#include "core/replay/Replay.h"
#include "tests/support/Fixtures.h"

namespace irscope::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

const char* const kMlirModule =
    R"(func.func @first(%x: f32, %m: memref<8xf32, affine_map<(i) -> (i * 2)>>) -> f32 {
  %unused = arith.mulf %x, %x : f32
  %a = arith.addf %x, %x : f32
  %b = arith.subf %a, %x : f32
  return %b : f32
}
func.func private @external(f32)
gpu.module @device {
  func.func @second(%x: i32) -> i32 {
    %a = arith.muli %x, %x : i32
    %b = arith.muli %x, %x : i32
    %c = arith.subi %a, %b : i32
    return %c : i32
  }
}
)";

class MlirLog : public WithFiles {
protected:
    Trace import(const QString& options) {
        write("m.mlir", kMlirModule);
        shell("mlir-opt-22 m.mlir --mlir-disable-threading --mlir-print-debuginfo "
              "--pass-pipeline='builtin.module(symbol-privatize{exclude=first,device,external},func.func(cse,"
              "sccp),"
              "gpu.module(func.func(cse)),canonicalize,cse)' " +
              options + " > log 2>&1");
        return record(path("log"));
    }

    static QStringList changesOf(const Trace& trace) {
        QStringList changes;
        for (int step = 1; step < trace.timeline().stepCount(); ++step)
            for (const Change& change : trace.timeline().changesOf(step))
                changes << trace.timeline().passOf(step).key() + " in " +
                               trace.timeline().parts()[change.part].name;
        return changes;
    }
};

TEST_F(MlirLog, EveryKindOfLogBlamesTheSamePasses) {
    REQUIRE_PROGRAM("mlir-opt-22");
    for (const char* options :
         {"--mlir-print-ir-before-all", "--mlir-print-ir-after-all",
          "--mlir-print-ir-before-all --mlir-print-ir-after-all",
          "--mlir-print-ir-before-all --mlir-print-ir-after-all --mlir-print-ir-after-change",
          "--mlir-print-ir-after-all --mlir-print-ir-module-scope"})
        EXPECT_THAT(changesOf(import(options)),
                    ElementsAre("cse in first", "cse in device", "canonicalize in device"))
            << options;
    EXPECT_EQ(import("--mlir-print-ir-after-all --mlir-print-ir-after-change").timeline().passOf(1).key(),
              "cse");
}

TEST_F(MlirLog, TheModuleAtAStepIsMlirAgainAndItsDiffIsBlindToRenumbering) {
    REQUIRE_PROGRAM("mlir-opt-22");
    const Trace trace = import("--mlir-print-ir-after-all");
    write("shown.mlir", must(moduleAt(trace, trace.timeline().stepCount() - 1)).text);
    EXPECT_EQ(shell("mlir-opt-22 shown.mlir").out,
              shell("mlir-opt-22 m.mlir --cse --canonicalize --cse").out);
    EXPECT_THAT(run("irscope run log -o t && irscope diff t 2 | grep '^[-+] '").out,
                testing::MatchesRegex("-[^\n]*arith.mulf[^\n]*\n"));
}

TEST_F(MlirLog, OfTritonShowsWhatEachPassDid) {
    const Trace trace = record(testInput("left/triton-add.log.xz"));
    const QStringList changes = changesOf(trace);
    EXPECT_THAT(changes, AllOf(testing::Contains("tritongpu-coalesce in add"),
                               Not(testing::Contains("triton-combine in add"))));
    EXPECT_EQ(trace.timeline().instructionsAt("add", stepOf(trace, "tritongpu-coalesce")), 26);
    EXPECT_THAT(run("irscope run '" + testInput("left/triton-add.log.xz") +
                    "' -o t && irscope diff t convert-triton-to-tritongpu")
                    .out,
                AllOf(HasSubstr("#blocked>"), Not(HasSubstr("#loc")), Not(HasSubstr("%old."))));
    EXPECT_THAT(run("xz -dc '" + testInput("left/triton-add.log.xz") +
                    "' > one; cat one one > two; irscope run two -o t")
                    .err,
                HasSubstr("2/add"));
    EXPECT_THAT(
        errorOf(tryRecord(write("empty.log", "// -----// IR Dump After CSE (cse) //----- //\nnothing\n"))),
        HasSubstr("no MLIR"));
}

} // namespace
} // namespace irscope::test

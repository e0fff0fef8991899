// What JITs leave behind. The Triton folders are the output of Triton 3.5.1; the XLA folder is made up.
#include "core/assembly/Statistics.h"
#include "core/compare/SelfCheck.h"
#include "core/replay/Replay.h"
#include "core/runs/Planning.h"
#include "core/source/SourceLinks.h"
#include "tests/support/Fixtures.h"

namespace irscope::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Jit : public WithFiles {
protected:
    void SetUp() override { REQUIRE_ENGINES(kIntel, 16, 22); }

    /// As the window and the command line do it, with repairs.
    Result<Trace> open(const QString& input, const JobOptions& options = {}) const {
        TRY(irscope::record(TRY(planRun(TRY(loadInput(input)), options)), path("opened")));
        return Trace::open(path("opened"));
    }

    QString cache() const { return unpack(testInput("left/triton-cache.tar.xz"), "cache") + "/triton"; }
    Plan planOf(const std::string& module) const {
        return must(planRun(must(loadInput(write("m.ll", module))), {})).plan;
    }
    static std::string assemblyOf(const Trace& trace) {
        return must(listingOf(trace, listingKindsOf(trace.job()).front(), {})).text;
    }
    static QStringList firstPassesOf(const Trace& trace, int count) {
        QStringList passes;
        for (int step = 0; step < count; ++step)
            passes << trace.timeline().passOf(step).key();
        return passes;
    }
};

TEST_F(Jit, WithNoTripleTheModuleItselfTellsTheVendor) {
    const Trace trace = record(testInput("left/nvptx_no_triple_threading.ll"));
    EXPECT_EQ(trace.job().plan.target.toString(), "nvptx:sm_80");
    // An optimiser that knows of no GPU threads the jump, and so copies the store before the barrier.
    EXPECT_EQ(toQString(assemblyOf(trace)).count("bar.sync"), 1);
    EXPECT_EQ(toQString(assemblyOf(trace)).count("st.volatile"), 3);
    for (const auto& [module, triple] :
         {std::pair("define amdgpu_kernel void @k() { ret void }", "amdgcn-amd-amdhsa"),
          {"define amdgpu_ps void @k() { ret void }", "amdgcn-amd-amdpal"},
          {"declare i32 @llvm.amdgcn.workitem.id.x()", "amdgcn-amd-amdhsa"},
          {"target datalayout = \"e-i64:64-i128:128-v16:16-v32:32-n16:32:64\"", "nvptx64-nvidia-cuda"},
          {"; ptx_kernel\ndefine void @ptx_kernel() { ret void }", ""}})
        EXPECT_EQ(planOf(module).triple, triple) << module;
}

TEST_F(Jit, TheDeviceComesFromBesideTheFileElseFromTheIntrinsics) {
    const std::string module =
        "define ptx_kernel void @k() {\n  call void @llvm.nvvm.wgmma.fence.sync.aligned()\n  ret void\n}\n"
        "declare void @llvm.nvvm.wgmma.fence.sync.aligned()\n";
    const Trace guessed = record(write("m.ll", module));
    EXPECT_THAT(assemblyOf(guessed), HasSubstr(".target sm_90a"));
    EXPECT_THAT(guessed.job().plan.reason.toStdString(), HasSubstr("a guess, from the intrinsic wgmma"));

    write("m.ptx", ".version 8.7\n.target sm_90a\n");
    const Trace told = record(path("m.ll"));
    EXPECT_THAT(assemblyOf(told), HasSubstr(".version 8.7"));
    EXPECT_THAT(told.job().plan.reason.toStdString(), HasSubstr("device and PTX 8.7 from m.ptx"));
    EXPECT_FALSE(told.job().plan.guessedDevice);

    shell("rm " + cache() + "/add-hip/add.amdgcn");
    EXPECT_EQ(record(path("cache/triton/add-hip/add.llir")).job().plan.target.toString(), "amdgpu:gfx942");
}

TEST_F(Jit, ATritonFolderIsOneRunFromItsOwnIrToTheAssembly) {
    const QString folder = cache();
    for (const char* name : {"add-cuda", "add-hip"}) {
        const Trace trace = record(folder + u'/' + name);
        EXPECT_THAT(firstPassesOf(trace, 4), testing::ElementsAre("input", "ttir", "ttgir", "llir"));
        EXPECT_THAT(must(moduleAt(trace, 2)).text,
                    AllOf(HasSubstr("#blocked>"), HasSubstr(R"(aot.py":9:47))")));
        EXPECT_EQ(must(moduleAt(trace, 8)).warning, "");
        EXPECT_EQ(must(selfCheckOf(trace)).value().verdict, "same instructions as Triton");
    }
}

TEST_F(Jit, OfManyKernelsOneIsPickedAndLeadsBackToPython) {
    const QString folder = cache();
    EXPECT_THAT(errorOf(tryRecord(folder)),
                AllOf(HasSubstr("3 programs"), HasSubstr("matmul/matmul/sm_90a  4 warps")));
    shell("cp cache/triton/mm.py cache/triton/matmul");
    const Trace trace = record(folder, {.program = "matmul"});
    EXPECT_THAT(assemblyOf(trace), HasSubstr("wgmma.mma_async"));
    const std::string ttir = must(moduleAt(trace, 1)).text;
    const SourceLine line =
        must(sourceLineSpelledIn(splitLines(ttir).at(lineWith(ttir, "tt.dot")), trace.job()).value());
    EXPECT_THAT(line.text().toStdString(), HasSubstr("tl.dot(left"));

    EXPECT_EQ(run("irscope run cache --program sm_90a -o t && irscope run t --live -o again").status, 0);
    EXPECT_EQ(run("irscope asm again --original").out, readFile(folder + "/matmul/matmul.ptx"));
    EXPECT_THAT(run("irscope asm again --difference").out, HasSubstr("--- Triton"));
}

TEST_F(Jit, AnXlaFolderOpensTheSameWay) {
    write("xla/module_0001.jit_f.before_optimizations.txt",
          "HloModule jit_f\nENTRY main {\n  ROOT %a = f32[] add(%x, %x)\n}\n");
    write("xla/module_0001.jit_f.sm_9.0_gpu_after_optimizations.txt",
          "HloModule jit_f\nENTRY main {\n  ROOT %f = f32[] fusion(%x)\n}\n");
    for (const char* module : {"module_0001.jit_f", "module_0002.jit_g"}) {
        write(QString("xla/%1.ir-no-opt.ll").arg(module), readFile(example("stencil-nvptx.ll")));
        write(QString("xla/%1.ir-with-opt.ll").arg(module), "nonsense");
        write(QString("xla/%1.ptx").arg(module),
              shell("opt-16 -opaque-pointers=0 -O3 -mcpu=sm_80 '" + example("stencil-nvptx.ll") +
                    "' | llc-16 -opaque-pointers=0 -O3 -mcpu=sm_80")
                  .out);
    }
    EXPECT_THAT(errorOf(tryRecord(path("xla"))), HasSubstr("module_0002/jit_g"));
    const Trace trace = record(path("xla"), {.program = "jit_f"});
    EXPECT_THAT(firstPassesOf(trace, 3), testing::ElementsAre("input", "hlo-passes", "emit-llvm"));
    EXPECT_EQ(must(selfCheckOf(trace)).value().verdict, "same instructions as XLA");
}

TEST_F(Jit, AFunctionWithoutItsModuleIsCompletedInAStep) {
    const Trace trace = must(open(testInput("left/function_only.ll")));
    EXPECT_EQ(trace.timeline().passOf(1).key(), "complete-module");
    EXPECT_THAT(assemblyOf(trace), HasSubstr("%tid.x"));

    const Trace rich =
        must(open(write("rich.ll", R"(define amdgpu_kernel void @k(ptr addrspace(1) noundef %p) #3 !dbg !9 {
  %v = load <2 x float>, ptr addrspace(3) @shared, align 8, !tbaa !4
    #dbg_value(ptr addrspace(1) %p, !10, !DIExpression(), !11)
  call void @llvm.experimental.noalias.scope.decl(metadata !7)
  %r = tail call fastcc noundef { float, i32 } @mix(<2 x float> noundef <float 1.0, float 2.0>, ptr byval({ i8, i8 }) align 1 null) #2, !dbg !11
  %n = call i32 (ptr, ...) @print(ptr @"a text", <2 x float> %v)
  ret void
})"),
                  {.passes = "", .codegen = false}));
    EXPECT_THAT(must(moduleAt(rich, 1)).text,
                AllOf(HasSubstr("declare fastcc { float, i32 } @mix(<2 x float>, ptr)"),
                      HasSubstr("declare i32 @print(ptr, ...)"),
                      HasSubstr("@shared = external addrspace(3) global")));
    EXPECT_THAT(errorOf(open(write(
                    "slip.ll",
                    "target triple = \"nvptx64\"\ndefine void @f() {\n  call void @g()\n  ret void\n}\n"))),
                HasSubstr("undefined value '@g'"));
}

TEST_F(Jit, DebugInfoThatIsTooOldIsDroppedWithANote) {
    const QString old = toQString(readFile(testInput("debug_info.ll")))
                            .replace("!DISubprogram(", "!DISubprogram(variables: !{}, ");
    const Trace trace = record(write("old.ll", toBytes(old)));
    EXPECT_EQ(trace.run().outcome, Outcome::Succeeded);
    EXPECT_THAT(trace.job().input.notes.join(u' ').toStdString(), HasSubstr("debug info was dropped"));
    EXPECT_THAT(must(moduleAt(trace, 1)).text, AllOf(HasSubstr("define"), Not(HasSubstr("!dbg"))));
}

TEST_F(Jit, SeveralModulesInOneTextGiveAChoice) {
    const QString both =
        write("both.ll", readFile(example("stencil-nvptx.ll")) + readFile(example("polynomial-amdgpu.ll")));
    EXPECT_THAT(errorOf(tryRecord(both)), HasSubstr("2 programs"));
    EXPECT_TRUE(record(both, {.program = "1"}).job().plan.target.isOf("nvptx"));
    EXPECT_TRUE(record(both, {.program = "2"}).job().plan.target.isOf("amdgpu"));
}

TEST_F(Jit, WhatLlvm23AndSyclWriteOpens) {
    EXPECT_THAT(assemblyOf(record(testInput("left/triple23.ll"))), HasSubstr("amdgcn-amd-amdhsa--gfx942"));
    for (const auto& [program, target] : {std::pair("sm_90", "nvptx:sm_90"), {"gfx90a", "amdgpu:gfx90a"}})
        EXPECT_EQ(record(testInput("left/offload-v2.bin"), {.program = program}).job().plan.target.toString(),
                  target);
    EXPECT_EQ(must(statisticsOf(record(testInput("left/sycl_text_bundle.ll")), false)).at(0).kernel, "zero");
    EXPECT_THAT(errorOf(tryRecord(testInput("left/sycl_text_bundle.ll"), {.program = "sm_90"})),
                HasSubstr("holds no program 'sm_90'"));
}

TEST_F(Jit, AFolderOfNoKnownKindIsRefusedWithWhatWasLookedFor) {
    write("other/notes.txt", "nothing");
    EXPECT_THAT(errorOf(tryRecord(path("other"))),
                AllOf(HasSubstr("OCL_asm"), HasSubstr(".llir"), HasSubstr("ir-no-opt"),
                      HasSubstr("ir-dump-directory")));
    shell("truncate -s 3G other/huge.llir");
    EXPECT_THAT(errorOf(tryRecord(path("other"))), HasSubstr("at most 2 GB"));
}

} // namespace
} // namespace irscope::test

// A kernel's figures and links say only what is true.
#include "core/assembly/Links.h"
#include "core/assembly/Origins.h"
#include "core/assembly/Statistics.h"
#include "core/diff/Names.h"
#include "core/history/History.h"
#include "core/replay/Replay.h"
#include "core/trace/StepNames.h"
#include "tests/support/Fixtures.h"

#include <QRegularExpression>
#include <QStandardPaths>

namespace irscope::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

class Figures : public WithFiles {
protected:
    void SetUp() override { REQUIRE_ENGINES(kIntel, 22); }

    static KernelStatistics of(const Trace& trace, const QString& kernel) {
        for (const KernelStatistics& each : must(statisticsOf(trace, /*usePtxas=*/true)))
            if (each.kernel == kernel)
                return each;
        throw std::runtime_error("no kernel " + kernel.toStdString());
    }
};

TEST_F(Figures, DoNotCountSavesOfCalleeSavedRegistersAsSpills) {
    const QString saves =
        write("saves.ll", "define void @f() {\n  call void @g()\n"
                          "  call void asm sideeffect \"\", \"~{v40},~{v41},~{v56}\"()\n  ret void\n}\n"
                          "declare void @g()\n");
    for (const char* target : {"amdgpu:gfx906", "amdgpu:gfx90a", "amdgpu:gfx1100", "amdgpu:gfx1201"}) {
        const Trace trace = record(saves, {.target = target});
        ASSERT_THAT(must(listingOf(trace, ListingKind::Isa, "f")).text, HasSubstr("Folded Spill"));
        EXPECT_FALSE(of(trace, "f").spills()) << target;
    }
    // The twin has the kernel's body and so its spills, and saves registers besides.
    const Trace crowded = record(testInput("amdgpu_unroll_keeps_twiddles.cl"), {.target = "amdgpu:gfx906"});
    const KernelStatistics kernel = of(crowded, "twice");
    EXPECT_EQ(kernel.spillInstructions, 2 * kernel.figures.at("spilledRegisters"));
    EXPECT_NEAR(of(crowded, "__clang_ocl_kern_imp_twice").spillInstructions, kernel.spillInstructions, 4);

    const Trace intel = record(testInput("calls.cl"), {.environment = {"IGC_FunctionControl=3"}});
    ASSERT_THAT(must(listingOf(intel, ListingKind::Isa, "b")).text, HasSubstr("spill to FP"));
    EXPECT_FALSE(of(intel, "b").spills());
    const QString crowdedCall = write("crowded.cl", R"(
        __attribute__((noinline)) float far(global float16* p, int n) {
            float16 v[10];
            for (int i = 0; i < 10; ++i) v[i] = p[i * n];
            for (int round = 0; round < n; ++round)
                _Pragma("unroll") for (int i = 0; i < 10; ++i) v[i] = v[i] * v[(i + 3) % 10] + 1.f;
            for (int i = 0; i < 10; ++i) p[i * n] = v[i];
            return v[0].s3;
        }
        kernel void k(global float16* p) { p[get_global_id(0)].s0 = far(p, get_global_id(0)); })");
    EXPECT_GT(of(record(crowdedCall, {.environment = {"IGC_FunctionControl=3"}}), "k").spillInstructions, 20);
}

TEST_F(Figures, HaveAgprsAndWhatLlvmWritesAsSymbols) {
    const Trace trace = record(testInput("amdgpu_agpr.ll"), {.target = "amdgpu:gfx90a"});
    EXPECT_EQ(of(trace, "k").figures.at("accumulationRegisters"), 32);
    EXPECT_EQ(of(trace, "f").figures.at("accumulationRegisters"), 32);
    ASSERT_THAT(must(listingOf(trace, ListingKind::Isa, "callsext")).text,
                HasSubstr("; Occupancy: occupancy("));
    EXPECT_EQ(of(trace, "callsext").figures.at("occupancy"), 8);

    // A function that is no kernel has no metadata, and so only the symbols.
    const Trace caller =
        record(write("caller.ll", "declare void @g()\ndefine i32 @f() {\n  call void @g()\n  ret i32 1\n}\n"),
               {.target = "amdgpu:gfx1100"});
    const QString listing = toQString(must(listingOf(caller, ListingKind::Isa, "f")).text);
    ASSERT_TRUE(listing.contains(QRegularExpression(R"(; NumVgprs: \D)")));
    EXPECT_EQ(of(caller, "f").figures.at("registers"),
              listing.section("f.num_vgpr, max(", 1).section(u',', 0, 0).toInt());
}

TEST_F(Figures, HaveIntelsLocalMemory) {
    for (const JobOptions& options : {JobOptions(), {.target = "intel:skl"}, {.ocloc = "ocloc"}}) {
        const Trace trace = record(testInput("calls.cl"), options);
        EXPECT_EQ(of(trace, "a").figures.at("localMemoryBytes"), 4096);
        EXPECT_THAT(of(trace, "a").phrases().filter("local memory"),
                    testing::ElementsAre("4096 B local memory"));
        EXPECT_THAT(of(trace, "b").phrases().filter("local memory"), testing::IsEmpty());
    }
}

TEST_F(Figures, ComeFromPtxasDespiteAnUnresolvedExtern) {
    REQUIRE_CUDA_TOOL("ptxas");
    const Trace trace = record(
        write("k.cl", "float far(float);\nkernel void k(global float* p) {\n  local float s[64];\n"
                      "  s[get_local_id(0)] = far(*p);\n  barrier(CLK_LOCAL_MEM_FENCE);\n  *p = s[3];\n}"),
        {.target = "nvptx"});
    const KernelStatistics kernel = of(trace, "k");
    EXPECT_GT(kernel.figures.at("registers"), 0);
    EXPECT_THAT(kernel.note.toStdString(), HasSubstr("does not define"));
    EXPECT_FALSE(of(trace, "__clang_ocl_kern_imp_k").spills());
    EXPECT_THAT(of(record(example("stencil-nvptx.ll")), "stencil").phrases(),
                Contains("512 B shared memory"));
}

TEST_F(Figures, KeepNamesThatAreNotUtf8Apart) {
    const Trace trace = record(testInput("latin1_names.ll"));
    const QStringList functions = trace.timeline().definedFunctions();
    ASSERT_EQ(functions.size(), 2);
    EXPECT_EQ(toBytes(functions[0]), "caf\xe9");
    EXPECT_EQ(toBytes(functions[1]), "caf\xe8");
    EXPECT_EQ(must(findFunction(trace.timeline(), "caf\\E8")), functions[1]);
    EXPECT_EQ(unescapedName(R"(@"caf\E9")"), functions[0]);
    for (const QString& function : functions) {
        EXPECT_EQ(trace.timeline().unitOf(stepOf(trace, "instcombine#1", function)).name(), function);
        EXPECT_EQ(of(trace, function).instructions, 2);
    }
}

using PhiCopies = Figures;

TEST_F(PhiCopies, LeadToTheirPhiAndSayThatThisIsInferred) {
    const Trace trace = record(testInput("carried_stencil.cl"));
    must(AssemblyLinks().fetch(trace));
    const Artifact assembly = must(listingOf(trace, ListingKind::Isa, "stencil"));
    const Links links = must(linksOf(trace, assembly));
    const std::vector<std::string_view> ir = splitLines(links.ir);
    const std::vector<std::string_view> visa = splitLines(links.visa);
    const std::vector<bool> spills = spillLinesOf(assembly.text);

    // The loop shifts its window: each phi takes the one before it, so each copy's source tells whether it is
    // right.
    std::map<std::string_view, std::string_view> phiOfVariable;
    std::map<std::string_view, std::string_view>
        sourceOfPhi; // of its last copy, which is that of the back edge
    for (const int line : links.inferred[Links::Visa]) {
        const std::vector<int> origins = links.relatedTo(Links::Visa, line)[Links::Ir];
        if (origins.empty() || !contains(ir[origins[0]], "phi <4 x float>"))
            continue;
        const std::string_view operands = textAfter(visa[line], ") ");
        phiOfVariable[operands.substr(0, operands.find('('))] =
            trimmed(ir[origins[0]]).substr(0, trimmed(ir[origins[0]]).find(' '));
        sourceOfPhi[ir[origins[0]]] = textAfter(operands, " ").substr(0, textAfter(operands, " ").find('('));
    }
    EXPECT_EQ(phiOfVariable.size(), 24);
    for (const auto& [phi, source] : sourceOfPhi)
        if (phiOfVariable.contains(source)) {
            EXPECT_THAT(std::string(phi), HasSubstr("[ " + std::string(phiOfVariable[source]) + ','));
        }

    int spillsOfPhis = 0;
    for (int line = 0; line < std::ssize(spills); ++line) {
        const std::vector<int> origins =
            spills[line] ? links.relatedTo(Links::Assembly, line)[Links::Ir] : std::vector<int>();
        if (origins.empty())
            continue;
        EXPECT_THAT(std::string(ir[origins[0]]),
                    testing::Not(testing::AnyOf(HasSubstr(" add nsw i32 %nz"), HasSubstr(" br "))));
        if (contains(ir[origins[0]], " phi ") && ++spillsOfPhis == 1) {
            EXPECT_TRUE(originsOf(links, Links::Assembly, {line}, /*looksNearby=*/false).inferred);
            EXPECT_TRUE(must(history::historyOfAssembly(trace, "stencil", line)).events.back().inferred);
        }
    }
    EXPECT_GT(spillsOfPhis, 50);
    EXPECT_THAT(originsOf(links, Links::Visa, {lineWith(links.visa, "%cr0")}, /*looksNearby=*/false).irLines,
                testing::IsEmpty());
}

} // namespace
} // namespace irscope::test

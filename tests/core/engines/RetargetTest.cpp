// Inputs that are not what their target's compiler reads, and passes that are not LLVM's.
#include "core/analysis/StepReport.h"
#include "core/assembly/Listings.h"
#include "core/replay/Replay.h"
#include "core/repro/Export.h"
#include "tests/support/Fixtures.h"

namespace irscope::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const char* const kSource = R"(
typedef struct { float scale[4]; int count; } Settings;
constant float weights[3] = {1, 2, 3};
kernel void weigh(global float* p, Settings s, constant float* extra) {
    float own[4];
    const int i = get_global_id(0);
    for (int k = 0; k < 4; ++k)
        own[k] = s.scale[k] * vload4(k, extra).x;
    float whole;
    p[i] = fract(own[s.count & 3], &whole) + sqrt(weights[i % 3]) + native_exp(whole) * native_log((float2)(whole, p[0])).y;
})";

class Retarget : public WithFiles {
protected:
    void SetUp() override { REQUIRE_ENGINES(kIntel, 22); }

    static std::string assemblyOf(const Trace& trace) {
        return must(listingOf(trace, listingKindsOf(trace.job()).front(), {})).text;
    }

    QString spirvOf(const QString& source) {
        EXPECT_EQ(execute("ocloc", {"compile", "-file", source, "-device", "dg2", "-spv_only",
                                    "-output_no_suffix", "-output", "k"})
                      .status,
                  0);
        return path("k.spv");
    }
};

TEST_F(Retarget, OneSpirvFileGivesAllThreeAssemblies) {
    const QString input = spirvOf(write("k.cl", kSource));
    EXPECT_THAT(assemblyOf(record(input)), HasSubstr("//.kernel weigh"));
    const Trace amd = record(input, {.target = "amdgpu"});
    EXPECT_THAT(assemblyOf(amd), AllOf(HasSubstr(".amdhsa_kernel weigh"), HasSubstr("v_sqrt_f32")));
    EXPECT_THAT(notesOn(amd), testing::IsEmpty());
    EXPECT_THAT(assemblyOf(record(input, {.target = "nvptx"})),
                AllOf(HasSubstr(".entry weigh"), HasSubstr("lg2.approx")));

    EXPECT_THAT(must(moduleAt(amd, 0)).text, HasSubstr("OpEntryPoint Kernel"));
    EXPECT_THAT(must(moduleAt(amd, 1)).text, HasSubstr("spir_kernel"));
    EXPECT_THAT(must(moduleAt(amd, stepOf(amd, "retarget"))).text,
                AllOf(HasSubstr("amdgpu_kernel"), HasSubstr("byref"), Not(HasSubstr("addrspace(2)"))));
    EXPECT_GT(amd.timeline().steps()[stepOf(amd, "link-libclc")].delta, 0);
    EXPECT_TRUE(must(repro::exportReproducer(amd, stepOf(amd, "link-libclc"), {.destination = path("bug")}))
                    .reproduced);
}

TEST_F(Retarget, ListsTheBuiltInsThatLibclcLacks) {
    EXPECT_THAT(notesOn(record(spirvOf(example("blur.cl")), {.target = "amdgpu"})).join(u'\n').toStdString(),
                HasSubstr("read_imagef"));
}

TEST_F(Retarget, OpenClCGoesToEveryTargetWithItsHeadersAndMacros) {
    write("far away/factor.h", "#define SCALE(x) ((x) * FACTOR)\n");
    const QString input = write(
        "k.cl", "#include <factor.h>\nkernel void k(global int* p) { p[get_global_id(0)] = SCALE(1000); }");
    for (const auto& [target, product] :
         {std::pair("intel", "7000"), {"amdgpu", "0x1b58"}, {"nvptx", "7000"}, {"spirv", "7000"}})
        EXPECT_THAT(assemblyOf(record(input, {.target = target,
                                              .includeFolders = {path("far away")},
                                              .macros = {"FACTOR=(3 + 4)"}})),
                    HasSubstr(product))
            << target;
    EXPECT_THAT(errorOf(tryRecord(input, {.target = "amdgpu", .includeFolders = {path("far away")}})),
                AllOf(HasSubstr("k.cl:2:"), HasSubstr("FACTOR")));
}

TEST_F(Retarget, OpaquePointersReachIntelThroughSpirv) {
    const QString input =
        write("k.ll", "target triple = \"spir64\"\ndefine spir_kernel void @k(ptr addrspace(1) %p) {\n"
                      "  store i32 4711, ptr addrspace(1) %p\n  ret void\n}\n");
    const Trace trace = record(input, {.target = "intel"});
    EXPECT_THAT(assemblyOf(trace), HasSubstr("4711"));
    EXPECT_THAT(notesOn(trace).join(u'\n').toStdString(), HasSubstr("loses"));
    EXPECT_THAT(assemblyOf(record(input, {.target = "nvptx"})), HasSubstr(".entry k"));
}

TEST_F(Retarget, InvalidSpirvOfAKernelGetsAWarning) {
    EXPECT_THAT(notesOn(record(write("v.spvasm", "OpCapability Kernel\nOpMemoryModel Physical64 OpenCL\n")))
                    .value(0)
                    .toStdString(),
                HasSubstr("spirv-val"));
}

TEST_F(Retarget, MachinePassesRunOnMirAsInLlc) {
    const Trace whole =
        record(write("f.cl", "int f(global int* p) { while (p[p[0]] > 0) p += p[1]; return *p; }"),
               {.target = "nvptx"});
    const QString input =
        write("selected",
              toQString(must(moduleAt(whole, stepOf(whole, "finalize-isel"))).text).trimmed().toStdString());
    const Trace trace = record(input, {.passes = "dead-mi-elimination,phi-node-elimination"});
    shell("echo >> selected");
    const Finished stock =
        execute("llc-22", {"-x", "mir", "-mcpu=sm_80", "-run-pass=dead-mi-elimination,phi-node-elimination",
                           input, "-o", "-"});
    EXPECT_TRUE(trace.timeline().steps()[stepOf(trace, "phi-node-elimination")].changed());
    EXPECT_EQ(textAfter(must(moduleAt(trace, trace.timeline().stepCount() - 1)).text, "\nbody:"),
              textAfter(stock.out, "\nbody:"));
    EXPECT_THAT(errorOf(tryRecord(input, {.passes = "machine-cze"})), HasSubstr("'machine-cse'"));
    EXPECT_THAT(errorOf(tryRecord(write("bad.mir", "---\nname: f\nbody: |\n  bb.0:\n    NO_SUCH 1\n...\n"),
                                  {.target = "nvptx"})),
                HasSubstr("bad.mir:5:"));
}

TEST_F(Retarget, APluginsPassIsAStep) {
    const QString input = write("f.ll", "define i32 @f(i32 %a) {\n  %b = add i32 %a, 1\n  ret i32 %b\n}\n");
    const Trace trace = record(input, {.passes = "never-wrap", .plugins = {IRSCOPE_TEST_PLUGIN}});
    EXPECT_THAT(trace.timeline().passOf(1).name.toStdString(), HasSubstr("NeverWrapPass"));
    EXPECT_THAT(must(moduleAt(trace, 1)).text, HasSubstr("add nsw"));
    EXPECT_TRUE(trace.job().options.needsConsent());
    EXPECT_THAT(errorOf(tryRecord(input, {.plugins = {input}})), HasSubstr("Could not load"));
}

} // namespace
} // namespace irscope::test

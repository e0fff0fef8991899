// Vulkan shaders, through Mesa's real drivers.
#include "core/analysis/graph/StepGraphs.h"
#include "core/assembly/Listings.h"
#include "core/engines/mesa/DriverOutput.h"
#include "core/engines/mesa/MesaEngine.h"
#include "tests/support/Fixtures.h"

namespace irscope::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const char* const kVertex =
    "#version 450\nlayout(location = 0) in vec4 corner;\nlayout(location = 0) out vec2 place;\n"
    "void main() { gl_Position = corner; place = corner.xy * 3; }\n";

class Shaders : public WithFiles {
protected:
    void SetUp() override { REQUIRE_MESA(); }

    QString compute(const std::string& declarations, const std::string& body) const {
        return write(
            "k.comp",
            "#version 450\nlayout(local_size_x = 64) in;\nlayout(binding = 0) buffer B { float a[]; };\n" +
                declarations + "\nvoid main() { " + body + " }\n");
    }
    static std::string assemblyOf(const Trace& trace, const QString& function = {}) {
        return must(listingOf(trace, listingKindsOf(trace.job()).front(), function)).text;
    }
};

TEST_F(Shaders, TheAssemblyIsWhatTheDriverReportsWithNoDumps) {
    for (const char* target : {"radv:gfx1030", "radv:gfx1100", "anv:dg2", "anv:tgllp"}) {
        const Trace trace =
            record(example("tonemap.frag"), {.target = target, .otherStages = {write("a.vert", kVertex)}});
        const mesa::Driver driver = must(mesa::driverOf(trace.job()));
        mesa::Driver::Recipe recipe = must(driver.recipeFor(trace.job().plan.target.device, {}));
        recipe.dumping.clear();
        must(must(mesa::ShaderPipeline::of(trace.job())).writeTo(path(".")));
        const Captured plain = must(driver.compile(recipe, path("."), {}));
        EXPECT_THAT(mesa::snapshotsIn(plain.errors), testing::IsEmpty());
        const std::vector<mesa::Executable> executables = mesa::executablesIn(plain.output);
        ASSERT_GE(executables.size(), 2) << target;
        for (const mesa::Executable& executable : executables)
            EXPECT_THAT(assemblyOf(trace), HasSubstr(executable.assembly)) << target;
    }
}

TEST_F(Shaders, EachStageAloneGetsItsStandIns) {
    const std::string input = "#version 450\nlayout(location = 0) in vec3 n[];\n";
    for (const auto& [name, text] : std::vector<std::pair<QString, std::string>>{
             {"vert", kVertex},
             {"geom", input + "layout(triangles) in; layout(points, max_vertices = 1) out;\nvoid main() { "
                              "gl_Position = n[1].xyzz; EmitVertex(); }"},
             {"tesc", input + "layout(vertices = 3) out;\nvoid main() { gl_TessLevelOuter[0] = n[0].x; }"},
             {"tese", input + "layout(triangles) in;\nvoid main() { gl_Position = n[1].xyzz; }"}}) {
        for (const char* target : {"radv:gfx1030", "anv:dg2"}) {
            const Trace trace = record(write("a." + name, text), {.target = target});
            EXPECT_EQ(trace.timeline().failedStep(), std::nullopt) << text;
            EXPECT_THAT(must(trace.log(1)).output, HasSubstr("The stand-in for the fragment shader"));
            EXPECT_NE(assemblyOf(trace, "stand-in.fragment"), "");
        }
    }
}

TEST_F(Shaders, MacrosHeadersAndConstantsReachTheCode) {
    write("twice.h", "float twice(float x) { return 2 * x; }\n");
    compute("#include \"twice.h\"\nlayout(constant_id = 3) const int count = 4;",
            "a[0] = twice(count) + EXTRA;");
    EXPECT_THAT(run("irscope run k.comp -DEXTRA=1 --constant count=77 -o t && irscope asm t").out,
                HasSubstr("0x431b0000")); // 155.0
    EXPECT_THAT(run("irscope metadata t 1").out, AllOf(HasSubstr("set 0, binding 0: storage buffer"),
                                                       HasSubstr("77"), HasSubstr("LocalSize")));
    EXPECT_THAT(run("irscope entries t 1").out, HasSubstr("twice"));
    EXPECT_THAT(run("irscope asm t --stats").out, HasSubstr("The driver reports: SGPRs"));
    EXPECT_THAT(run("irscope run k.comp -o u").err, HasSubstr("k.comp:6: error: 'EXTRA'"));
}

TEST_F(Shaders, OneEntryPointOfHlslIsPicked) {
    const QString file =
        write("a.hlsl", "float4 VSMain(float4 p : POSITION) : SV_Position { return p; }\n"
                        "float4 PSMain(float4 p : SV_Position) : SV_Target { return sin(p); }\n");
    EXPECT_THAT(errorOf(tryRecord(file)), AllOf(HasSubstr("VSMain"), HasSubstr("PSMain")));
    EXPECT_THAT(assemblyOf(record(file, {.entry = "PSMain"})), HasSubstr("v_sin_f32"));
}

TEST_F(Shaders, ThePassesOfSpirvOptAreStepsThatCanBeSkipped) {
    const QString file = example("tonemap.frag");
    const Trace trace = record(file, {.target = "anv:dg2", .passes = "-O"});
    EXPECT_TRUE(trace.timeline().steps()[stepOf(trace, "inline-entry-points-exhaustive")].changed());
    const Trace without =
        record(file, {.target = "anv:dg2", .passes = "-O", .skips = {"inline-entry-points-exhaustive"}});
    EXPECT_EQ(without.timeline().steps()[stepOf(without, "inline-entry-points-exhaustive")].status,
              Status::Skipped);
}

TEST_F(Shaders, RenumberedIdsAreNoDifference) {
    compute("layout(binding = 1) uniform sampler2D image[2];",
            "a[0] = a[1] * textureLod(image[1], vec2(a[2]), 0).x;");
    ASSERT_EQ(
        run("irscope run k.comp --target anv:dg2 --passes=--compact-ids,--ssa-rewrite,--compact-ids -o t")
            .status,
        0);
    EXPECT_THAT(run("irscope diff t compact-ids#1").out, Not(HasSubstr(" = Op")));
    EXPECT_THAT(run("irscope diff t glslang").out, HasSubstr("OpFMul"));
}

TEST_F(Shaders, EveryFormHasTheLoopInItsGraph) {
    for (const char* target : {"radv:gfx1030", "anv:dg2"}) {
        const Trace trace =
            record(compute("", "for (int i = 0; i < a[0]; ++i) a[i + 1] += i;"), {.target = target});
        for (int step = 1; step < trace.timeline().stepCount(); ++step) {
            const Graph graph = must(controlFlowOf(trace, "main", step, step));
            EXPECT_GE(graph.nodes.size(), 3) << target << " at step " << step;
            EXPECT_GE(std::ranges::count(graph.edges, true, &Graph::Edge::back), 1)
                << target << " at step " << step;
        }
    }
}

TEST_F(Shaders, AMissingFeatureIsNamedAndReproducedWithoutIrscope) {
    compute("layout(binding = 1) buffer D { double d[]; };", "a[0] = sin(a[1]); d[0] *= d[1];");
    const Finished recorded = run("irscope run k.comp --target anv:tgllp -o t");
    EXPECT_EQ(recorded.status, 1);
    EXPECT_THAT(recorded.err, HasSubstr("the device lacks shaderFloat64"));
    const Finished exported = run("irscope repro t last --reduce -o r");
    EXPECT_EQ(exported.status, 0) << exported.err;
    EXPECT_LT(readFile(path("r/compute.spv")).size(), readFile(path("r/compute.spv.original")).size());
    EXPECT_THAT(shell("sh r/run.sh").out, HasSubstr("run.sh: reproduced"));
}

TEST_F(Shaders, AnInvalidShaderIsRefusedAtItsLine) {
    EXPECT_THAT(errorOf(tryRecord(write(
                    "s.spvasm",
                    "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint Vertex %main \"main\"\n"
                    "%void = OpTypeVoid\n%type = OpTypeFunction %void\n%float = OpTypeFloat 32\n%one = "
                    "OpConstant %float 1\n"
                    "%main = OpFunction %void None %type\n%start = OpLabel\n%sum = OpIAdd %float %one "
                    "%one\nOpReturn\nOpFunctionEnd\n"))),
                AllOf(HasSubstr("s.spvasm:10"), HasSubstr("spirv-val")));
}

TEST_F(Shaders, WithoutMesaAShaderOpensAsItsText) {
    compute("", "a[0] = 1;");
    EXPECT_THAT(run("export IRSCOPE_MESA=/nowhere; irscope run k.comp -o t").err,
                HasSubstr("mesa-vulkan-drivers"));
    EXPECT_THAT(run("irscope show t 0").out, HasSubstr("a[0] = 1;"));
    EXPECT_THAT(run("export IRSCOPE_MESA=/nowhere; irscope doctor").out, HasSubstr("mesa-vulkan-drivers"));
}

TEST_F(Shaders, RadvsLlvmIrIsRecordedPassByPass) {
    REQUIRE_ENGINES(22);
    const Trace trace =
        record(compute("", "a[0] = sin(a[1]);"), {.target = "radv:gfx1030", .engine = "radv-llvm"});
    EXPECT_GT(stepOf(trace, "amdgpu-isel"), 0);
    EXPECT_THAT(assemblyOf(trace), HasSubstr("v_sin_f32"));
    EXPECT_THAT(trace.job().input.notes.join(u' ').toStdString(), HasSubstr("not quite the driver's code"));
}

} // namespace
} // namespace irscope::test

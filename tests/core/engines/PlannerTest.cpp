#include "core/engines/Planner.h"
#include "tests/support/Fixtures.h"

namespace irscope::test {
namespace {

using testing::HasSubstr;

class PlannerTest : public WithFiles {
protected:
    void SetUp() override { REQUIRE_ENGINES(kIntel, 16, 22); }

    /// "amdgpu:gfx900 on llvm-16"
    static std::string choiceFor(const QString& file, const JobOptions& options = {}) {
        const Result<Job> job = planJob(must(loadInput(file)), options);
        return job ? job->plan.target.toString().toStdString() + " on " + job->plan.engine.toStdString()
                   : errorOf(job);
    }

    QString ir(const std::string& triple, const std::string& pointer, const std::string& rest = {}) const {
        return write("a.ll", (triple.empty() ? "" : "target triple = \"" + triple + "\"\n") +
                                 "declare void @f(" + pointer + ")\n" + rest);
    }
};

TEST_F(PlannerTest, FollowsTheContent) {
    EXPECT_EQ(choiceFor(example("blur.cl")), "intel:dg2 on igc");
    EXPECT_EQ(choiceFor(testInput("igc_add_carry.spvasm")), "intel:dg2 on igc");
    EXPECT_EQ(choiceFor(ir("spir64", "i8*")), "intel:dg2 on igc");
    EXPECT_EQ(choiceFor(ir("", "i8*", "!igc.functions = !{}")), "intel:dg2 on igc");
    EXPECT_EQ(choiceFor(ir("spir64", "ptr")), " on llvm-22");
    EXPECT_EQ(choiceFor(ir("amdgcn-amd-amdhsa", "i8*", R"(attributes #0 = { "target-cpu"="gfx906" })")),
              "amdgpu:gfx906 on llvm-16");
    EXPECT_EQ(choiceFor(ir("nvptx64-nvidia-cuda", "ptr")), "nvptx:sm_80 on llvm-22");
    EXPECT_EQ(choiceFor(ir("spirv64-unknown-unknown", "i8*")), "spirv on llvm-22");
    EXPECT_EQ(choiceFor(ir("", "i8*")), " on llvm-16");
    EXPECT_EQ(choiceFor(ir("x86_64-linux-gnu", "ptr")), " on llvm-22");
}

TEST_F(PlannerTest, OptionsOutrankTheContent) {
    EXPECT_EQ(choiceFor(ir("spir64", "i8*"), {.llvm = 16}), " on llvm-16");
    EXPECT_EQ(choiceFor(ir("", "ptr"), {.target = "nvptx:sm_70", .llvm = 16}), "nvptx:sm_70 on llvm-16");
    EXPECT_EQ(choiceFor(example("blur.cl"), {.target = "intel:pvc"}), "intel:pvc on igc");
}

TEST_F(PlannerTest, LooksIntoBitcode) {
    ASSERT_EQ(execute("llvm-as-14", {testInput("igc_shift_i96.ll"), "-o", "spir.bc"}).status, 0);
    ASSERT_EQ(
        execute("llvm-as-16", {"-opaque-pointers=0", example("stencil-nvptx.ll"), "-o", "typed.bc"}).status,
        0);
    ASSERT_EQ(execute("llvm-as-22", {example("polynomial-amdgpu.ll"), "-o", "opaque.bc"}).status, 0);
    EXPECT_EQ(choiceFor(path("spir.bc")), "intel:dg2 on igc");
    EXPECT_EQ(choiceFor(path("typed.bc")), "nvptx:sm_80 on llvm-16");
    EXPECT_EQ(choiceFor(path("opaque.bc")), "amdgpu:gfx1100 on llvm-22");
    EXPECT_THAT(choiceFor(write("cut.bc", readFile(path("opaque.bc")).substr(0, 400))),
                HasSubstr("cut.bc: error:"));
}

TEST_F(PlannerTest, RefusesWhatNoEngineCanDo) {
    EXPECT_THAT(choiceFor(ir("amdgcn-amd-amdhsa", "ptr"), {.target = "nvptx"}),
                HasSubstr("cannot be compiled for nvptx"));
    EXPECT_THAT(choiceFor(ir("spir64", "ptr"), {.target = "intel", .passes = "dce"}),
                HasSubstr("only with typed pointers"));
    EXPECT_THAT(choiceFor(ir("", "ptr"), {.llvm = 99}), HasSubstr("no engine for LLVM 99"));
    EXPECT_THAT(choiceFor(ir("", "ptr"), {.environment = {"X"}}), HasSubstr("NAME=VALUE"));
}

} // namespace
} // namespace irscope::test

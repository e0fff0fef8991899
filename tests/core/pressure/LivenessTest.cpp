// Liveness on listings that are short enough to count by hand.
#include "core/pressure/Pressure.h"
#include "tests/support/Fixtures.h"

namespace irscope::test {
namespace {

using testing::ElementsAre;

Pressure::Ptr pressureOf(const char* target, const char* kind, const std::string& text) {
    return must(
        Pressure::of({.kind = kind, .text = text}, {.plan = {.target = must(Target::parse(target))}}));
}

std::vector<int> vectorsOf(const Pressure& pressure) {
    std::vector<int> counts;
    for (int line = 0; line < pressure.lineCount(); ++line)
        if (const std::optional<PerClass> live = pressure.at(line))
            counts.push_back(live->front());
    return counts;
}

TEST(Liveness, APartOfAValueDiesByItself) {
    const Pressure::Ptr pressure = pressureOf("amdgpu", "isa",
                                              "\tglobal_load_b128 v[4:7], v0, s[0:1]\n"
                                              "\tv_add_f32 v4, v4, v5\n"
                                              "\tv_add_f32 v6, v6, v7\n"
                                              "\tv_add_f32 v4, v4, v6\n"
                                              "\tglobal_store_b32 v0, v4, s[0:1]\n"
                                              "\ts_endpgm\n");
    EXPECT_THAT(vectorsOf(*pressure), ElementsAre(5, 5, 4, 3, 2, 0));
    EXPECT_THAT(pressure->peak(), ElementsAre(5, 2, 0));
    const LiveValue largest = pressure->liveAt(1).front();
    EXPECT_EQ(largest.name, "v4–v7");
    EXPECT_EQ(largest.registers, 4);
    EXPECT_EQ(largest.definition, 0);
    EXPECT_EQ(largest.lastUse, 2);
}

TEST(Liveness, AValueThatALoopReadsStaysLiveToItsEnd) {
    EXPECT_THAT(vectorsOf(*pressureOf("amdgpu", "isa",
                                      "\tv_mov_b32 v1, 0\n"
                                      ".LBB0_1:\n"
                                      "\tv_mov_b32 v2, v1\n"
                                      "\tds_store_b32 v2, v2\n"
                                      "\ts_cbranch_scc1 .LBB0_1\n"
                                      "\ts_endpgm\n")),
                ElementsAre(1, 2, 2, 1, 0));
}

TEST(Liveness, APredicatedWriteKeepsOnlyAValueThatExists) {
    const std::string use = "\t@P0 MOV R2, 0x1 ;\n\tSTS [RZ], R2 ;\n\tEXIT ;\n";
    EXPECT_THAT(vectorsOf(*pressureOf("nvptx", "sass", "\tNOP ;\n\tNOP ;\n" + use)),
                ElementsAre(0, 0, 1, 1, 0));
    EXPECT_THAT(vectorsOf(*pressureOf("nvptx", "sass", "\tMOV R2, RZ ;\n\tNOP ;\n" + use)),
                ElementsAre(1, 1, 1, 1, 0));
}

TEST(Liveness, IntelsScalarsShareARegister) {
    EXPECT_THAT(vectorsOf(*pressureOf("intel", "isa",
                                      "(W) mov (1|M0) r3.0<1>:d 1:w\n"
                                      "(W) mov (1|M0) r4.0<1>:d 2:w\n"
                                      "    add (16|M0) r8.0<1>:d r3.0<0;1,0>:d r4.0<0;1,0>:d\n")),
                ElementsAre(1, 1, 2));
}

TEST(Liveness, PtxIsVirtualAndItsPredicatesTakeNoRoom) {
    const Pressure::Ptr pressure =
        pressureOf("nvptx", "ptx",
                   "\tld.param.b64 %rd1, [p];\n\tmov.u32 %r1, %tid.x;\n"
                   "\tsetp.eq.b32 %p1, %r1, 0;\n\t@%p1 st.b32 [%rd1], %r1;\n\tret;\n");
    EXPECT_THAT(vectorsOf(*pressure), ElementsAre(2, 3, 3, 3, 0));
    EXPECT_EQ(pressure->describe(pressure->peak()), "3 virtual registers");
}

} // namespace
} // namespace irscope::test

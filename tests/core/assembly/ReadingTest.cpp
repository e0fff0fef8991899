// Registers, branches, loops and groups of spills, as the assembly pane shows them.
#include "core/assembly/ReadableListing.h"
#include "core/assembly/Registers.h"
#include "core/assembly/Statistics.h"
#include "tests/support/Fixtures.h"

namespace irscope::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// "w:v1 r:v2", with "rw" for an operand that is both.
std::string accessesIn(std::string_view line, const char* dialect) {
    std::string text;
    for (const RegisterOperand& operand : dialectNamed(dialect).registersIn(line))
        text.append(text.empty() ? "" : " ")
            .append(operand.reads ? "r" : "")
            .append(operand.writes ? "w:" : ":")
            .append(line.substr(operand.span.begin, operand.span.end - operand.span.begin));
    return text;
}

/// The lines that have an operand which overlaps the first one of the first line.
std::vector<int> linesSharingFirstRegister(std::string_view listing, const char* dialect) {
    std::vector<int> lines;
    for (const RegisterOperand& access :
         accessesTo(dialectNamed(dialect).registersIn(splitLines(listing).at(0)).at(0), listing,
                    dialectNamed(dialect)))
        lines.push_back(access.line);
    return lines;
}

TEST(Registers, OfAmdgpuAreToldApartAsResultsAndInputs) {
    for (const auto& [line, expected] : std::initializer_list<std::pair<const char*, const char*>>{
             {"\tv_fma_f64 v[2:3], -v[4:5], s[0:1], 1.0 ; v9", "w:v[2:3] r:v[4:5] r:s[0:1]"},
             {"v_fmac_f32_e32 v1, v2, v3", "rw:v1 r:v2 r:v3"},
             {"global_store_b32 v[0:1], v2, off", "r:v[0:1] r:v2"},
             {"global_atomic_add_u32 v0, v1, s[2:3]", "r:v0 r:v1 r:s[2:3]"},
             {"global_atomic_add_u32 v2, v0, v1, s[2:3] glc", "w:v2 r:v0 r:v1 r:s[2:3]"},
             {"ds_write2_b32 v1, v2, v3 offset1:4", "r:v1 r:v2 r:v3"},
             {"ds_read_b64 v[2:3], v1", "w:v[2:3] r:v1"},
             {"v_add_co_u32 v0, vcc_lo, s36, v0", "w:v0 w:vcc_lo r:s36 r:v0"},
             {"v_cmpx_lt_i32_e32 v1, v40", "r:v1 r:v40"},
             {"s_cmp_eq_u32 s34, 0", "r:s34"},
             {"v_dual_mov_b32 v31, v0 :: v_dual_mov_b32 v40, 0", "w:v31 r:v0 w:v40"},
             {"s_add_u32 s0, s0, v1@rel32@lo+4", "w:s0 r:s0"},
             {"s_waitcnt vmcnt(0)", ""}})
        EXPECT_EQ(accessesIn(line, "amdgpu"), expected) << line;
    EXPECT_THAT(
        linesSharingFirstRegister(
            "v_mov_b32 v5, 0\nv_not_b32 v1, v50\nds_write_b128 v0, v[4:7]\ns_mov_b32 s5, 0", "amdgpu"),
        ElementsAre(0, 2));
}

TEST(Registers, OfPtxAreToldApartAsResultsAndInputs) {
    for (const auto& [line, expected] : std::initializer_list<std::pair<const char*, const char*>>{
             {"\tadd.s32 \t%r3, %r1, %r2;", "w:%r3 r:%r1 r:%r2"},
             {"ld.global.v2.b32 {%r1, %r2}, [%rd1+8];", "w:%r1 w:%r2 r:%rd1"},
             {"st.global.b32 [%rd1], %r1;", "r:%rd1 r:%r1"},
             {"@!%p1 bra $L__BB0_2;", "r:%p1"},
             {"@%p1 mov.u32 %r1, %tid.x;", "r:%p1 w:%r1 r:%tid.x"},
             {".reg .b32 %r<14>;", ""}})
        EXPECT_EQ(accessesIn(line, "ptx"), expected) << line;
    EXPECT_THAT(linesSharingFirstRegister("mov.b32 %r1, 0;\nmov.b32 %r10, 0;\nneg.s32 %r2, %r1;", "ptx"),
                ElementsAre(0, 2));
}

TEST(Registers, OfAnvAndSassAreFoundWhereTheyStand) {
    EXPECT_EQ(accessesIn("add(16)  g4<1>F  g6<8,8,1>F  -g2.1<0,1,0>F  { align1 1H };", "gen"),
              "w:g4 r:g6 r:g2.1");
    EXPECT_EQ(accessesIn("REDUX.SUM UR4, R2 ;", "sass"), "w:UR4 r:R2");
}

TEST(Registers, OfXeCoverTheBytesOfTheirRegions) {
    EXPECT_EQ(
        accessesIn("(W&~f1.0) cmp (16|M0) (lt)f0.0 null<1>:d -r8.0<0;1,0>:d (abs)r9.0<1;1,0>:d {I@2}", "xe"),
        "r:f1.0 w:f0.0 r:r8.0 r:r9.0");
    EXPECT_EQ(accessesIn("sel (16|M0) (ge)f0.0 r12.0<1>:d r12.0<1;1,0>:d 0:w", "xe"), "w:r12.0 r:r12.0");
    EXPECT_EQ(accessesIn("store.ugm.d32.a64 (16|M0) [r4:4] r10:2", "xe"), "r:r4 r:r10");
    const std::string_view listing =
        "mov (1|M0) r11.2<1>:d 0:w\n"
        "mov (1|M0) r11.3<1>:d 0:w\n"
        "add (16|M0) r2.0<1>:d r10.0<1;1,0>:d 1:w\n"
        "add (16|M0) r2.0<1>:d r10.0<0;1,0>:d 1:w\n"
        "send.smpl (16|M0) r4 r18 r74:4 0x0 0x04842000 // wr:2+4, rd:8; sample\n";
    EXPECT_THAT(linesSharingFirstRegister(listing, "xe"), ElementsAre(0, 2, 4));
    EXPECT_THAT(linesSharingFirstRegister(listing, "xe-wide"), ElementsAre(0, 4));
}

TEST(Loops, ABackwardBranchThatCannotComeBackIsNone) {
    EXPECT_THAT(
        Branches("s_branch .L2\n.L1:\ns_endpgm\n.L2:\ns_branch .L1\n", dialectNamed("amdgpu")).loops(),
        IsEmpty());
    const Branches split(".L1:\ns_cbranch_scc0 .L3\n.L2:\ns_endpgm\n.L3:\ns_branch .L1\n",
                         dialectNamed("amdgpu"));
    QString brackets;
    for (int line = 0; line < 6; ++line)
        brackets += split.bracketsAt(line);
    EXPECT_EQ(brackets, "┌│┊┊│└");
}

using Listings = WithFiles;

TEST_F(Listings, NestedLoopsAreFoundOnEachTarget) {
    REQUIRE_ENGINES(kIntel, 22);
    const QString source =
        write("nest.cl", R"(kernel void nest(global volatile int* data, int rows, int columns) {
        _Pragma("nounroll") for (int row = 0; row < rows; ++row) {
            _Pragma("nounroll") for (int column = 0; column < columns; ++column)
                data[column] = row;
            data[row] = 1;
        }
    })");
    for (const char* target : {"intel", "amdgpu", "nvptx"}) {
        const Trace trace = record(source, {.target = target});
        // For NVIDIA, clang does not let a kernel's body be inlined into the kernel.
        const char* function =
            trace.job().plan.target.vendor->name == "nvptx" ? "__clang_ocl_kern_imp_nest" : "nest";
        const Artifact artifact = must(listingOf(trace, listingKindsOf(trace.job()).front(), function));
        const auto listing = ReadableListing::of(artifact.text, dialectOf(artifact, trace.job()), true);
        const std::vector<Branches::Loop>& loops = listing.branches.loops();
        ASSERT_EQ(loops.size(), 2U) << target << listing.view.text;
        EXPECT_EQ(loops[1].depth, 1) << target;
        EXPECT_TRUE(loops[0].first <= loops[1].first && loops[1].last <= loops[0].last) << target;

        const std::vector<std::string_view> lines = splitLines(listing.view.text);
        const std::string_view label = lines[loops[1].header].substr(0, lines[loops[1].header].find(':'));
        const auto branch = std::ranges::find_if(lines, [&](std::string_view line) {
            return line.starts_with(' ') &&
                   listing.branches.targetAt(line, line.rfind(label)) == loops[1].header;
        });
        EXPECT_NE(branch, lines.end()) << target;
    }
}

TEST_F(Listings, SpillsComeInFewerGroupsThanLines) {
    REQUIRE_ENGINES(kIntel);
    const std::string listing =
        must(listingOf(record(testInput("spills.cl")), ListingKind::Isa, "crowded")).text;
    const std::vector<std::vector<int>> groups = spillGroupsOf(listing);
    std::ptrdiff_t grouped = 0;
    for (const std::vector<int>& group : groups)
        grouped += std::ssize(group);
    EXPECT_EQ(grouped, std::ranges::count(spillLinesOf(listing), true));
    EXPECT_GT(groups.size(), 1U);
    EXPECT_LT(2 * std::ssize(groups), grouped);
}

} // namespace
} // namespace irscope::test

#include "core/job/IrFacts.h"
#include "core/job/Spirv.h"
#include "core/support/NearestName.h"
#include "tests/support/Fixtures.h"

namespace irscope::test {
namespace {

using testing::HasSubstr;
using InputTest = WithFiles;

TEST_F(InputTest, GoesByContentAndNotByName) {
    EXPECT_EQ(must(loadInput(write("a.txt", readFile(example("blur.cl"))))).format, Format::OpenClC);
    EXPECT_EQ(must(loadInput(write("b.cl", readFile(example("stencil-nvptx.ll"))))).format, Format::LlvmText);
    EXPECT_EQ(must(loadInput(write("c.ll", readFile(testInput("igc_add_carry.spvasm"))))).format,
              Format::SpirvText);
    EXPECT_EQ(must(loadInput(write("d.spv", "BC\xc0\xde...."))).format, Format::LlvmBitcode);
}

TEST_F(InputTest, TakesByteOrderMarksOff) {
    const std::string ir = "define void @f() { ret void }";
    EXPECT_EQ(must(loadInput(write("a.ll", "\xef\xbb\xbf" + ir))).bytes, ir);
    std::string utf16 = "\xff\xfe";
    for (const char c : ir)
        utf16 += {c, '\0'};
    EXPECT_EQ(must(loadInput(write("b.ll", utf16))).bytes, ir);
}

TEST_F(InputTest, SaysWhatIsWrongWithAFile) {
    EXPECT_THAT(errorOf(loadInput(path("none.ll"))), HasSubstr("none.ll: error: cannot read the file"));
    EXPECT_THAT(errorOf(tryRecord(path("."))), HasSubstr("is a folder"));
    EXPECT_THAT(errorOf(loadInput(write("empty.ll", " \n"))), HasSubstr("is empty"));
    EXPECT_THAT(errorOf(loadInput(write("junk.ll", std::string("\x7f\x01\0\x02", 4)))),
                HasSubstr("is binary"));
    EXPECT_THAT(errorOf(loadInput(write("letter.txt", "Dear compiler,"))), HasSubstr("no language"));
}

TEST_F(InputTest, ReadsSpirvInEitherByteOrder) {
    const std::string binary = must(readSpirv(must(loadInput(testInput("igc_add_carry.spvasm"))))).binary;
    std::string swapped = binary;
    for (auto word = swapped.begin(); word != swapped.end(); word += 4)
        std::reverse(word, word + 4);
    const SpirvModule module = must(readSpirv(must(loadInput(write("swapped.spv", swapped)))));
    EXPECT_EQ(module.binary, binary);
    EXPECT_THAT(module.text, HasSubstr("OpIAddCarry"));
    EXPECT_THAT(errorOf(readSpirv(must(loadInput(write("cut.spv", binary.substr(0, 50)))))),
                HasSubstr("damaged SPIR-V"));
}

TEST_F(InputTest, PlacesASpirvSyntaxError) {
    const Input input = must(loadInput(write("a.spvasm", "OpCapability Kernel\n%1 = OpNonsense\n")));
    EXPECT_THAT(errorOf(readSpirv(input)),
                HasSubstr("a.spvasm:2:6: error: Invalid Opcode name 'OpNonsense'"));
}

TEST(IrFacts, IgnoresCommentsStringsAndLabels) {
    const IrFacts facts = scanIr("; ptr, and i8*\n"
                                 "target triple = \"amdgcn-amd-amdhsa\"\n"
                                 "@s = constant [5 x i8] c\"ptr *\"\n"
                                 "define void @f(i32 %ptr) #0 {\nptr:\n ret void }\n"
                                 "attributes #0 = { \"target-cpu\"=\"gfx90a\" }\n");
    EXPECT_EQ(facts.architecture(), "amdgcn");
    EXPECT_EQ(facts.devices, QStringList{"gfx90a"});
    EXPECT_FALSE(facts.typedPointers);
    EXPECT_FALSE(facts.opaquePointers);
    EXPECT_TRUE(scanIr("declare void @f(i8 addrspace(1)*)").typedPointers);
    EXPECT_TRUE(scanIr("declare void @f(ptr)").opaquePointers);
}

TEST(NearestName, FindsTyposAndPartsOfNames) {
    const QStringList names{"instcombine", "inline", "igc-legalization", "sroa"};
    EXPECT_EQ(didYouMean("instcombien", names), "Did you mean 'instcombine'?");
    EXPECT_EQ(didYouMean("legalization", names), "Did you mean 'igc-legalization'?");
    EXPECT_EQ(didYouMean("x", {}), "");
}

TEST(Target, SuggestsTheNearestVendor) {
    EXPECT_THAT(errorOf(Target::parse("amdgcn:gfx900")), HasSubstr("Did you mean 'amdgpu:gfx900'?"));
    EXPECT_THAT(errorOf(Target::parse("gfx1100")),
                HasSubstr("Did you mean 'amdgpu:gfx1100' or 'radv:gfx1100'?"));
    EXPECT_EQ(must(Target::parse("Intel:pvc")).toString(), "intel:pvc");
}

} // namespace
} // namespace irscope::test

#include "core/ir/Dialects.h"

#include <gtest/gtest.h>

namespace irscope {
namespace {

Style styleOf(std::string_view word, std::string_view line, const Dialect& dialect) {
    return static_cast<Style>(dialect.stylesOf(line).at(line.find(word)));
}

TEST(Styles, ColoursIr) {
    const std::string_view line = "  %x = tail call nsw i32 @f(i32 7), !dbg !3 ; note";
    EXPECT_EQ(styleOf("call", line, llvmIr()), Style::Opcode);
    EXPECT_EQ(styleOf("nsw", line, llvmIr()), Style::Keyword);
    EXPECT_EQ(styleOf("i32", line, llvmIr()), Style::Type);
    EXPECT_EQ(styleOf("@f", line, llvmIr()), Style::Global);
    EXPECT_EQ(styleOf("!3", line, llvmIr()), Style::Metadata);
    EXPECT_EQ(styleOf("note", line, llvmIr()), Style::Comment);
}

TEST(Styles, ColoursMachineCode) {
    const std::string_view line = "  %5:vgpr_32 = nofpexcept V_ADD_F32 killed $vgpr0";
    EXPECT_EQ(styleOf("vgpr_32", line, mir()), Style::Type);
    EXPECT_EQ(styleOf("V_ADD", line, mir()), Style::Opcode);
    EXPECT_EQ(styleOf("$vgpr0", line, mir()), Style::Global);
    EXPECT_EQ(styleOf("bb.1", "bb.1.entry:", mir()), Style::Label);
}

TEST(Styles, TellsXeRegionsFromComments) {
    const std::string_view line = "(W) mov (8|M0) r3.0<1>:ud r0.0<1;1,0>:ud // $1";
    EXPECT_EQ(styleOf("mov", line, dialectNamed("xe")), Style::Opcode);
    EXPECT_EQ(styleOf("1,0", line, dialectNamed("xe")), Style::Number);
    EXPECT_EQ(styleOf("$1", line, dialectNamed("xe")), Style::Comment);
}

} // namespace
} // namespace irscope

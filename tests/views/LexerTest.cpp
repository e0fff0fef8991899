#include "views/text/Lexer.h"

#include <gtest/gtest.h>

namespace irscope {
namespace {

Style styleOf(std::string_view word, std::string_view line, Syntax syntax) {
    return static_cast<Style>(styleLine(line, syntax).at(line.find(word)));
}

TEST(Lexer, ColoursIr) {
    const std::string_view line = "  %x = tail call nsw i32 @f(i32 7), !dbg !3 ; note";
    EXPECT_EQ(styleOf("call", line, Syntax::Ir), Style::Opcode);
    EXPECT_EQ(styleOf("nsw", line, Syntax::Ir), Style::Keyword);
    EXPECT_EQ(styleOf("i32", line, Syntax::Ir), Style::Type);
    EXPECT_EQ(styleOf("@f", line, Syntax::Ir), Style::Global);
    EXPECT_EQ(styleOf("!3", line, Syntax::Ir), Style::Metadata);
    EXPECT_EQ(styleOf("note", line, Syntax::Ir), Style::Comment);
}

TEST(Lexer, ColoursMachineCode) {
    const std::string_view line = "  %5:vgpr_32 = nofpexcept V_ADD_F32 killed $vgpr0";
    EXPECT_EQ(styleOf("vgpr_32", line, Syntax::Mir), Style::Type);
    EXPECT_EQ(styleOf("V_ADD", line, Syntax::Mir), Style::Opcode);
    EXPECT_EQ(styleOf("$vgpr0", line, Syntax::Mir), Style::Global);
    EXPECT_EQ(styleOf("bb.1", "bb.1.entry:", Syntax::Mir), Style::Label);
}

TEST(Lexer, TellsXeRegionsFromComments) {
    const std::string_view line = "(W) mov (8|M0) r3.0<1>:ud r0.0<1;1,0>:ud // $1";
    EXPECT_EQ(styleOf("mov", line, Syntax::SlashAssembly), Style::Opcode);
    EXPECT_EQ(styleOf("1,0", line, Syntax::SlashAssembly), Style::Number);
    EXPECT_EQ(styleOf("$1", line, Syntax::SlashAssembly), Style::Comment);
}

} // namespace
} // namespace irscope

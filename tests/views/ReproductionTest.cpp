// From a failure in the window to a folder that reproduces it, and from a symptom to its step.
#include "tests/views/WindowFixture.h"
#include "views/repro/SizePlot.h"

#include <QCheckBox>
#include <QLineEdit>

namespace irscope::test {
namespace {

using testing::HasSubstr;

using Reproduction = WindowTest;

TEST_F(Reproduction, ACrashIsReducedAndExported) {
    std::string text = readFile(testInput("nvptx_shuffle_old_ptx.ll"));
    for (const char name : std::string("abcdefghij"))
        text += std::string("define i32 @") + name + "(i32 %x) {\n  %y = mul i32 %x, %x\n  ret i32 %y\n}\n";
    open(write("crash.ll", text), {.target = "nvptx:sm_60", .optLevel = 0});
    press(Qt::CTRL | Qt::Key_E);
    find<QLineEdit>("Destination").setText(path("bug"));
    find<QCheckBox>("Reduce").setChecked(true);
    clickButton("&Export");
    EXPECT_THAT(notices(), HasSubstr("it reproduces this"));
    EXPECT_GE(find<SizePlot>("Size of the input over time").points().size(), 2);
    EXPECT_EQ(execute(path("bug/run.sh"), {}).status, 0);
    EXPECT_THAT(readFile(path("bug/report.md")), HasSubstr("Cannot select"));
}

TEST_F(Reproduction, BisectSelectsItsStep) {
    open(example("polynomial-amdgpu.ll"));
    toggle("bisect");
    find<QLineEdit>("Text or command").setText("s_delay_alu");
    clickButton("&Bisect");
    EXPECT_EQ(timeline().passOf(session().selection().step).key(), "amdgpu-insert-delay-alu");
    EXPECT_THAT(notices(), HasSubstr("checked with it and without it"));
}

TEST_F(Reproduction, TheVerifiersMessageStandsUnderItsLine) {
    open(testInput("amdgpu_divergent_inreg.ll"),
         {.target = "amdgpu:gfx900", .passes = "", .verifyEach = true});
    const auto& after = find<CodeView>("After");
    EXPECT_THAT(after.lineText(after.caret().line), HasSubstr("COPY"));
    EXPECT_THAT(after.annotation(after.caret().line).toStdString(), HasSubstr("Bad machine code"));
}

} // namespace
} // namespace irscope::test

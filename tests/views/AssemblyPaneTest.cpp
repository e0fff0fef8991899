#include "core/assembly/SpillGroups.h"
#include "tests/views/PanesFixture.h"
#include "views/assembly/FigureStrip.h"

#include <QComboBox>
#include <QStandardPaths>
#include <QTreeView>

namespace irscope::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class AssemblyWindow : public PanesTest {
protected:
    std::string figures() { return find<FigureStrip>("Kernel figures").phrases().join(u'|').toStdString(); }

    /// The lines on which a word has this mark.
    static std::vector<int> linesMarked(const CodeView& editor, CodeView::Mark mark) {
        const long indicator = CodeView::INDIC_CONTAINER + static_cast<long>(mark);
        std::vector<int> lines;
        for (long position = 0; position < editor.length(); ++position)
            if (editor.SendScintilla(CodeView::SCI_INDICATORVALUEAT, indicator, position) != 0)
                lines.push_back(
                    static_cast<int>(editor.SendScintilla(CodeView::SCI_LINEFROMPOSITION, position)));
        return lines;
    }
};

TEST_F(AssemblyWindow, NvidiasLocalMemoryIsCalledSharedMemory) {
    REQUIRE_CUDA_TOOL("ptxas");
    open(example("histogram.cl"), {.target = "nvptx"});
    choose("Kernel", "histogram");
    EXPECT_THAT(figures(), AllOf(HasSubstr("256 B shared memory"), Not(HasSubstr("local memory"))));
    open(example("histogram.cl"), {.target = "amdgpu"});
    EXPECT_THAT(figures(), AllOf(HasSubstr("256 B local memory"), Not(HasSubstr("shared memory"))));

    const auto& strip = find<FigureStrip>("Kernel figures");
    for (const QRect& box : strip.boxesAt(strip.width()))
        EXPECT_TRUE(strip.rect().contains(box));
}

TEST_F(AssemblyWindow, AnInlinedHelperShowsTheKernelThatHoldsIt) {
    open(example("blur.cl"));
    session().selectFunction("luma");
    settle();
    EXPECT_EQ(find<QComboBox>("Kernel").currentText(), "edges");
    EXPECT_THAT(notices(), HasSubstr("luma was inlined into edges"));

    open(example("histogram.cl"), {.target = "amdgpu"});
    const auto& kernels = find<QComboBox>("Kernel");
    EXPECT_EQ(kernels.itemText(0), "histogram");
    EXPECT_EQ(kernels.findText("__clang_ocl_kern_imp_", Qt::MatchStartsWith), -1);
}

TEST_F(AssemblyWindow, AClickLightsARegisterOrFollowsABranch) {
    open(example("stencil-nvptx.ll"));
    auto& assembly = find<CodeView>("Assembly");
    const int definition = clickOn(assembly, "%rd1,");
    EXPECT_THAT(linesMarked(assembly, CodeView::Mark::Added),
                testing::AllOf(testing::Not(testing::IsEmpty()), testing::Each(definition)));
    EXPECT_THAT(linesMarked(assembly, CodeView::Mark::Use),
                AllOf(Not(testing::IsEmpty()), Not(Contains(definition))));
    EXPECT_THAT(label("Explanation"), HasSubstr("%rd1 is written once"));
    EXPECT_THAT(label("Origin"), Not(testing::IsEmpty()));

    open(example("histogram.cl"), {.target = "amdgpu"});
    const int branch = clickOn(assembly, " .LBB0_");
    const std::string_view target = assembly.lineText(assembly.caret().line);
    EXPECT_THAT(std::string(assembly.lineText(branch)),
                testing::EndsWith(std::string(target.substr(0, target.find(':')))));
    EXPECT_NE(assembly.caret().line, branch);
    press(Qt::Key_Backspace);
    EXPECT_EQ(assembly.caret().line, branch);
}

TEST_F(AssemblyWindow, F4GoesFromGroupToGroupAndNamesTheSourceLine) {
    open(testInput("spills.cl"));
    const auto& assembly = find<CodeView>("Assembly");
    const std::vector<std::vector<int>> groups = spillGroupsOf(assembly.content());
    press(Qt::Key_F4);
    press(Qt::Key_F4);
    EXPECT_EQ(assembly.caret().line, groups.at(1).front());
    EXPECT_THAT(label("Explanation"), HasSubstr("Spill group 2 of"));
    EXPECT_THAT(label("Source of the instruction"), ContainsRegex("spills.cl:[0-9]+.*EACH"));
    EXPECT_THAT(litIn("Source"), HasSubstr("EACH"));
    press(Qt::SHIFT | Qt::Key_F4);
    EXPECT_EQ(assembly.caret().line, groups.at(0).front());
}

TEST_F(AssemblyWindow, SaysWhenALineHasNoSureOrigin) {
    open(example("blur.cl"));
    clickOn(find<CodeView>("Assembly"), "nop");
    EXPECT_THAT(label("Origin"), HasSubstr("no sure origin"));
    clickOn(find<CodeView>("Assembly"), "send.dc0"); // in the prolog, with the id of the final `ret`
    EXPECT_THAT(label("Origin"), HasSubstr("no sure origin"));
    clickOn(find<CodeView>("Assembly"), "send.smpl");
    EXPECT_THAT(label("Origin"), HasSubstr("GenISA.sampleLptr"));
}

TEST_F(AssemblyWindow, OneKeyLeadsFromASpillToItsIr) {
    open(testInput("spills.cl"));
    press(Qt::Key_F4);
    const CodeView& assembly = find<CodeView>("Assembly");
    EXPECT_THAT(std::string(assembly.lineText(assembly.caret().line)), HasSubstr("spill"));
    toggle("show-history");
    EXPECT_GT(find<QTreeView>("History").model()->rowCount(), 1);
}

} // namespace
} // namespace irscope::test

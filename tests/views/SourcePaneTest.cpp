#include "tests/views/PanesFixture.h"

#include <QApplication>
#include <QComboBox>
#include <QMessageBox>
#include <QTimer>

namespace irscope::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

constexpr std::string_view kTwoKernels = R"(kernel void first(global float* p) {
    p[0] = p[1] + 3.0f;
}

kernel void second(global float* p) {
    float product = p[2] * p[3];
    p[4] = product;
}
)";

class SourceWindow : public PanesTest {
protected:
    /// Types at the end of the line that has `text`.
    void append(const QString& editorName, std::string_view text, const QString& typed) {
        clickOn(find<CodeView>(editorName), text);
        press(Qt::Key_End);
        type(typed);
    }

    std::string litInDiff() { return litIn("Before") + litIn("After"); }
};

TEST_F(SourceWindow, LinksBothWaysWithoutDebugInfoInTheCodeShown) {
    open(write("two.cl", kTwoKernels), {.target = "amdgpu"}, "amdgpu-lower-kernel-arguments");
    const std::string assembly = textOf("Assembly");
    EXPECT_FALSE(find<CodeView>("Source").viewport()->visibleRegion().isEmpty());

    clickOn(find<CodeView>("Source"), "+ 3.0f");
    EXPECT_THAT(litIn("Assembly"), HasSubstr("v_add_f32"));
    EXPECT_EQ(textOf("Assembly"), assembly);
    EXPECT_THAT(textOf("After"), Not(HasSubstr("!dbg")));

    clickOn(find<CodeView>("Source"), "float product");
    EXPECT_EQ(find<QComboBox>("Kernel").currentText(), "second");
    EXPECT_THAT(litInDiff(), AllOf(HasSubstr("fmul"), Not(HasSubstr("store"))));
    EXPECT_THAT(litIn("Assembly"), AllOf(HasSubstr("v_mul_f32"), Not(HasSubstr("global_store"))));

    clickOn(find<CodeView>("Assembly"), "global_store");
    EXPECT_THAT(litIn("Source"), HasSubstr("p[4] = product"));
    EXPECT_THAT(litInDiff(), HasSubstr("store float"));
    clickOn(find<CodeView>("After"), "fmul");
    EXPECT_THAT(litIn("Source"), HasSubstr("float product"));
    EXPECT_THAT(litIn("Assembly"), HasSubstr("v_mul_f32"));
}

TEST_F(SourceWindow, SavingCompilesAgainKeepsThePlaceAndSaysHowTheFiguresMoved) {
    const QString file = write("two.cl", kTwoKernels);
    open(file, {.target = "amdgpu"}, "si-insert-waitcnts");
    choose("Kernel", "second");
    append("Source", "p[4] = product", " p[9] = p[7] / product;");
    press(Qt::CTRL | Qt::Key_S);

    EXPECT_THAT(readFile(file), HasSubstr("product; p[9] = p[7] / product;\n}\n"));
    EXPECT_EQ(session().runs().size(), 2U);
    EXPECT_EQ(timeline().passOf(session().selection().step).key(), "si-insert-waitcnts");
    EXPECT_EQ(find<QComboBox>("Kernel").currentText(), "second");
    EXPECT_THAT(notices(), AllOf(ContainsRegex("second: [0-9]+ → [0-9]+ instructions"),
                                 Not(HasSubstr("first:")), Not(HasSubstr("on disk"))));
}

TEST_F(SourceWindow, AMistakeCanBeCorrectedOnItsPage) {
    const QString file = write("two.cl", kTwoKernels);
    open(file);
    append("Source", "p[4] = product", " p[5] = 1");
    press(Qt::CTRL | Qt::Key_S);
    ASSERT_THAT(notices(), HasSubstr("two.cl:7"));

    append("Input", "p[5] = 1", ";");
    press(Qt::CTRL | Qt::Key_S);
    EXPECT_EQ(session().runs().size(), 2U);
    EXPECT_EQ(textOf("Source"), readFile(file));
    EXPECT_THAT(notices(), HasSubstr("After the edit, second: "));
}

TEST_F(SourceWindow, UnsavedEditsKeepTheLinksOfTheOtherLines) {
    open(write("two.cl", kTwoKernels), {.target = "amdgpu"});
    append("Source", "kernel void first", "\r// new\r// lines");
    clickOn(find<CodeView>("Assembly"), "v_add_f32");
    EXPECT_THAT(litIn("Source"), HasSubstr("+ 3.0f"));
    find<CodeView>("Source").setModified(false);
}

TEST_F(SourceWindow, AFileThatChangedMeanwhileIsNotReplacedUnasked) {
    const QString file = write("two.cl", kTwoKernels);
    open(file);
    append("Source", "p[4] = product", " // mine");
    write("two.cl", "// theirs\n");
    QTimer answering;
    QObject::connect(&answering, &QTimer::timeout, [] {
        if (auto* question = qobject_cast<QMessageBox*>(QApplication::activeModalWidget()))
            question->reject();
    });
    answering.start();
    press(Qt::CTRL | Qt::Key_S);
    EXPECT_EQ(readFile(file), "// theirs\n");
    EXPECT_FALSE(window().close());
}

TEST_F(SourceWindow, TextThatWasUnpackedCannotBeSavedOverItsFile) {
    write("bad.cl", "kernel void f() { oops; }\n");
    ASSERT_EQ(shell("gzip bad.cl").status, 0);
    open(path("bad.cl.gz"));
    EXPECT_THAT(textOf("Input"), HasSubstr("oops"));
    EXPECT_TRUE(find<CodeView>("Input").isReadOnly());
}

TEST_F(SourceWindow, WithoutASourceItSaysWhatWouldFillIt) {
    open(example("stencil-nvptx.ll"));
    toggle("show-source");
    EXPECT_THAT(notices(),
                AllOf(HasSubstr("stencil-nvptx.ll has no debug info"), HasSubstr("-gline-tables-only")));
}

} // namespace
} // namespace irscope::test

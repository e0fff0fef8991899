// From a kernel that is compiled wrongly, by way of its values in the diff, to a folder that reproduces it.
#include "tests/views/WindowFixture.h"
#include "views/pipeline/PipelineModel.h"

#include <QLineEdit>
#include <QPlainTextEdit>
#include <QTextEdit>
#include <QTreeView>

namespace irscope::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class WrongKernel : public WindowTest {
protected:
    std::string answer() { return find<QTextEdit>("Answer of the validation").toPlainText().toStdString(); }

    /// The margin beside the line that is marked as the first difference.
    QString markedValue(const QString& editorName) {
        auto& editor = find<CodeView>(editorName);
        editor.prepareLinesInSight();
        for (int line = 0; line < editor.lines(); ++line) {
            std::array<char, 256> margin{};
            editor.SendScintilla(CodeView::SCI_MARGINGETTEXT, line, margin.data());
            if (const QString text(margin.data()); text.contains(u'▶'))
                return text.section(u' ', 1, 1, QString::SectionSkipEmpty);
        }
        return {};
    }
};

TEST_F(WrongKernel, LeadsFromTheExampleToTheExportedFolder) {
    open(example("clamp.cl"));
    widenForTwoColumns();
    press(Qt::CTRL | Qt::SHIFT | Qt::Key_R);
    EXPECT_EQ(timeline().passOf(session().selection().step).key(), "instcombine");
    ASSERT_NE(markedValue("Before"), markedValue("After"));
    EXPECT_THAT(answer(), HasSubstr(QString("should be %1, and is %2.")
                                        .arg(markedValue("Before"), markedValue("After"))
                                        .toStdString()));
    const QModelIndex row = find<QTreeView>("Pipeline").currentIndex();
    EXPECT_EQ(row.siblingAtColumn(PipelineModel::Check).data().toString(), "≠");

    toggle("export-wrong-code");
    find<QLineEdit>("Destination").setText(path("bug"));
    clickButton("&Export");
    EXPECT_THAT(notices(), AllOf(HasSubstr("it reproduces this"), HasSubstr("needs irscope")));
    EXPECT_THAT(readFile(path("bug/report.md")),
                AllOf(HasSubstr("Wrong code after"), HasSubstr("1 group of 1.")));
    EXPECT_THAT(readFile(path("bug/test.ll")), HasSubstr("compare.sh %s %t.ll"));
}

TEST_F(WrongKernel, TakesTheUsersLaunchAndRunsAStep) {
    open(testInput("wrong/nvptx_slsr_wrapped_index.ll"));
    toggle("show-validation");
    toggle("launch");
    find<QPlainTextEdit>("Arguments").setPlainText("columns=32767\nmiddle=iota,count=x");
    clickButton("&Validate");
    EXPECT_THAT(notices(), HasSubstr("'x' is no count"));
    find<QPlainTextEdit>("Arguments").setPlainText("columns=32767\nmiddle=iota,count=65536,offset=32768");
    clickButton("&Validate");
    EXPECT_THAT(answer(), AllOf(HasSubstr("slsr"), HasSubstr("undefined behaviour")));

    session().selectStep(0);
    settle();
    toggle("execute");
    EXPECT_THAT(answer(), HasSubstr("out[0]: -65496"));
}

} // namespace
} // namespace irscope::test

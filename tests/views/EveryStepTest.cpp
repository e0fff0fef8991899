// What must hold at every step that changes something, in a window of 1440 by 900.
#include "tests/views/WindowFixture.h"
#include "views/diff/DiffView.h"
#include "views/graph/GraphView.h"

#include <QComboBox>

namespace irscope::test {
namespace {

using Shade = CodeView::Shade;

class EveryStep : public WindowTest {
protected:
    /// Returns how many steps it has checked.
    int walk(const QString& file) {
        open(file);
        int checked = 0;
        for (int step = 1; step < timeline().stepCount() && !HasFailure(); ++step) {
            if (!timeline().steps()[step].changed())
                continue;
            session().selectStep(step);
            settle();
            SCOPED_TRACE(std::to_string(step) + ": " + describeStep(timeline(), step).toStdString());
            expectFirstChangeInSight();
            expectOneFunction();
            ++checked;
        }
        return checked;
    }

private:
    static bool isChanged(const CodeView& editor, int line) {
        return std::ranges::any_of(std::array{Shade::Added, Shade::Removed, Shade::Moved, Shade::MovedAway},
                                   [&](Shade shade) { return editor.hasShade(line, shade); });
    }

    /// The first marked word of the first changed line, else that line's start. It reads only what is drawn.
    void expectFirstChangeInSight() {
        const DiffView& view = *window().findChild<DiffView*>();
        const CodeView& editor = find<CodeView>("After");
        ASSERT_TRUE(view.diffLayout().isUnified());
        int line = 0;
        while (line < editor.lines() && !isChanged(editor, line))
            ++line;
        if (line == editor.lines()) {
            EXPECT_THAT(notices(), testing::HasSubstr("Only numbering changed"));
            return;
        }
        const long start = editor.SendScintilla(CodeView::SCI_POSITIONFROMLINE, line);
        const long end =
            editor.SendScintilla(CodeView::SCI_GETLINEENDPOSITION, view.diffLayout().endLineOf(line) - 1);
        long position = start;
        while (position < end && editor.SendScintilla(CodeView::SCI_INDICATORALLONFOR, position) == 0)
            ++position;
        position = position < end ? position : start;
        const QPoint point(
            static_cast<int>(editor.SendScintilla(CodeView::SCI_POINTXFROMPOSITION, 0UL, position)),
            static_cast<int>(editor.SendScintilla(CodeView::SCI_POINTYFROMPOSITION, 0UL, position)));
        EXPECT_TRUE(editor.viewport()->rect().adjusted(0, 0, -8, -12).contains(point))
            << editor.lineText(line);
    }

    void expectOneFunction() {
        const QString function = session().currentFunction();
        const QStringList allowed = QStringList{function} + session().functions()->kernelsHolding(function);
        if (const QString atCaret = window().findChild<DiffView*>()->caret().function;
            session().functions()->all().contains(atCaret)) {
            EXPECT_EQ(atCaret, function);
        }
        EXPECT_THAT(allowed, testing::Contains(find<QComboBox>("Kernel").currentData().toString()));
        EXPECT_THAT(allowed, testing::Contains(find<GraphView>("Call graph").selected()));
    }
};

TEST_F(EveryStep, OfOpenClOnIntelShowsItsFirstChangeAndOneFunction) {
    EXPECT_GT(walk(example("blur.cl")), 50);
}

TEST_F(EveryStep, OfTemplatedHipOnAmdShowsItsFirstChangeAndOneFunction) {
    EXPECT_GT(walk(templatedKernels()), 50);
}

} // namespace
} // namespace irscope::test

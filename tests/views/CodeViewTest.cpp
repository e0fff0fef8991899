// Lines that are far too long to be measured whole.
#include "views/text/CodeView.h"

#include <QScrollBar>
#include <QTest>
#include <gtest/gtest.h>

namespace irscope {
namespace {

class LongLine : public testing::Test {
protected:
    void SetUp() override {
        for (int entry = 0; entry < 2000; ++entry)
            line += "i32 " + std::to_string(entry) + ", ";
        view.resize(600, 200);
        view.setContent(line + "\nret void\n", llvmIr());
        view.show();
        view.grab();
    }

    bool isDrawn(int column) const {
        return view.SendScintilla(CodeView::SCI_STYLEGETVISIBLE,
                                  view.SendScintilla(CodeView::SCI_GETSTYLEAT, column)) != 0;
    }

    bool isInSight(int column) const {
        const long x = view.SendScintilla(CodeView::SCI_POINTXFROMPOSITION, 0, column);
        return isDrawn(column) && x >= 0 && x < view.viewport()->width();
    }

    std::string line;
    CodeView view{"Table"};
};

TEST_F(LongLine, IsLaidOutOnlyNearTheViewButKeptWhole) {
    EXPECT_TRUE(isInSight(20));
    EXPECT_FALSE(isDrawn(5000));
    view.selectAll();
    EXPECT_EQ(view.selectedText().toStdString(), line + "\nret void");
}

TEST_F(LongLine, ShowsWhatIsScrolledTo) {
    view.horizontalScrollBar()->setValue(static_cast<int>(5000 * view.characterWidth()));
    EXPECT_TRUE(isInSight(5020));
}

TEST_F(LongLine, ShowsWhatIsRevealed) {
    view.reveal(0, {.begin = 9000, .end = 9020});
    EXPECT_TRUE(isInSight(9000));
    EXPECT_TRUE(isInSight(9019));
}

TEST_F(LongLine, ShowsItsEndForTheEndKey) {
    QTest::keyClick(&view, Qt::Key_End);
    EXPECT_EQ(view.caret().column, line.size());
    EXPECT_TRUE(isInSight(view.caret().column - 1));
}

} // namespace
} // namespace irscope

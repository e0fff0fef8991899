// Each question of the start page has an example that leads to its answer.
#include "views/start/Questions.h"
#include "core/assembly/Statistics.h"
#include "tests/views/WindowFixture.h"
#include "views/compare/CompareWindow.h"

#include <QPushButton>

namespace irscope::test {
namespace {

class Questions : public WindowTest {
protected:
    void tryExample(const QString& word) {
        const auto question =
            std::ranges::find_if(questions(), [&](const Question& each) { return each.text.contains(word); });
        QTest::keyClick(&find<QPushButton>("Example: " + question->text), Qt::Key_Return);
        settle();
    }
};

TEST_F(Questions, AboutSpillsShowsTheRegistersOfAKernelThatSpills) {
    tryExample("spill");
    EXPECT_TRUE(must(statisticsOf(session().trace().value(), false)).at(0).spills());
    EXPECT_TRUE(panesInSight(window()).contains("registers"));
}

TEST_F(Questions, AboutAWrongResultSelectsThePassToBlame) {
    tryExample("wrong");
    EXPECT_EQ(timeline().passOf(session().selection().step).key(), "instcombine");
}

TEST_F(Questions, AboutATestShowsItsFailingCheck) {
    tryExample("test");
    EXPECT_TRUE(panesInSight(window()).contains("checks"));
    EXPECT_THAT(notices(), testing::HasSubstr("1 failed"));
}

TEST_F(Questions, AboutAShaderComparesTwoVendors) {
    REQUIRE_MESA();
    tryExample("shader");
    ASSERT_EQ(session().runs().size(), 2U);
    EXPECT_NE(session().runs()[0].trace.job().plan.target.vendor,
              session().runs()[1].trace.job().plan.target.vendor);
    EXPECT_NE(window().findChild<CompareWindow*>(), nullptr);
}

TEST_F(Questions, AboutDumpsShowsTheirKernels) {
    tryExample("dumps");
    EXPECT_EQ(session().trace().value().job().plan.target.toString(), "intel:bmg");
    EXPECT_TRUE(panesInSight(window()).contains("kernels"));
}

TEST_F(Questions, EachHasAnActionForTheUsersOwnInput) {
    for (const Question& question : questions())
        EXPECT_NE(window().findChild<QAction*>(question.openingAction), nullptr)
            << question.text.toStdString();
}

} // namespace
} // namespace irscope::test

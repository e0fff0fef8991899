#include "core/analysis/Outline.h"
#include "tests/support/Fixtures.h"

namespace irscope::test {
namespace {

using testing::ElementsAre;
using Move = Outline::Move;

/// Steps: 0 input; 1 dce on f; 2 sroa on f; 3 instsimplify on f; 4, 5 and 6 the same on g. sroa changes
/// nothing.
class OutlineTest : public WithFiles {
protected:
    void SetUp() override {
        REQUIRE_ENGINES(22);
        const std::string body =
            "(i32 %x) {\n %dead = mul i32 %x, 3\n %same = add i32 %x, 0\n ret i32 %same\n}\n";
        trace_ = record(write("a.ll", "define i32 @f" + body + "define i32 @g" + body),
                        {.passes = "dce,sroa,instsimplify"});
    }

    const Timeline& timeline() const { return trace_->timeline(); }

    std::vector<std::vector<int>> rowsOf(const OutlineFilter& filter) const {
        std::vector<std::vector<int>> rows;
        for (const Outline::Row& row : Outline(timeline(), filter).rows)
            rows.push_back(row.steps);
        return rows;
    }

private:
    std::optional<Trace> trace_;
};

TEST_F(OutlineTest, GroupsAPassesRunsForTheWholeModule) {
    using Rows = std::vector<std::vector<int>>;
    EXPECT_EQ(rowsOf({}), (Rows{{0}, {1, 4}, {3, 6}}));
    EXPECT_EQ(rowsOf({.changedOnly = false}), (Rows{{0}, {1, 4}, {2, 5}, {3, 6}}));
    EXPECT_EQ(rowsOf({.function = "g"}), (Rows{{0}, {4}, {6}}));
    EXPECT_EQ(rowsOf({.text = "SIMPL"}), (Rows{{3, 6}}));
    EXPECT_THAT(Outline(timeline(), {}).rows, ElementsAre(testing::Field(&Outline::Row::instructions, 6),
                                                          testing::Field(&Outline::Row::instructions, 4),
                                                          testing::Field(&Outline::Row::instructions, 2)));
}

TEST_F(OutlineTest, MovesFromChangeToChange) {
    const Outline outline(timeline(), {.changedOnly = false});
    const Selection dce{.step = 4, .wholePass = true};
    const Selection simplify{.step = 6, .wholePass = true};
    EXPECT_EQ(outline.move(timeline(), {}, Move::Next), dce);
    EXPECT_EQ(outline.move(timeline(), dce, Move::Next), simplify);
    EXPECT_EQ(outline.move(timeline(), simplify, Move::Next), std::nullopt);
    EXPECT_EQ(outline.move(timeline(), simplify, Move::Previous), dce);
    EXPECT_EQ(outline.move(timeline(), {}, Move::Last), simplify);
    EXPECT_EQ(outline.move(timeline(), dce, Move::First), Selection());
    EXPECT_EQ(outline.move(timeline(), {.step = 1}, Move::Next), Selection{.step = 4});
}

TEST_F(OutlineTest, MovesOnFromAStepThatIsNotListed) {
    const Outline outline(timeline(), {.function = "g"});
    EXPECT_EQ(outline.move(timeline(), {.step = 5}, Move::Next)->step, 6);
    EXPECT_EQ(outline.move(timeline(), {.step = 5}, Move::Previous)->step, 4);
}

} // namespace
} // namespace irscope::test

// An engine and two dialects that irscope knows nothing of, added from this file alone. It is also the
// example for the recipes in docs/architecture.md.
#include "core/engines/Registry.h"
#include "core/engines/Structure.h"
#include "core/ir/Dialects.h"
#include "tests/views/WindowFixture.h"

#include <QRegularExpression>
#include <QTreeWidget>

namespace irscope::test {
namespace {

using testing::HasSubstr;

/// Reads like LLVM IR without its types, but has `note` lines, which make no code.
class Sketch final : public Dialect {
public:
    using Dialect::Dialect;
    bool isPseudo(std::string_view line) const override { return trimmed(line).starts_with("note"); }
};

/// Compiles a function by rewriting its text.
class ToyEngine final : public Engine {
public:
    QString id() const override { return "toy"; }
    Capabilities capabilities() const override { return {}; }
    Result<> plan(Job& /*job*/, const IrFacts& /*facts*/, const Limits& /*limits*/) const override {
        return {};
    }

    Result<Ending> run(const Job& job, const RunRequest& /*request*/,
                       const Listener& listener) const override {
        struct Rewrite {
            const char *pass, *dialect, *from, *to;
        };
        protocol::Change last;
        QString text = toQString(job.input.bytes);
        std::uint32_t place = 0;
        std::uint32_t lastId = 0;
        TRY(listener.onEvent(protocol::Described{.tools = {{.name = "Toy", .version = "1"}}}));
        for (const Rewrite& rewrite :
             {Rewrite{"input", "", "^$^", ""}, Rewrite{"drop-types", "sketch", "i32 ", ""},
              Rewrite{"strength", "sketch", R"(mul (%\w+), 2)", R"(mul \1, two)"},
              Rewrite{"annotate", "score", "entry:", "entry:\n  note start"}}) {
            text.replace(QRegularExpression(rewrite.from), rewrite.to);
            const bool isInput = place == 0;
            protocol::Change change{.kind = isInput ? PartKind::Function : PartKind::MachineFunction,
                                    .name = "twice",
                                    .text = text.toStdString(),
                                    .dialect = rewrite.dialect};
            importing::readStructure(change);
            importing::inferIds(change, last.text, last.layout.value_or(protocol::Layout()).lineIds, lastId);
            last = change;
            TRY(listener.onEvent(protocol::PassDeclared{
                .stage = isInput ? "Input" : "Toy",
                .name = rewrite.pass,
                .unitKind = isInput ? protocol::UnitKind::Module : protocol::UnitKind::Function,
                .stageKind = isInput ? protocol::StageKind::Input : protocol::StageKind::CodeGeneration,
                .kind = isInput ? protocol::StepKind::Input : protocol::StepKind::Pass}));
            TRY(listener.onEvent(protocol::StepStarted{.pass = place++,
                                                       .functions = isInput ? std::vector<std::string>()
                                                                            : std::vector{change.name}}));
            TRY(listener.onEvent(protocol::StepFinished{.changes = {change}}));
        }
        return Ending();
    }
};

using Toy = WindowTest;

TEST_F(Toy, AnEngineAndItsDialectsFromOutsideGetStepsADiffAndAHistory) {
    registerDialect(std::make_unique<Sketch>("sketch", "Sketch"));
    registerDialect(std::make_unique<Sketch>("score", "Score"));
    registerEngine(std::make_unique<ToyEngine>());
    open(write("twice.ll",
               "define i32 @twice(i32 %x) {\nentry:\n  %double = mul i32 %x, 2\n  ret i32 %double\n}\n"),
         {.engine = "toy"}, "strength");

    ASSERT_EQ(timeline().stepCount(), 4);
    widenForTwoColumns();
    EXPECT_THAT(textOf("Before"), HasSubstr("%double = mul %x, 2\n"));
    EXPECT_THAT(textOf("After"), HasSubstr("%double = mul %x, two\n"));

    clickOn(find<CodeView>("After"), "mul");
    press(Qt::CTRL | Qt::Key_H);
    const auto& history = find<QTreeWidget>("History");
    QStringList passes;
    for (int row = 0; row < history.topLevelItemCount(); ++row)
        passes << history.topLevelItem(row)->text(1);
    EXPECT_THAT(passes, testing::ElementsAre("input", "drop-types", "strength", "annotate"));
}

} // namespace
} // namespace irscope::test

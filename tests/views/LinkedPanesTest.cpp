// The links between the panes.
#include "core/trace/StepNames.h"
#include "tests/views/WindowFixture.h"
#include "views/graph/GraphView.h"

#include <QComboBox>
#include <QHelpEvent>
#include <QLabel>
#include <QTextDocument>
#include <QToolTip>
#include <QTreeWidget>

namespace irscope::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr QLatin1String kOddName("a\"b<i>c");

class LinkedPanes : public WindowTest {
protected:
    void clickNode(const QString& graphName, const QString& title) {
        auto& view = find<GraphView>(graphName);
        const auto& nodes = view.drawing().graph.nodes;
        const auto node = std::ranges::find(nodes, title, &Graph::Node::title);
        ASSERT_NE(node, nodes.end()) << title.toStdString();
        view.fit();
        QTest::mouseClick(view.viewport(), Qt::LeftButton, {},
                          view.mapFromScene(view.drawing().placement.nodes[node->key].center()));
        settle();
    }

    /// The rows that are open, from the top.
    std::string metadataRows() {
        const auto& tree = find<QTreeView>("Metadata");
        QString rows;
        for (QModelIndex row = tree.model()->index(0, 0); row.isValid(); row = tree.indexBelow(row))
            rows += row.data().toString() + " | " + row.siblingAtColumn(1).data().toString() + u'\n';
        return rows.toStdString();
    }

    static std::string linkedLines(const CodeView& editor) {
        std::string lines;
        for (int line = 0; line < editor.lines(); ++line)
            if (editor.hasShade(line, CodeView::Shade::Linked))
                lines.append(editor.lineText(line)).push_back('\n');
        return lines;
    }
};

TEST_F(LinkedPanes, MetadataFollowsTheStepAndFetchesTheTruthByItself) {
    open(example("blur.cl"), {}, "igc-image-func-analysis");
    EXPECT_THAT(metadataRows(), HasSubstr("+ IMAGE_WIDTH of %source"));
    session().selectStep(must(findStep(timeline(), "igc-resource-allocator")));
    settle();
    EXPECT_THAT(metadataRows(), HasSubstr("+ [0] | %source: SRV"));
    EXPECT_THAT(notices(), Not(HasSubstr("stale")));
}

TEST_F(LinkedPanes, AnOpenedTraceIsStaleUntilTheUserAsksForAReplay) {
    open(record(example("histogram.cl")).path(), {}, "igc-resource-allocator");
    EXPECT_THAT(notices(), HasSubstr("!IGCMetadata is stale"));
    clickButton("Replay");
    EXPECT_THAT(notices(), Not(HasSubstr("stale")));
    EXPECT_THAT(metadataRows(), HasSubstr("argAllocMDList"));
}

TEST_F(LinkedPanes, AClickInTheCallGraphSelectsTheFunctionEverywhereByItsOwnName) {
    open(testInput("calls.ll"), {.target = "nvptx", .passes = "", .codegen = false}, "0");
    clickNode("Call graph", kOddName);
    EXPECT_EQ(find<QComboBox>("Function").currentText(), kOddName);
    EXPECT_THAT(textOf("After"), testing::StartsWith(R"(define spir_func void @"a\22b<i>c"())"));
    auto& graph = find<GraphView>("Call graph");
    EXPECT_EQ(graph.selected(), kOddName);
    EXPECT_EQ(graph.litEdges().size(), 4);
    EXPECT_THAT(graph.toSvg().toStdString(), HasSubstr("a&quot;b&lt;i&gt;c"));
    EXPECT_FALSE(QImage::fromData(graph.toPng()).isNull());

    auto& entries = find<QTreeWidget>("Entries");
    QTextDocument tip;
    tip.setHtml(entries.topLevelItem(0)->toolTip(0));
    EXPECT_EQ(tip.toPlainText(), kOddName);
    entries.setCurrentItem(entries.topLevelItem(0)->child(1));
    EXPECT_EQ(graph.litEdges(), (QSet<std::pair<QString, QString>>{{"wide", kOddName}}));
    for (const QLabel* label : window().findChildren<QLabel*>())
        EXPECT_TRUE(!label->text().contains("<i>") || label->textFormat() == Qt::PlainText);
}

TEST_F(LinkedPanes, AClickOnABlockGoesToItsText) {
    open(example("polynomial-amdgpu.ll"));
    choose("Function", "horner");
    toggle("show-cfg");
    clickNode("Control flow", "done");
    const auto& after = find<CodeView>("After");
    EXPECT_THAT(after.lineText(after.caret().line), testing::StartsWith("done:"));
}

TEST_F(LinkedPanes, AnIsaLineLeadsToVisaIrAndSourceAndBack) {
    open(example("blur.cl"), {.debugify = true});
    choose("Kernel", "edges");
    toggle("show-source");
    toggle("assembly/links");
    clickOn(find<CodeView>("Assembly"), "send.smpl");
    EXPECT_THAT(linkedLines(find<CodeView>("vISA")), HasSubstr("sample_l"));
    EXPECT_THAT(linkedLines(find<CodeView>("Final IR")), HasSubstr("GenISA.sampleLptr"));
    EXPECT_THAT(linkedLines(find<CodeView>("Source")), HasSubstr("read_imagef"));

    clickOn(find<CodeView>("Final IR"), "ret void");
    EXPECT_THAT(linkedLines(find<CodeView>("Assembly")), HasSubstr("EOT"));
}

TEST_F(LinkedPanes, ADroppedVariableLeadsToTheDiffAndThatToTheSource) {
    widenForTwoColumns();
    open(testInput("debug_info.ll"), {.passes = "dce", .codegen = false});
    toggle("show-debuginfo");
    auto& losses = find<QTreeWidget>("Dropped debug info");
    ASSERT_EQ(losses.topLevelItemCount(), 2);
    losses.setCurrentItem(losses.topLevelItem(1));
    auto& before = find<CodeView>("Before");
    EXPECT_THAT(before.lineText(before.caret().line), HasSubstr("%unused = fmul"));

    toggle("show-source");
    clickOn(before, "%again = load");
    EXPECT_EQ(linkedLines(find<CodeView>("Other source")), "    *p = twice(value);\n");
}

TEST_F(LinkedPanes, HoveringExplainsAndTheLogHasRemarks) {
    open(example("polynomial-amdgpu.ll"), {.passes = "inline"}, "inline");
    toggle("show-log");
    EXPECT_THAT(textOf("Log"), HasSubstr("'horner' inlined into 'polynomial'"));

    auto& after = find<CodeView>("After");
    clickOn(after, "addrspace(1)");
    const QPoint point =
        static_cast<QWidget&>(after).inputMethodQuery(Qt::ImCursorRectangle).toRect().center();
    QHelpEvent hover(QEvent::ToolTip, point, after.mapToGlobal(point));
    QCoreApplication::sendEvent(after.viewport(), &hover);
    EXPECT_THAT(QToolTip::text().toStdString(), HasSubstr("address space 1: global"));
}

} // namespace
} // namespace irscope::test

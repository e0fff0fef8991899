// The call graph, the CFG and the metadata tree.
#include "tests/views/PanesFixture.h"
#include "views/graph/GraphView.h"

#include <QTreeWidget>

namespace irscope::test {
namespace {

using testing::HasSubstr;

class GraphPanes : public PanesTest {
protected:
    void expectSelectionReadable(const QString& name) {
        const auto& view = find<GraphView>(name);
        const QRectF box = view.drawing().placement.nodes.value(view.selected());
        ASSERT_FALSE(box.isEmpty()) << view.selected().toStdString();
        EXPECT_GE(view.transform().m11(), 0.74);
        EXPECT_TRUE(view.viewport()->rect().contains(view.mapFromScene(box.topLeft()))) << name.toStdString();
    }

    /// The rows that can be seen without scrolling.
    std::string metadataInSight() {
        const auto& tree = find<QTreeView>("Metadata");
        QString rows;
        for (QModelIndex row = tree.indexAt({1, 1});
             row.isValid() && tree.visualRect(row).bottom() <= tree.viewport()->height();
             row = tree.indexBelow(row))
            rows += row.data().toString() + " | " + row.siblingAtColumn(1).data().toString() + u'\n';
        return rows.toStdString();
    }
};

TEST_F(GraphPanes, TheCallGraphFoldsTwinsAndListsCallersAsATree) {
    open(example("histogram.cl"), {.target = "amdgpu"}, "link-libclc");
    session().selectFunction("__clang_ocl_kern_imp_histogram");
    settle();
    const auto& view = find<GraphView>("Call graph");
    EXPECT_EQ(view.selected(), "histogram");
    EXPECT_THAT(view.caption().toStdString(), HasSubstr("folded"));
    expectSelectionReadable("Call graph");

    open(example("blur.cl"), {}, "1");
    session().selectFunction("pixel");
    settle();
    expectSelectionReadable("Call graph");
    const QTreeWidgetItem& root = *find<QTreeWidget>("Entries").topLevelItem(0);
    EXPECT_EQ(root.text(0), "pixel");
    ASSERT_EQ(root.childCount(), 2);
    EXPECT_EQ(root.child(1)->text(0), "← edges");
    EXPECT_EQ(root.child(1)->text(1), "entry by spir_kernel");
}

TEST_F(GraphPanes, ALargeFunctionOpensAtTheBlockThatChanged) {
    std::string ir = "define void @f(ptr %p, i1 %c) {\n  br label %b0\n";
    for (int block = 0; block < 50; ++block)
        ir += QString("b%1:\n  store volatile i32 %1, ptr %p\n%3  br i1 %c, label %b%2, label %b%1\n")
                  .arg(block)
                  .arg(block + 1)
                  .arg(block == 40 ? "  %dead = xor i1 %c, true\n" : "")
                  .toStdString();
    open(write("a.ll", ir + "b50:\n  ret void\n}\n"), {.passes = "dce", .codegen = false}, "dce");
    toggle("show-cfg");
    const auto& view = find<GraphView>("Control flow");
    EXPECT_EQ(view.drawing().graph.nodes.at(view.drawing().graph.indexOf(view.selected())).title, "b40");
    expectSelectionReadable("Control flow");
}

TEST_F(GraphPanes, TheMetadataOpensAtItsChangeOrSaysThatThereIsNone) {
    open(example("blur.cl"), {}, "igc-image-func-analysis");
    EXPECT_THAT(metadataInSight(), HasSubstr("+ IMAGE_WIDTH of %source"));
    session().selectStep(stepOf(session().trace().value(), "igc-callgraphscc-analysis"));
    settle();
    EXPECT_THAT(metadataInSight(), testing::ContainsRegex("↕ .*moved from place"));
    session().selectStep(stepOf(session().trace().value(), "igc-gep-lowering"));
    settle();
    EXPECT_THAT(notices(), HasSubstr("This step changed no metadata"));
}

} // namespace
} // namespace irscope::test

// What users bring, in the window.
#include "tests/views/WindowFixture.h"

#include <QClipboard>
#include <QDropEvent>
#include <QGuiApplication>
#include <QListWidget>
#include <QMimeData>
#include <QToolButton>

namespace irscope::test {
namespace {

using testing::HasSubstr;

using Import = WindowTest;

TEST_F(Import, PastedTextOpensWithANoteOnWhatWasStripped) {
    QGuiApplication::clipboard()->setText("```llvm\n" + toQString(readFile(example("stencil-nvptx.ll"))) +
                                          "```\n");
    press(Qt::CTRL | Qt::SHIFT | Qt::Key_V);
    EXPECT_THAT(notices(), HasSubstr("Markdown fence"));
    EXPECT_THAT(textOf("Assembly"), HasSubstr("ld.global"));
}

TEST_F(Import, ATritonKernelLeadsToItsPythonAndHasItsOwnAssemblyBeside) {
    const QString cache = unpack(testInput("left/triton-cache.tar.xz"), "cache");
    shell("cp cache/triton/mm.py cache/triton/matmul");
    open(cache, {.program = "matmul"}, "ttgir");
    widenForTwoColumns();
    Q_EMIT session().paneRequested("source");
    settle();
    clickOn(find<CodeView>("After"), "warp_group_dot");
    EXPECT_THAT(textOf("Other source"), HasSubstr("tl.dot(left"));

    find<QToolButton>("Self-check").click();
    settle();
    EXPECT_THAT(textOf("Original") + textOf("Recorded"), HasSubstr("mad.wide.s32"));
}

TEST_F(Import, ALoneListingOpensInTheAssemblyPane) {
    open(unpack(testInput("left/triton-cache.tar.xz"), "cache") + "/triton/add-hip/add.amdgcn");
    EXPECT_THAT(textOf("Assembly"), HasSubstr("global_load_dword"));
}

TEST_F(Import, ADroppedFolderAsksForItsProgramAndRunsLive) {
    for (const char* name : {"blur.cl", "histogram.cl"})
        shell("mkdir -p dumps; IGC_ShaderDumpEnable=1 IGC_DumpToCustomDir=\"$PWD/dumps\" ocloc compile "
              "-device dg2 -file '" +
              example(name) + "'");
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(path("dumps"))});
    QDragEnterEvent enter({}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent drop({}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QCoreApplication::sendEvent(&window(), &enter);
    QCoreApplication::sendEvent(&window(), &drop);
    settle();

    auto& programs = find<QListWidget>("Programs");
    programs.setCurrentItem(programs.findItems("edges", Qt::MatchContains).at(0));
    clickButton("Open");
    EXPECT_EQ(session().trace().value().job().plan.engine, "dumps");
    clickOn(find<CodeView>("Assembly"), "send.smpl");
    EXPECT_THAT(textOf("Final IR"), HasSubstr("GenISA.sampleLptr"));

    press(Qt::Key_F5);
    EXPECT_EQ(session().trace().value().job().plan.engine, "igc");
    EXPECT_GT(timeline().stepCount(), 200);
}

} // namespace
} // namespace irscope::test

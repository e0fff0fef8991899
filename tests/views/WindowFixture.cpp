#include "tests/views/WindowFixture.h"

#include "views/session/Notice.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QCheckBox>
#include <QComboBox>
#include <QDockWidget>
#include <QPushButton>
#include <QSettings>
#include <QTimer>
#include <QTreeView>

namespace irscope::test {

void WindowTest::SetUp() {
    REQUIRE_ENGINES(kIntel, 16, 22);
    QSettings().clear();
    window_ = std::make_unique<MainWindow>();
    window_->setWindowState(Qt::WindowNoState); // the screen of a test is small
    window_->resize(1440, 900);
    window_->show();
    ASSERT_TRUE(QTest::qWaitForWindowActive(window_.get()));
    for (const QTreeView* tree : window_->findChildren<QTreeView*>())
        if (!tree->inherits("QTreeWidget")) // its model is not ours
            new QAbstractItemModelTester(tree->model(), QAbstractItemModelTester::FailureReportingMode::Fatal,
                                         window_.get());
}

void WindowTest::TearDown() {
    window_.reset();
    LatestJob::waitForAll();
    EXPECT_THAT(childrenOf(QCoreApplication::applicationPid()), testing::IsEmpty());
}

void WindowTest::settle() {
    // One result leads to the next request by way of the event loop, so it has to stay quiet for a few turns.
    int quietTurns = 0;
    ASSERT_TRUE(QTest::qWaitFor(
        [&] { return (quietTurns = LatestJob::anyPending() ? 0 : quietTurns + 1) > 4; }, 120'000));
}

void WindowTest::open(const QString& file, const JobOptions& options, const QString& step) {
    window_->open(file, options, step);
    settle();
}

void WindowTest::widenForTwoColumns() {
    window_->resize(3600, 900);
    settle();
}

void WindowTest::press(QKeyCombination keys) {
    QTest::keyClick(window_->windowHandle(), keys.key(), keys.keyboardModifiers());
    settle();
}

void WindowTest::type(const QString& text) {
    QTest::keyClicks(window_->focusWidget(), text);
    settle();
}

void WindowTest::toggle(const QString& actionName) {
    auto* action = window_->findChild<QAction*>(actionName);
    ASSERT_NE(action, nullptr) << actionName.toStdString();
    action->trigger();
    settle();
}

void WindowTest::clickButton(const QString& text) {
    for (QPushButton* button : window_->findChildren<QPushButton*>()) {
        if (button->text() == text && !button->visibleRegion().isEmpty()) {
            QTest::mouseClick(button, Qt::LeftButton);
            settle();
            return;
        }
    }
    FAIL() << "no button says " << text.toStdString();
}

void WindowTest::choose(const QString& comboName, const QString& item) {
    auto& combo = find<QComboBox>(comboName);
    const int index = combo.findText(item);
    ASSERT_GE(index, 0) << item.toStdString();
    combo.setCurrentIndex(index);
    Q_EMIT combo.activated(index);
    settle();
}

int WindowTest::clickOn(CodeView& editor, std::string_view text, Qt::KeyboardModifiers modifiers) {
    const std::size_t found = editor.content().find(text);
    if (found == std::string_view::npos)
        throw std::runtime_error("the editor does not show " + std::string(text));
    const auto position = static_cast<long>(found + (text.front() > 0 ? 1 : 0));
    const auto line = static_cast<int>(editor.SendScintilla(CodeView::SCI_LINEFROMPOSITION, position));
    editor.SendScintilla(CodeView::SCI_SCROLLRANGE, position, position);
    const QPoint point(
        static_cast<int>(editor.SendScintilla(CodeView::SCI_POINTXFROMPOSITION, 0UL, position)) + 1,
        static_cast<int>(editor.SendScintilla(CodeView::SCI_POINTYFROMPOSITION, 0UL, position)) + 3);
    editor.setFocus();
    QTest::mouseClick(editor.viewport(), Qt::LeftButton, modifiers, point);
    settle();
    return line;
}

QString WindowTest::answering(QMessageBox::StandardButton answer, const std::function<void()>& action,
                              bool forGood) {
    QString question;
    QTimer user;
    QObject::connect(&user, &QTimer::timeout, [&] {
        if (auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget())) {
            question = box->text();
            if (forGood)
                box->checkBox()->setChecked(true);
            box->button(answer)->click();
        }
    });
    user.start(5);
    action();
    return question;
}

QStringList WindowTest::panesInSight(const QWidget& window) {
    QStringList names;
    for (const QDockWidget* dock : window.findChildren<QDockWidget*>())
        if (dock->isVisible() && window.rect().intersects({dock->mapTo(&window, QPoint()), dock->size()}))
            names << dock->objectName();
    return names;
}

QStringList WindowTest::panesAfterRestart() {
    MainWindow again;
    again.show();
    again.open(example("polynomial-amdgpu.ll"));
    settle();
    return panesInSight(again);
}

QString WindowTest::templatedKernels() {
    const Finished clang =
        execute("clang++-22", {"-x", "hip", "-nogpuinc", "-nogpulib", "--offload-arch=gfx90a", "-O3",
                               "--cuda-device-only", "-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes",
                               testInput("templated_rows.hip"), "-o", "rows.ll"});
    EXPECT_EQ(clang.status, 0) << clang.err;
    return path("rows.ll");
}

std::string WindowTest::notices() {
    QStringList texts;
    for (const Notice* notice : window_->findChildren<Notice*>())
        if (!notice->visibleRegion().isEmpty())
            texts << notice->text();
    return texts.join(u'\n').toStdString();
}

} // namespace irscope::test

// Drives the real main window, by keys and clicks, and reads what its widgets show.
#pragma once

#include "tests/support/Fixtures.h"
#include "views/text/CodeView.h"
#include "views/window/MainWindow.h"

#include <QAbstractItemModelTester>
#include <QMessageBox>
#include <QTest>

class QComboBox;

namespace irscope::test {

class WindowTest : public WithFiles {
protected:
    void SetUp() override;
    void TearDown() override;

    MainWindow& window() { return *window_; }
    Session& session() { return window_->session(); }
    const Timeline& timeline() { return session().trace().value().timeline(); }

    /// Waits until no work is left.
    static void settle();

    void open(const QString& file, const JobOptions& options = {}, const QString& step = {});
    /// The diff then has a column for each side, in which no line of a test wraps.
    void widenForTwoColumns();
    void press(QKeyCombination keys);
    void type(const QString& text);
    void toggle(const QString& actionName);
    void clickButton(const QString& text);
    void choose(const QString& comboName, const QString& item);

    /// Clicks on the first place where the editor has `text`, and returns its line.
    static int clickOn(CodeView& editor, std::string_view text, Qt::KeyboardModifiers modifiers = {});

    /// By its accessible name.
    template <typename Widget>
    Widget& find(const QString& name) {
        for (Widget* widget : window_->findChildren<Widget*>())
            if (widget->accessibleName() == name)
                return *widget;
        throw std::runtime_error("no widget is called " + name.toStdString());
    }

    std::string textOf(const QString& editorName) {
        return std::string(find<CodeView>(editorName).content());
    }

    /// Answers any question that `action` asks, and returns its text. `forGood` ticks the box in it.
    static QString answering(QMessageBox::StandardButton answer, const std::function<void()>& action,
                             bool forGood = false);

    /// The ids of the docks that can be seen.
    static QStringList panesInSight(const QWidget& window);

    /// The same for a window that starts with the settings as they are, and opens an example of IR.
    static QStringList panesAfterRestart();

    /// Has clang turn our HIP source into IR for an AMD GPU, and returns that file.
    QString templatedKernels();

    /// The texts of all notices that are shown.
    std::string notices();

private:
    std::unique_ptr<MainWindow> window_;
};

} // namespace irscope::test

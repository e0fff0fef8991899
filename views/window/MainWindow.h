// The window: menus and tool bars around the welcome page, a problem with the input, or the panes.
#pragma once

#include "views/session/Session.h"

#include <QMainWindow>

class QStackedWidget;

class QMimeData;

namespace irscope {

class JobBar;
class ProblemPage;
class RunTabs;
class WelcomePage;
class Workspace;

class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    MainWindow();
    ~MainWindow() override;

    void open(const QString& path, const JobOptions& options = {}, const QString& step = {});
    /// The next command that a database has runs without a question.
    void trustNextCommand() { trustsNextCommand_ = true; }
    Session& session() { return *session_; }

    /// Closing the window does this too.
    void saveSettings();

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void addFileMenu(QAction* open);
    void addMenus(QAction* open, const QList<QAction*>& stepCommands);

    void followSession();
    void showPage(QWidget* page);
    void openData(const QMimeData* data);
    void openCommand(const QString& text, const QString& folder);
    void openFound(const Opening& opening, const QString& step);
    void browse();
    /// May ask the user about text that is not saved.
    bool mayDiscard();

    Session* session_;
    QStackedWidget* pages_;
    WelcomePage* welcome_;
    ProblemPage* problem_;
    Workspace* workspace_;
    RunTabs* tabs_;
    JobBar* jobBar_ = nullptr;
    bool trustsNextCommand_ = false;
};

} // namespace irscope

#include "views/window/MainWindow.h"

#include "core/input/Examples.h"
#include "views/start/ProblemPage.h"
#include "views/start/WelcomePage.h"
#include "views/theme/Theme.h"
#include "views/window/JobBar.h"
#include "views/window/StatusBar.h"
#include "views/window/StepBar.h"
#include "views/window/Workspace.h"

#include <QDropEvent>
#include <QFileDialog>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QStackedWidget>

namespace irscope {
namespace {

constexpr const char* kGeometryKey = "window/geometry";
constexpr const char* kDarkKey = "window/dark";
constexpr QSize kFirstSize(1440, 900);
constexpr int kTitleBarHeight = 40;

QString droppedFile(const QMimeData& data) {
    return data.hasUrls() ? data.urls().front().toLocalFile() : QString();
}

QString asMenuText(QString text) {
    return text.replace(u'&', "&&");
}

} // namespace

MainWindow::MainWindow()
    : session_(new Session(this)), pages_(new QStackedWidget), welcome_(new WelcomePage),
      problem_(new ProblemPage), workspace_(new Workspace(*session_)) {
    theme::apply(QSettings().value(kDarkKey, theme::isDark()).toBool());
    setWindowTitle("irscope");
    setWindowIcon(theme::icon("irscope", &theme::Colors::accent));
    setAcceptDrops(true);
    setContextMenuPolicy(Qt::NoContextMenu);
    for (QWidget* page : std::initializer_list<QWidget*>{welcome_, problem_, workspace_})
        pages_->addWidget(page);
    setCentralWidget(pages_);
    setStatusBar(new StatusBar(*session_));

    auto* open = new QAction(theme::icon("open"), tr("&Open…"), this);
    open->setShortcut(QKeySequence::Open);
    connect(open, &QAction::triggered, this, &MainWindow::browse);
    jobBar_ = new JobBar(*session_, open);
    auto* stepBar = new StepBar(*session_);
    for (QToolBar* bar : std::initializer_list<QToolBar*>{jobBar_, stepBar}) {
        bar->setMovable(false);
        bar->setIconSize({16, 16});
        addToolBar(bar);
    }
    jobBar_->addSeparator();
    addMenus(open, stepBar->commands());
    followSession();

    if (!restoreGeometry(QSettings().value(kGeometryKey).toByteArray())) {
        const QSize room = screen()->availableSize();
        resize(kFirstSize.boundedTo(room));
        if (room.height() < kFirstSize.height() + kTitleBarHeight)
            setWindowState(Qt::WindowMaximized);
    }
    showPage(welcome_);
}

/// The widgets refer to the session, which as the first child would otherwise go first.
MainWindow::~MainWindow() {
    qDeleteAll(findChildren<QToolBar*>(Qt::FindDirectChildrenOnly));
    delete statusBar();
    delete pages_;
}

void MainWindow::addMenus(QAction* open, const QList<QAction*>& stepCommands) {
    QMenu* file = menuBar()->addMenu(tr("&File"));
    file->addAction(open);
    QMenu* recent = file->addMenu(tr("Open &Recent"));
    connect(file, &QMenu::aboutToShow, this, [this, recent] {
        recent->clear();
        for (const QString& path : recentFiles())
            recent->addAction(asMenuText(path), this, [this, path] { this->open(path); });
        recent->setEnabled(!recent->isEmpty());
    });
    QMenu* examples = file->addMenu(tr("Open &Example"));
    for (const Example& example : bundledExamples())
        examples->addAction(asMenuText(QFileInfo(example.path).fileName()), this,
                            [this, example] { this->open(example.path); });
    QAction* saveTrace = file->addAction(tr("&Save Trace…"), QKeySequence::Save, this, &MainWindow::save);
    saveTrace->setEnabled(false);
    connect(session_, &Session::traceChanged, saveTrace, [saveTrace] { saveTrace->setEnabled(true); });
    file->addSeparator();
    file->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &MainWindow::close);

    menuBar()->addMenu(tr("&Job"))->addActions(jobBar_->commands());
    QMenu* go = menuBar()->addMenu(tr("&Go"));
    go->addActions(stepCommands);
    go->addSeparator();
    go->addAction(tr("F&ind…"), QKeySequence::Find, workspace_, &Workspace::startFind);
    addViewMenu();
    menuBar()->addMenu(tr("&Help"))->addAction(tr("&About irscope"), this, [this] {
        QMessageBox::about(this, tr("About irscope"),
                           tr("irscope %1\n\nA debugger for GPU compiler pipelines.\nFree software under the "
                              "GNU General Public License, version 3.")
                               .arg(IRSCOPE_VERSION));
    });
}

void MainWindow::addViewMenu() {
    QMenu* view = menuBar()->addMenu(tr("&View"));
    view->addActions(workspace_->paneActions());
    view->addSeparator();
    view->addAction(tr("&Reset Layout"), workspace_, &Workspace::resetLayout);
    QAction* dark = view->addAction(tr("&Dark Theme"));
    dark->setObjectName("dark");
    dark->setCheckable(true);
    dark->setChecked(theme::isDark());
    connect(dark, &QAction::toggled, this, [](bool checked) {
        QSettings().setValue(kDarkKey, checked);
        theme::apply(checked);
    });
}

void MainWindow::followSession() {
    connect(welcome_, &WelcomePage::fileChosen, this, [this](const QString& path) { open(path); });
    connect(welcome_, &WelcomePage::browseRequested, this, &MainWindow::browse);
    connect(problem_, &ProblemPage::retryRequested, jobBar_, &JobBar::run);
    connect(problem_, &ProblemPage::dismissed, this, [this] {
        session_->forgetFailedInput();
        if (session_->trace())
            jobBar_->setOptions(session_->trace()->job().givenOptions());
        showPage(session_->trace() ? static_cast<QWidget*>(workspace_) : welcome_);
    });

    connect(session_, &Session::runReplaced, this, [this] {
        if (session_->trace())
            setWindowTitle(session_->trace()->job().input.fileName() + " – irscope");
        showPage(workspace_);
    });
    connect(session_, &Session::openingFailed, this, [this](const Error& error) {
        problem_->setProblem(error, session_->canRerun());
        showPage(problem_);
    });
    connect(session_, &Session::saved, this, [this](const QString& path) {
        addRecentFile(path);
        statusBar()->showMessage(tr("Saved %1").arg(path), 5000);
    });
    connect(session_, &Session::savingFailed, this, [this](const Error& error) {
        QMessageBox message(QMessageBox::Warning, tr("Save Trace"), toSentences(error), QMessageBox::Ok,
                            this);
        message.setTextFormat(Qt::PlainText);
        message.exec();
    });
}

void MainWindow::showPage(QWidget* page) {
    if (pages_->currentWidget() == page && page != welcome_)
        return;
    pages_->setCurrentWidget(page);
    page->setFocus();
}

void MainWindow::open(const QString& path, const JobOptions& options, const QString& step) {
    if (!workspace_->mayDiscard())
        return;
    jobBar_->setOptions(options);
    addRecentFile(path);
    session_->open(path, options, step);
}

void MainWindow::browse() {
    const QString path = QFileDialog::getOpenFileName(
        this, tr("Open"), QFileInfo(recentFiles().value(0)).path(),
        tr("Programs and traces (*.ll *.bc *.spv *.spvasm *.cl *.irscope);;All files (*)"));
    if (!path.isEmpty())
        open(path);
}

void MainWindow::save() {
    if (!session_->trace())
        return;
    const QString name = QFileInfo(session_->trace()->job().input.path).completeBaseName() + ".irscope";
    const QString path = QFileDialog::getSaveFileName(this, tr("Save Trace"), name, tr("Traces (*.irscope)"));
    if (!path.isEmpty())
        session_->save(path);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (!workspace_->mayDiscard()) {
        event->ignore();
        return;
    }
    QSettings().setValue(kGeometryKey, saveGeometry());
    workspace_->saveLayout();
    QMainWindow::closeEvent(event);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!droppedFile(*event->mimeData()).isEmpty())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    open(droppedFile(*event->mimeData()));
}

} // namespace irscope

#include "views/window/MainWindow.h"

#include "core/job/Examples.h"
#include "core/runs/Labels.h"
#include "views/start/CommandDialog.h"
#include "views/start/ProblemPage.h"
#include "views/start/RecentFiles.h"
#include "views/start/WelcomePage.h"
#include "views/text/PlainMessageBox.h"
#include "views/theme/Theme.h"
#include "views/window/Commands.h"
#include "views/window/EnginesDialog.h"
#include "views/window/FrameGate.h"
#include "views/window/HelpMenu.h"
#include "views/window/JobBar.h"
#include "views/window/Palette.h"
#include "views/window/RunTabs.h"
#include "views/window/StatusBar.h"
#include "views/window/StepBar.h"
#include "views/window/ViewMenu.h"
#include "views/window/Workspace.h"

#include <QClipboard>
#include <QDropEvent>
#include <QFileDialog>
#include <QGuiApplication>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QStackedWidget>
#include <QVBoxLayout>

namespace irscope {
namespace {

constexpr const char* kGeometryKey = "window/geometry";

constexpr QSize kFirstSize(1440, 900);
constexpr int kTitleBarHeight = 40;

QStringList droppedFiles(const QMimeData& data) {
    QStringList paths;
    for (const QUrl& url : data.urls())
        if (url.isLocalFile())
            paths << url.toLocalFile();
    return paths;
}

} // namespace

MainWindow::MainWindow()
    : session_(new Session(this)), pages_(new QStackedWidget), welcome_(new WelcomePage),
      problem_(new ProblemPage), workspace_(new Workspace(*session_)), tabs_(new RunTabs(*session_)) {
    restoreAppearance();
    setWindowTitle("irscope");
    setWindowIcon(theme::icon("irscope", &theme::Colors::accent));
    setAcceptDrops(true);
    setContextMenuPolicy(Qt::NoContextMenu);
    for (QWidget* page : std::initializer_list<QWidget*>{welcome_, problem_, workspace_})
        pages_->addWidget(page);
    setCentralWidget(new QWidget);
    auto* column = new QVBoxLayout(centralWidget());
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(tabs_);
    column->addWidget(pages_, 1);
    setStatusBar(new StatusBar(*session_, workspace_->drawerActions()));

    auto* open = new QAction(theme::icon("open"), tr("&Open…"), this);
    open->setObjectName("open");
    open->setShortcut(QKeySequence::Open);
    open->setToolTip(tr("Open a program, a test, a log or a trace (Ctrl+O)"));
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
    for (const char* name : {"continue-back", "continue"})
        stepBar->insertAction(stepBar->findChild<QAction*>("pin"), findChild<QAction*>(name));
    stepBar->addSeparator();
    stepBar->addAction(findChild<QAction*>("validate"));
    auto* exportAction = findChild<QAction*>("export");
    exportAction->setIconText(tr("Export…"));
    stepBar->addAction(exportAction);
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
    qDeleteAll(findChildren<QDialog*>(Qt::FindDirectChildrenOnly));
    qDeleteAll(findChildren<QToolBar*>(Qt::FindDirectChildrenOnly));
    delete statusBar();
    delete centralWidget();
}

void MainWindow::addFileMenu(QAction* open) {
    QMenu* file = menuBar()->addMenu(tr("&File"));
    file->addAction(open);
    QAction* command = file->addAction(tr("Open a Build Co&mmand…"), Qt::CTRL | Qt::Key_R, this, [this] {
        if (const std::optional<TypedCommand> typed = askForCommand(this))
            openCommand(typed->text, typed->folder);
    });
    command->setObjectName("open-command");
    QAction* folder =
        file->addAction(tr("Open &Folder of Dumps…"), Qt::CTRL | Qt::SHIFT | Qt::Key_O, this, [this] {
            if (const QString path = QFileDialog::getExistingDirectory(this, tr("Open Dumps"));
                !path.isEmpty())
                this->open(path);
        });
    folder->setObjectName("open-folder");
    file->addAction(tr("Open from Clip&board"), Qt::CTRL | Qt::SHIFT | Qt::Key_V, this,
                    [this] { openData(QGuiApplication::clipboard()->mimeData()); });
    QMenu* recent = file->addMenu(tr("Open &Recent"));
    connect(file, &QMenu::aboutToShow, this, [this, recent] {
        recent->clear();
        for (const QString& path : recentFiles())
            recent->addAction(theme::plainCaption(path), this, [this, path] { this->open(path); });
        recent->setEnabled(!recent->isEmpty());
    });
    QMenu* examples = file->addMenu(tr("Open &Example"));
    for (const Example& example : bundledExamples())
        examples->addAction(theme::plainCaption(QFileInfo(example.path).fileName()), this,
                            [this, example] { this->open(example.path); });
    QAction* saveTrace = file->addAction(tr("&Save Trace…"), QKeySequence::Save, tabs_, &RunTabs::save);
    saveTrace->setEnabled(false);
    connect(session_, &Session::traceChanged, saveTrace,
            [this, saveTrace] { saveTrace->setEnabled(session_->trace().has_value()); });
    file->addAction(tr("&Close Run"), Qt::CTRL | Qt::Key_W, this, [this] {
        if (mayDiscard())
            tabs_->closeRun(session_->currentRun());
    });
    file->addSeparator();
    file->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &MainWindow::close);
}

void MainWindow::addMenus(QAction* open, const QList<QAction*>& stepCommands) {
    const auto addPanes = [this](QMenu& menu, std::initializer_list<QString> ids) {
        for (const QString& id : ids)
            menu.addAction(workspace_->findChild<QAction*>("show-" + id));
    };
    addFileMenu(open);

    QMenu* job = menuBar()->addMenu(tr("&Compile"));
    job->addActions(jobBar_->commands());
    job->addAction(tr("Add Your Own Compi&ler…"), this,
                   [this] {
                       auto* dialog = new EnginesDialog(this);
                       connect(dialog, &QDialog::finished, jobBar_, &JobBar::listTargets);
                       dialog->show();
                   })
        ->setObjectName("add-engine");
    job->addSeparator();
    addWhatIfCommands(*job, this, *session_);

    QMenu* go = menuBar()->addMenu(tr("&Go"));
    go->addActions(stepCommands);
    go->addSeparator();
    addRetracingCommands(*go, *session_);
    go->addSeparator();
    go->addAction(tr("F&ind…"), QKeySequence::Find, workspace_, &Workspace::startFind);
    go->addAction(tr("C&ommand Palette…"), this, [this] {
          (new Palette(this, *menuBar(), *session_))->show();
      })->setShortcuts({Qt::CTRL | Qt::Key_P, Qt::CTRL | Qt::SHIFT | Qt::Key_P});

    QMenu* performance = menuBar()->addMenu(tr("&Performance"));
    addPanes(*performance, {"kernels", "registers", "divergence", "remarks", "assembly"});
    performance->addSeparator();
    addComparingCommand(*performance, this, *session_);

    QMenu* correctness = menuBar()->addMenu(tr("C&orrectness"));
    addReproductionCommands(*correctness, this, *session_);
    correctness->addSeparator();
    addPanes(*correctness, {"validation", "checks", "log", "debuginfo"});

    QMenu* debug = menuBar()->addMenu(tr("&Debug"));
    addDebuggerCommands(*debug, this, *session_);
    debug->addSeparator();
    addPanes(*debug, {"history", "marks", "profile"});

    fillViewMenu(*menuBar()->addMenu(tr("&View")), *workspace_);
    fillHelpMenu(*menuBar()->addMenu(tr("&Help")), this);
}

void MainWindow::followSession() {
    connect(session_, &Session::selectionChanged, new FrameGate(this), &FrameGate::close);
    connect(welcome_, &WelcomePage::fileChosen, this, [this](const QString& path) { open(path); });
    connect(welcome_, &WelcomePage::exampleChosen, this, [this](const Question& question) {
        open(question.examplePath());
        leadToAnswer(question, *session_, *this);
    });
    connect(welcome_, &WelcomePage::actionRequested, this,
            [this](const QString& action) { findChild<QAction*>(action)->trigger(); });
    connect(problem_, &ProblemPage::retryRequested, jobBar_, &JobBar::run);
    connect(problem_, &ProblemPage::programChosen, jobBar_, &JobBar::runProgram);
    connect(problem_, &ProblemPage::dismissed, this, [this] {
        session_->forgetFailedInput();
        if (session_->trace())
            jobBar_->setOptions(session_->trace()->job().givenOptions());
        showPage(session_->trace() ? static_cast<QWidget*>(workspace_) : welcome_);
    });

    connect(session_, &Session::runReplaced, this, [this] {
        const std::optional<Trace>& trace = session_->trace();
        setWindowTitle(trace ? inputNameOf(trace->job()) + " – irscope" : "irscope");
        showPage(trace ? static_cast<QWidget*>(workspace_) : welcome_);
    });
    connect(session_, &Session::openingFailed, this, [this](const Error& error) {
        problem_->setProblem(error, session_->canRerun(), session_->inputPath());
        showPage(problem_);
    });
    connect(session_, &Session::openingFound, this, &MainWindow::openFound);
    connect(session_, &Session::saved, this, [this](const QString& path) {
        addRecentFile(path);
        statusBar()->showMessage(tr("Saved %1").arg(path), 5000);
    });
    connect(session_, &Session::announced, this,
            [this](const QString& news) { statusBar()->showMessage(news, 6000); });
    connect(session_, &Session::savingFailed, this, [this](const Error& error) {
        PlainMessageBox(QMessageBox::Warning, tr("Save Trace"), toSentences(error), QMessageBox::Ok, this)
            .exec();
    });
}

void MainWindow::showPage(QWidget* page) {
    if (pages_->currentWidget() == page && page != welcome_)
        return;
    pages_->setCurrentWidget(page);
    page->setFocus();
}

void MainWindow::open(const QString& path, const JobOptions& options, const QString& step) {
    if (!mayDiscard())
        return;
    jobBar_->setOptions(options);
    if (path != "-" && !path.isEmpty())
        addRecentFile(path);
    session_->open(path, options, step);
}

void MainWindow::openCommand(const QString& text, const QString& folder) {
    const Result<CompileCommand> command = CompileCommand::parse(text, folder);
    if (command && !command->words.empty()) {
        open({}, {.command = command->words, .commandFolder = command->directory});
    } else if (!command) {
        problem_->setProblem(command.error(), /*canRetry=*/false);
        showPage(problem_);
    }
}

void MainWindow::openFound(const Opening& opening, const QString& step) {
    JobOptions options = opening.options;
    if (!opening.database.isEmpty() && !std::exchange(trustsNextCommand_, false)) {
        const CommandAnswer answer = askAboutCommand(this, opening.describeCommand());
        if (answer == CommandAnswer::Cancel)
            return;
        if (answer == CommandAnswer::UseDefaults)
            options.command.clear();
    }
    open(opening.path, options, step);
}

/// A file, the path of one, a build command, or a program.
void MainWindow::openData(const QMimeData* data) {
    if (data == nullptr)
        return;
    const QString text = data->text();
    if (const QStringList paths = droppedFiles(*data); !paths.isEmpty())
        open(paths.front(), {.otherStages = paths.mid(1)});
    else if (!text.contains(u'\n') && QFileInfo::exists(text))
        open(text);
    else if (looksLikeCommand(text))
        openCommand(text, QDir::currentPath());
    else if (mayDiscard())
        session_->open([text] { return recognizeInput("clipboard", text.toStdString()); }, {});
}

bool MainWindow::mayDiscard() {
    return workspace_->mayDiscard() && problem_->mayDiscard();
}

void MainWindow::browse() {
    const QStringList paths = QFileDialog::getOpenFileNames(
        this, tr("Open"), QFileInfo(recentFiles().value(0)).path(),
        tr("All files (*);;Programs and traces (*.ll *.bc *.mir *.spv *.spvasm "
           "*.cl *.hip *.cu *.comp *.vert *.frag *.glsl *.hlsl *.mlir compile_commands.json *.irscope)"));
    if (!paths.isEmpty())
        open(paths.front(), {.otherStages = paths.mid(1)});
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->setAccepted(mayDiscard() && tabs_->mayClose());
    if (event->isAccepted())
        saveSettings();
}

void MainWindow::saveSettings() {
    if (!isVisible())
        return;
    QSettings().setValue(kGeometryKey, saveGeometry());
    workspace_->saveLayout();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!droppedFiles(*event->mimeData()).isEmpty() || event->mimeData()->hasText())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    openData(event->mimeData());
}

} // namespace irscope

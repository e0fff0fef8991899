#include "views/start/WelcomePage.h"

#include "core/job/Examples.h"
#include "views/start/RecentFiles.h"
#include "views/theme/Theme.h"

#include <QFileInfo>
#include <QGridLayout>
#include <QHeaderView>
#include <QLabel>
#include <QPushButton>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace irscope {
namespace {

constexpr int kPathRole = Qt::UserRole;

QTreeWidgetItem* addHeading(QTreeWidget* tree, const QString& text) {
    auto* heading = new QTreeWidgetItem(tree, {text});
    QFont font = tree->font();
    font.setBold(true);
    heading->setFont(0, font);
    heading->setFlags(Qt::ItemIsEnabled);
    heading->setExpanded(true);
    heading->setSizeHint(0, {0, tree->fontMetrics().height() * 2});
    return heading;
}

void addFile(QTreeWidgetItem* heading, const QString& path, const QString& description) {
    auto* item = new QTreeWidgetItem(heading, {QFileInfo(path).fileName(), description});
    item->setData(0, kPathRole, path);
    item->setIcon(0, theme::icon("file", &theme::Colors::accent));
    item->setSizeHint(0, {0, heading->treeWidget()->fontMetrics().height() * 7 / 4});
}

} // namespace

WelcomePage::WelcomePage() : files_(new QTreeWidget) {
    auto* title = new QLabel("irscope");
    QFont large = font();
    large.setPointSizeF(large.pointSizeF() * 2.4);
    title->setFont(large);
    auto* hint =
        new QLabel(tr("Step through a GPU compilation, pass by pass. Open or drop HIP, CUDA, OpenCL C, "
                      "LLVM IR, SPIR-V, a shader, a compile_commands.json, a test, a log or a saved "
                      "trace. F1 opens a tour."));
    hint->setWordWrap(true);

    auto* content = new QWidget;
    content->setMaximumSize(fontMetrics().averageCharWidth() * 140, fontMetrics().height() * 52);
    auto* column = new QVBoxLayout(content);
    column->setSpacing(12);
    column->addWidget(title);
    column->addWidget(hint);
    column->addLayout(listQuestions());
    column->addWidget(files_, 1);
    (new QHBoxLayout(this))->addWidget(content);
    setUpFiles();
}

QLayout* WelcomePage::listQuestions() {
    auto* grid = new QGridLayout;
    grid->setColumnStretch(0, 1);
    grid->setVerticalSpacing(8);
    for (int row = 0; const Question& question : questions()) {
        auto* label = new QLabel("<b>" + question.text + "</b><br>" + question.answer);
        auto* example = new QPushButton(theme::icon("run", &theme::Colors::added), tr("Example"), this);
        auto* own = new QPushButton(theme::icon("open"), question.ownInput, this);
        example->setAccessibleName(tr("Example: %1").arg(question.text));
        connect(example, &QPushButton::clicked, this, [this, &question] { Q_EMIT exampleChosen(question); });
        connect(own, &QPushButton::clicked, this,
                [this, &question] { Q_EMIT actionRequested(question.openingAction); });
        grid->addWidget(label, row, 0);
        for (int column = 1; QPushButton* button : {example, own}) {
            button->setAutoDefault(true); // so that Enter presses it
            grid->addWidget(button, row, column++);
        }
        if (row++ == 0)
            setFocusProxy(example);
    }
    return grid;
}

void WelcomePage::setUpFiles() {
    files_->setAccessibleName(tr("Examples and recent files"));
    files_->setColumnCount(2);
    files_->setHeaderHidden(true);
    files_->setRootIsDecorated(false);
    files_->setItemsExpandable(false);
    files_->setColumnWidth(0, fontMetrics().averageCharWidth() * 34);
    const auto choose = [this](const QTreeWidgetItem* item) {
        if (const QString path = item->data(0, kPathRole).toString(); !path.isEmpty())
            Q_EMIT fileChosen(path);
    };
    connect(files_, &QTreeWidget::itemClicked, this, choose);
    connect(files_, &QTreeWidget::itemActivated, this, choose);
}

void WelcomePage::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    files_->clear();
    if (const QStringList recent = recentFiles(); !recent.empty()) {
        QTreeWidgetItem* heading = addHeading(files_, tr("Recent files"));
        for (const QString& path : recent)
            addFile(heading, path, QFileInfo(path).path());
    }
    QTreeWidgetItem* heading = addHeading(files_, tr("More examples"));
    for (const Example& example : bundledExamples())
        addFile(heading, example.path, example.summary);
    files_->setCurrentItem(files_->topLevelItem(0)->child(0));
}

} // namespace irscope

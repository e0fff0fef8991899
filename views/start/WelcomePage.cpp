#include "views/start/WelcomePage.h"

#include "core/job/Examples.h"
#include "views/start/RecentFiles.h"
#include "views/theme/Theme.h"

#include <QFileInfo>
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
        new QLabel(tr("Step through a GPU compilation, pass by pass. Open HIP, CUDA, OpenCL C, LLVM IR, "
                      "SPIR-V, a shader, a compile_commands.json, "
                      "a lit test, IGC's dumps or a saved trace, or drop one here. F1 opens a tour."));
    hint->setWordWrap(true);
    auto* browse = new QPushButton(theme::icon("open"), tr("Open a file…"));
    connect(browse, &QPushButton::clicked, this, &WelcomePage::browseRequested);

    auto* command = new QPushButton(tr("Open a build command…"));
    connect(command, &QPushButton::clicked, this, &WelcomePage::commandRequested);
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(browse);
    buttons->addWidget(command);
    buttons->addStretch();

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
    setFocusProxy(files_);

    auto* content = new QWidget;
    content->setMaximumSize(fontMetrics().averageCharWidth() * 130, fontMetrics().height() * 42);
    auto* column = new QVBoxLayout(content);
    column->setSpacing(12);
    column->addWidget(title);
    column->addWidget(hint);
    column->addLayout(buttons);
    column->addWidget(files_, 1);
    (new QHBoxLayout(this))->addWidget(content);
}

void WelcomePage::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    files_->clear();
    const QStringList recent = recentFiles();
    QTreeWidgetItem* heading = addHeading(files_, tr("Examples"));
    for (const Example& example : bundledExamples())
        addFile(heading, example.path, example.summary);
    files_->setCurrentItem(heading->child(0));
    if (!recent.empty())
        heading = addHeading(files_, tr("Recent files"));
    for (const QString& path : recent)
        addFile(heading, path, QFileInfo(path).path());
}

} // namespace irscope

#include "views/window/EnginesDialog.h"

#include "core/engines/Registry.h"
#include "core/support/HomeFolder.h"
#include "views/session/Notice.h"

#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>

namespace irscope {

EnginesDialog::EnginesDialog(QWidget* parent)
    : WorkDialog(parent, tr("Add your own compiler"),
                 tr("For an LLVM, irscope builds a worker against it. That takes a minute or two, and "
                    "happens again whenever the LLVM has been rebuilt. An ocloc or a Mesa is ready at once."),
                 tr("&Add")),
      path_(new QLineEdit) {
    path_->setAccessibleName(tr("Path"));
    path_->setPlaceholderText(
        tr("an LLVM's build folder, install folder or llvm-config, an ocloc, or a Mesa"));
    path_->setMinimumWidth(path_->fontMetrics().horizontalAdvance(path_->placeholderText() + "mm"));
    auto* browse = new QPushButton(tr("&Browse…"));
    browse->setAutoDefault(false);
    connect(browse, &QPushButton::clicked, this, [this] {
        if (const QString folder = QFileDialog::getExistingDirectory(this); !folder.isEmpty())
            path_->setText(folder);
    });
    auto* row = new QHBoxLayout;
    row->addWidget(path_, 1);
    row->addWidget(browse);
    form().addRow(tr("Compiler"), row);
    path_->setFocus();
}

void EnginesDialog::start() {
    setBusy(true);
    work_.start(
        [this, path = withHomeFolder(path_->text())](const std::stop_token& stop) {
            return addEngine(path, activityReporter(stop), stop);
        },
        [this](const Result<AddedEngine>& added) {
            setBusy(false);
            if (added)
                notice().inform(
                    tr("Added. It is chosen automatically for %1. Otherwise, pick it in Job Options. ")
                        .arg(added->use) +
                    added->note);
            else
                notice().warn(added.error());
        });
}

void EnginesDialog::stop() {
    work_.cancel();
    setBusy(false);
}

} // namespace irscope

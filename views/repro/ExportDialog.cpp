#include "views/repro/ExportDialog.h"

#include "core/repro/Archive.h"
#include "core/repro/Report.h"
#include "core/support/Files.h"
#include "core/support/HomeFolder.h"
#include "core/support/Text.h"
#include "views/repro/SizePlot.h"
#include "views/session/Notice.h"
#include "views/session/Saving.h"
#include "views/text/PlainMessageBox.h"

#include <QCheckBox>
#include <QDesktopServices>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QUrl>

namespace irscope {
namespace {

QString freeDestinationFor(const Trace& trace) {
    const QString stem =
        QDir::current().absoluteFilePath(QFileInfo(trace.job().input.path).completeBaseName() + "-repro");
    QString path = stem;
    for (int number = 2; repro::isTaken(path); ++number)
        path = stem + u'-' + QString::number(number);
    return path;
}

} // namespace

ExportDialog::ExportDialog(QWidget* parent, const Trace& trace, int step, Permit permit,
                           const QString& miscompiled)
    : WorkDialog(parent, tr("Export Reproducer"),
                 tr("Step %1: %2")
                     .arg(QString::number(step), repro::headlineOf(trace, step, !miscompiled.isEmpty())),
                 tr("&Export")),
      trace_(trace), permit_(std::move(permit)), step_(step), miscompiled_(miscompiled),
      destination_(new QLineEdit(freeDestinationFor(trace))),
      reduces_(new QCheckBox(tr("&Reduce the pipeline and the input"))), test_(new QLineEdit),
      plot_(new SizePlot) {
    destination_->setAccessibleName(tr("Destination"));
    destination_->setToolTip(tr("A folder, or an archive that ends in .zip or .tar.gz"));
    auto* browse = new QPushButton(tr("&Browse…"));
    browse->setAutoDefault(false);
    connect(browse, &QPushButton::clicked, this, &ExportDialog::browse);
    auto* row = new QHBoxLayout;
    row->addWidget(destination_);
    row->addWidget(browse);
    auto* label = new QLabel(tr("&Folder or archive"));
    label->setBuddy(destination_);
    form().addRow(label, row);

    test_->setAccessibleName(tr("Test command"));
    test_->setPlaceholderText(tr("optional: a command that fails on the output {}"));
    reduces_->setAccessibleName(tr("Reduce"));
    reduces_->setToolTip(tr("Needs a step that failed or that a validation blames, or a test"));
    const bool failed = trace.timeline().steps()[step].failed() || !miscompiled.isEmpty();
    form().addRow(tr("&Test"), test_);
    form().setRowVisible(test_, !failed);
    form().addRow(QString(), reduces_);
    reduces_->setEnabled(failed);
    connect(test_, &QLineEdit::textChanged, this,
            [this](const QString& text) { reduces_->setEnabled(!text.trimmed().isEmpty()); });

    addView(plot_);
    plot_->hide();
    connect(reduces_, &QCheckBox::toggled, plot_, &QWidget::setVisible);
}

void ExportDialog::browse() {
    const QString path = QFileDialog::getSaveFileName(this, tr("Export Reproducer"), destination_->text(), {},
                                                      nullptr, QFileDialog::DontConfirmOverwrite);
    if (!path.isEmpty())
        destination_->setText(path);
}

void ExportDialog::start() {
    const QString destination = withHomeFolder(destination_->text());
    if (repro::isTaken(destination)) {
        PlainMessageBox question(QMessageBox::Question, windowTitle(),
                                 tr("%1 exists already. Overwrite it?").arg(destination),
                                 QMessageBox::Yes | QMessageBox::No, this);
        question.setDefaultButton(QMessageBox::No);
        if (question.exec() != QMessageBox::Yes)
            return;
    }
    stopReduction_ = {};
    const repro::ExportOptions wanted{.destination = destination,
                                      .overwrites = true,
                                      .reduces = reduces_->isEnabled() && reduces_->isChecked(),
                                      .testCommand = test_->text().trimmed(),
                                      .kernel = miscompiled_,
                                      .permit = permit_,
                                      .stopReduction = stopReduction_.get_token()};
    setBusy(true);
    plot_->start();
    work_.start(
        [this, trace = trace_, step = step_, wanted](const std::stop_token& abandoned) {
            repro::ExportOptions options = wanted;
            options.stop = abandoned;
            options.onActivity = activityReporter(abandoned);
            options.onSize = [this, abandoned](int lines) {
                LatestJob::post(abandoned, [this, lines] { plot_->add(lines); });
            };
            return repro::exportReproducer(trace, step, options);
        },
        [this, destination](const Result<repro::Exported>& exported) { present(exported, destination); });
}

/// A reduction that has begun ends with what it has. Anything else is abandoned.
void ExportDialog::stop() {
    if (!plot_->points().empty() && stopReduction_.request_stop())
        return;
    work_.cancel();
    plot_->stop();
    setBusy(false);
    notice().inform(tr("The export was stopped, and is not complete."));
}

void ExportDialog::present(const Result<repro::Exported>& exported, const QString& destination) {
    plot_->stop();
    setBusy(false);
    if (!exported) {
        notice().warn(exported.error());
        return;
    }
    const QString text = (QStringList{exported->verdict} + exported->notes).join(u' ');
    if (exported->reproduced)
        notice().inform(text);
    else
        notice().warn(text);
    const bool isArchive = repro::isArchiveName(destination);
    if (!isArchive)
        notice().addButton(tr("Copy report"), [this, destination] {
            copyToClipboard(this, toQString(contentOf(QDir(destination).filePath(repro::kReportFile))));
        });
    notice().addButton(tr("Open folder"), [folder = isArchive ? QFileInfo(destination).absolutePath()
                                                              : QFileInfo(destination).absoluteFilePath()] {
        QDesktopServices::openUrl(QUrl::fromLocalFile(folder));
    });
}

} // namespace irscope

#include "views/whatif/ModuleDialog.h"

#include "core/engines/Registry.h"
#include "core/replay/ModuleOptions.h"
#include "core/replay/Replay.h"
#include "views/session/Notice.h"
#include "views/text/Editor.h"
#include "views/text/FindBar.h"
#include "views/whatif/PipelineEdit.h"

#include <QAction>
#include <QComboBox>
#include <QFileInfo>
#include <QMessageBox>
#include <QPointer>
#include <QPushButton>
#include <QVBoxLayout>

namespace irscope {
namespace {

enum Choice : std::uint8_t { ThesePasses, WholePipeline };

} // namespace

ModuleDialog::ModuleDialog(QWidget* parent, Session& session, const Trace& trace, int step,
                           const Permit& permit)
    : QDialog(parent), session_(session), job_(trace.job()),
      name_(QFileInfo(job_.input.path).completeBaseName() + "-step-" + QString::number(step)),
      editor_(new Editor(tr("Module to edit"))), what_(new QComboBox), passes_(new PipelineEdit),
      notice_(new Notice) {
    setWindowTitle(
        tr("The module after step %1: %2").arg(QString::number(step), describeStep(trace.timeline(), step)));
    setAttribute(Qt::WA_DeleteOnClose);
    what_->setAccessibleName(tr("What to run"));
    what_->addItems({tr("These passes"), tr("The compiler's pipeline")});
    passes_->setText(nextRunnablePass(trace, step));
    passes_->setPlaceholderText(tr("The names of passes, with commas between them"));
    passes_->setEngine(compilerOf(job_));
    auto* findBar = new FindBar({editor_});
    auto* start = new QPushButton(tr("&Run"));
    start->setShortcut(Qt::Key_F5);
    start->setToolTip(tr("Makes a new run of the text as it is now (F5)"));
    start->setEnabled(false);
    addAction(tr("Find"), QKeySequence::Find, findBar, &FindBar::open);
    connect(start, &QPushButton::clicked, this, &ModuleDialog::run);
    connect(what_, &QComboBox::currentIndexChanged, this,
            [this](int choice) { passes_->setEnabled(choice == ThesePasses); });
    // The editor would cover the run that it has made.
    connect(&session, &Session::runReplaced, this, [this] {
        if (!std::exchange(awaitsRun_, false))
            return;
        hide();
        Q_EMIT session_.announced(tr("Ctrl+Shift+M brings the module editor back."));
    });

    auto* row = new QHBoxLayout;
    row->addWidget(what_);
    row->addWidget(passes_, 1);
    row->addWidget(start);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(notice_);
    layout->addWidget(editor_, 1);
    layout->addWidget(findBar);
    layout->addLayout(row);
    resize(fontMetrics().averageCharWidth() * 140, fontMetrics().height() * 40);

    notice_->inform(tr("Running the compiler again, up to this step…"));
    loading_.start(
        [=](const std::stop_token& stop) { return moduleAt(trace, step, {.permit = permit, .stop = stop}); },
        [this, start](const Result<Artifact>& module) {
            notice_->warn(module ? module->warning : toSentences(module.error()));
            if (module)
                editor_->load(module->text, dialectOfModule(module->text));
            start->setEnabled(module.has_value());
        });
}

void ModuleDialog::run() {
    editor_->clearFindings();
    notice_->clear();
    awaitsRun_ = true;
    const std::string text(editor_->content());
    editor_->setModified(false); // the run keeps it
    session_.open(
        [text, name = name_ + (text.starts_with("---") ? ".mir" : ".ll")] {
            return recognizeInput(name, text);
        },
        optionsForModuleOf(job_, what_->currentIndex() == ThesePasses ? std::optional(passes_->text())
                                                                      : std::nullopt),
        [dialog = QPointer(this)](const Error& error) {
            if (dialog)
                dialog->showError(error);
        });
}

void ModuleDialog::showError(const Error& error) {
    awaitsRun_ = false;
    notice_->warn(error);
    editor_->setModified(true);
    if (!error.place || error.place->line < 1)
        return;
    const int line = std::min(error.place->line, editor_->lines()) - 1;
    editor_->sign(line, Editor::Sign::Failed);
    editor_->annotateError(line, error.cause.section(u'\n', 0, 0));
    const auto column = static_cast<std::uint32_t>(std::max(error.place->column - 1, 0));
    editor_->reveal(line, {.begin = column, .end = column});
    editor_->setFocus();
}

void ModuleDialog::reject() {
    if (!editor_->isModified() ||
        QMessageBox::question(this, tr("Close"), tr("No run has your last changes. Discard them?"),
                              QMessageBox::Discard | QMessageBox::Cancel) == QMessageBox::Discard)
        QDialog::reject();
}

} // namespace irscope

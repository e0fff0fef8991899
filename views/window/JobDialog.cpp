#include "views/window/JobDialog.h"

#include "core/engine/Installation.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSpinBox>

namespace irscope {
namespace {

class JobDialog : public QDialog {
public:
    JobDialog(QWidget* parent, const JobOptions& options) : QDialog(parent) {
        setWindowTitle(tr("Job options"));
        llvm_->addItem(tr("From the input"), 0);
        for (const Engine& engine : installedEngines())
            if (engine.llvm != 0)
                llvm_->addItem(engine.name(), engine.llvm);
        llvm_->setCurrentIndex(std::max(llvm_->findData(options.llvm.value_or(0)), 0));

        ownPasses_->setChecked(options.passes.has_value());
        passes_->setText(options.passes.value_or(QString()));
        passes_->setPlaceholderText(tr("as for opt -passes=; empty leaves only code generation"));
        passes_->setEnabled(ownPasses_->isChecked());
        connect(ownPasses_, &QCheckBox::toggled, passes_, &QLineEdit::setEnabled);
        codegen_->setChecked(options.codegen);
        debugify_->setChecked(options.debugify);
        verifyEach_->setChecked(options.verifyEach);
        compilerOptions_->setText(options.compilerOptions);
        setUpList(*skips_, options.skips, tr("PASS or PASS#N, one a line"));
        setUpList(*environment_, options.environment, tr("NAME=VALUE, one a line"));
        timeout_->setRange(1, INT_MAX);
        timeout_->setSuffix(tr(" s"));
        timeout_->setValue(options.timeoutSeconds);
        memory_->setRange(0, INT_MAX);
        memory_->setSuffix(tr(" MB"));
        memory_->setSpecialValueText(tr("Half of the machine's"));
        memory_->setValue(options.memoryLimitMb);

        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
        buttons->button(QDialogButtonBox::Ok)->setText(tr("Run"));
        connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

        auto* form = new QFormLayout(this);
        form->addRow(tr("&LLVM engine"), llvm_);
        form->addRow(ownPasses_, passes_);
        form->addRow(QString(), codegen_);
        form->addRow(QString(), debugify_);
        form->addRow(QString(), verifyEach_);
        form->addRow(tr("Compiler &options"), compilerOptions_);
        form->addRow(tr("&Skip"), skips_);
        form->addRow(tr("&Variables"), environment_);
        form->addRow(tr("&Time limit"), timeout_);
        form->addRow(tr("&Memory limit"), memory_);
        form->addRow(buttons);
        resize(fontMetrics().averageCharWidth() * 90, 0);
    }

    JobOptions appliedTo(JobOptions options) const {
        options.llvm = llvm_->currentIndex() > 0 ? std::optional(llvm_->currentData().toInt()) : std::nullopt;
        options.passes = ownPasses_->isChecked() ? std::optional(passes_->text()) : std::nullopt;
        options.codegen = codegen_->isChecked();
        options.debugify = debugify_->isChecked();
        options.verifyEach = verifyEach_->isChecked();
        options.compilerOptions = compilerOptions_->text();
        options.skips = skips_->toPlainText().split(u'\n', Qt::SkipEmptyParts);
        options.environment = environment_->toPlainText().split(u'\n', Qt::SkipEmptyParts);
        options.timeoutSeconds = timeout_->value();
        options.memoryLimitMb = memory_->value();
        return options;
    }

private:
    void setUpList(QPlainTextEdit& editor, const QStringList& lines, const QString& hint) {
        editor.setPlainText(lines.join(u'\n'));
        editor.setPlaceholderText(hint);
        editor.setTabChangesFocus(true);
        editor.setFixedHeight(fontMetrics().height() * 4);
    }

    QComboBox* llvm_ = new QComboBox;
    QCheckBox* ownPasses_ = new QCheckBox(tr("Own &pipeline"));
    QLineEdit* passes_ = new QLineEdit;
    QCheckBox* codegen_ = new QCheckBox(tr("&Generate code"));
    QCheckBox* debugify_ = new QCheckBox(tr("Add synthetic &debug info"));
    QCheckBox* verifyEach_ = new QCheckBox(tr("Verify after &each step"));
    QLineEdit* compilerOptions_ = new QLineEdit;
    QPlainTextEdit* skips_ = new QPlainTextEdit;
    QPlainTextEdit* environment_ = new QPlainTextEdit;
    QSpinBox* timeout_ = new QSpinBox;
    QSpinBox* memory_ = new QSpinBox;
};

} // namespace

std::optional<JobOptions> editJobOptions(QWidget* parent, JobOptions options) {
    JobDialog dialog(parent, options);
    return dialog.exec() == QDialog::Accepted ? std::optional(dialog.appliedTo(std::move(options)))
                                              : std::nullopt;
}

} // namespace irscope

#include "views/window/JobDialog.h"

#include "core/engines/Registry.h"
#include "core/engines/ocloc/OclocEngine.h"
#include "core/job/ShaderStages.h"
#include "core/support/HomeFolder.h"
#include "core/support/Words.h"
#include "views/session/Notice.h"
#include "views/whatif/PipelineEdit.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QRegularExpression>
#include <QSpinBox>

namespace irscope {
namespace {

QStringList linesOf(const QPlainTextEdit& list) {
    return list.toPlainText().split(u'\n', Qt::SkipEmptyParts);
}

class JobDialog : public QDialog {
public:
    JobDialog(QWidget* parent, const JobOptions& options, const Job& shown) : QDialog(parent) {
        setWindowTitle(tr("Job options"));
        engine_->addItem(tr("From the input"));
        engine_->setAccessibleName(tr("Engine"));
        for (const Engine* engine : installedEngines()) {
            // The others follow from the target.
            if (shown.plan.isShader || options.engine.startsWith("radv")
                    ? !engine->id().startsWith("radv") && !engine->id().startsWith("anv:")
                    : engine->toolFolder().isEmpty() && !engine->id().startsWith("ocloc:"))
                continue;
            engine_->addItem(engine->name(), engine->id());
            if (engine->id() == options.engine || (options.llvm && engine->llvmVersion() == options.llvm))
                engine_->setCurrentIndex(engine_->count() - 1);
        }
        throughLog_->setChecked(options.throughLog);
        command_->setText(shellQuoted(options.command));
        command_->setCursorPosition(0);
        ownPasses_->setChecked(options.passes.has_value());
        passes_->setText(options.passes.value_or(QString()));
        passes_->setPlaceholderText(tr("as for opt -passes=; empty leaves only code generation"));
        passes_->setEnabled(ownPasses_->isChecked());
        connect(ownPasses_, &QCheckBox::toggled, passes_, &QLineEdit::setEnabled);
        const auto completeNames = [this, shown] {
            passes_->setEngine(engine_->currentIndex() > 0 ? chosenEngine() : compilerOf(shown));
        };
        connect(engine_, &QComboBox::currentIndexChanged, this, completeNames);
        connect(ownPasses_, &QCheckBox::toggled, this, completeNames);
        if (options.passes)
            completeNames();
        auto* expand = new QPushButton(tr("&Fill in"));
        expand->setToolTip(tr("Start from the pipeline of the run that is shown"));
        expand->setEnabled(!compilerOf(shown).toolFolder().isEmpty());
        expand->setAutoDefault(false);
        connect(expand, &QPushButton::clicked, this, [this, shown] {
            expanding_.start(
                [shown](const std::stop_token& stop) {
                    return compilerOf(shown).expandedPipeline(shown, stop);
                },
                [this](const QString& pipeline) {
                    ownPasses_->setChecked(true);
                    passes_->setText(pipeline);
                });
        });
        ocloc_->setText(options.ocloc.isEmpty() ? preferredOcloc() : options.ocloc);
        ocloc_->setAccessibleName(tr("ocloc"));
        ocloc_->setPlaceholderText(tr("records through the dumps of another build of IGC"));
        keepsOcloc_->setChecked(!preferredOcloc().isEmpty() && ocloc_->text() == preferredOcloc());
        setUpList(*plugins_, options.plugins, tr("paths of pass plugins, one a line"));
        preprocessor_->setText(joinOptions(preprocessorOptions(options)));
        preprocessor_->setPlaceholderText(tr("-IFOLDER -DNAME=VALUE"));
        codegen_->setChecked(options.codegen);
        debugify_->setChecked(options.debugify);
        verifyEach_->setChecked(options.verifyEach);
        compilerOptions_->setText(joinOptions(options.compilerOptions));
        setUpList(*skips_, options.skips, tr("PASS or PASS#N, one a line"));
        setUpList(*only_, options.only, tr("the functions whose steps are kept, one a line; empty for all"));
        setUpList(*environment_, options.environment, tr("NAME=VALUE, one a line"));
        launchBound_->setRange(0, 1024);
        launchBound_->setSpecialValueText(tr("Each kernel's own"));
        launchBound_->setValue(options.launchBound);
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
        if (!options.command.empty())
            form->addRow(tr("Comma&nd"), command_);
        else
            command_->hide();
        form->addRow(tr("&Engine"), engine_);
        if (shown.plan.isShader || options.engine.startsWith("radv"))
            addRowsOfShaders(*form, options);
        form->addRow(QString(), throughLog_);
        form->addRow(ownPasses_, rowOf(passes_, expand));
        form->addRow(QString(), codegen_);
        form->addRow(QString(), debugify_);
        form->addRow(QString(), verifyEach_);
        form->addRow(tr("Compiler &options"), compilerOptions_);
        form->addRow(tr("&Skip"), skips_);
        form->addRow(tr("Onl&y"), only_);
        form->addRow(tr("&Variables"), environment_);
        form->addRow(tr("Prepro&cessor"), preprocessor_);
        form->addRow(tr("Pl&ugins"), plugins_);
        form->addRow(tr("ocloc"), rowOf(ocloc_, keepsOcloc_));
        form->addRow(tr("Launch &bound"), launchBound_);
        form->addRow(tr("&Time limit"), timeout_);
        form->addRow(tr("&Memory limit"), memory_);
        form->addRow(problem_);
        form->addRow(buttons);
        resize(fontMetrics().averageCharWidth() * 110, 0);
    }

    void accept() override {
        const QStringList others = wordsForPreprocessor().filter(QRegularExpression(R"(\A-[^ID])"));
        if (command_->isModified() && !splitShellWords(command_->text()))
            problem_->warn(tr("The command has a quote that is not closed."));
        else if (!others.empty())
            problem_->warn(
                tr("Preprocessor takes only -I and -D. Give %1 under Compiler options.").arg(others.front()));
        else
            QDialog::accept();
    }

    JobOptions appliedTo(JobOptions options) const {
        options.llvm = chosenEngine().llvmVersion();
        if (engine_->currentIndex() > 0 || engine_->findData(options.engine) >= 0)
            options.engine = options.llvm ? QString() : chosenEngine().id();
        if (otherStages_ != nullptr) {
            options.otherStages = withHomeFolder(linesOf(*otherStages_));
            options.stage = stage_->currentData().toString();
            options.entry = entry_->text().trimmed();
            options.constants = splitOptions(constants_->text());
        }
        options.throughLog = throughLog_->isChecked();
        if (command_->isModified()) {
            options.command = withHomeFolder(splitShellWords(command_->text()).value_or(options.command));
            options.ignoresRunLines = false; // the level is the new command's
            options.keepsSizeLevel = false;
            options.optLevel = JobOptions().optLevel;
        }
        options.passes = ownPasses_->isChecked() ? std::optional(passes_->text()) : std::nullopt;
        options.codegen = codegen_->isChecked();
        options.debugify = debugify_->isChecked();
        options.verifyEach = verifyEach_->isChecked();
        options.compilerOptions = splitOptions(compilerOptions_->text());
        options.skips = linesOf(*skips_);
        options.only = linesOf(*only_);
        options.environment = linesOf(*environment_);
        options.plugins = withHomeFolder(linesOf(*plugins_));
        options.includeFolders.clear();
        options.macros.clear();
        for (const QString& word : wordsForPreprocessor())
            (word.startsWith("-I") ? options.includeFolders : options.macros)
                << (word.startsWith(u'-') ? word.mid(2) : word);
        options.includeFolders = withHomeFolder(options.includeFolders);
        const QString ocloc = withHomeFolder(ocloc_->text());
        if (keepsOcloc_->isChecked() || ocloc == preferredOcloc() || ocloc.isEmpty())
            preferOcloc(keepsOcloc_->isChecked() ? ocloc : QString());
        options.ocloc = keepsOcloc_->isChecked() ? QString() : ocloc;
        options.launchBound = launchBound_->value();
        options.timeoutSeconds = timeout_->value();
        options.memoryLimitMb = memory_->value();
        return options;
    }

private:
    const Engine& chosenEngine() const { return engineNamed(engine_->currentData().toString()); }

    void addRowsOfShaders(QFormLayout& form, const JobOptions& options) {
        setUpList(*(otherStages_ = new QPlainTextEdit), options.otherStages,
                  tr("paths of the pipeline's other shaders, one a line"));
        (stage_ = new QComboBox)->addItem(tr("From the input"));
        for (const ShaderStage& stage : kShaderStages) {
            stage_->addItem(stage.name, stage.suffix);
            if (&stage == shaderStageNamed(options.stage))
                stage_->setCurrentIndex(stage_->count() - 1);
        }
        (entry_ = new QLineEdit(options.entry))
            ->setPlaceholderText(tr("the entry point, where there are several"));
        (constants_ = new QLineEdit(joinOptions(options.constants)))
            ->setPlaceholderText(tr("specialisation constants: ID=VALUE NAME=VALUE"));
        constants_->setAccessibleName(tr("Constants"));
        passes_->setPlaceholderText(tr("passes of spirv-opt, or -O"));
        form.addRow(tr("Ot&her stages"), otherStages_);
        form.addRow(tr("St&age"), rowOf(entry_, stage_));
        form.addRow(tr("Constants"), constants_);
    }

    static QLayout* rowOf(QWidget* field, QWidget* beside) {
        auto* row = new QHBoxLayout;
        row->addWidget(field, 1);
        row->addWidget(beside);
        return row;
    }

    void setUpList(QPlainTextEdit& editor, const QStringList& lines, const QString& hint) {
        editor.setPlainText(lines.join(u'\n'));
        editor.setPlaceholderText(hint);
        editor.setTabChangesFocus(true);
        editor.setFixedHeight(fontMetrics().height() * 3);
    }

    QStringList wordsForPreprocessor() const {
        return splitOptions(preprocessor_->text().replace(QRegularExpression("(-[ID]) +"), "\\1"));
    }

    Notice* problem_ = new Notice;
    QPlainTextEdit* otherStages_ = nullptr; ///< this and the next three exist only for shaders
    QComboBox* stage_ = nullptr;
    QLineEdit* entry_ = nullptr;
    QLineEdit* constants_ = nullptr;
    QLineEdit* command_ = new QLineEdit(this);
    QComboBox* engine_ = new QComboBox;
    QCheckBox* throughLog_ = new QCheckBox(tr("Through the compiler's log"));
    QCheckBox* ownPasses_ = new QCheckBox(tr("Own &pipeline"));
    PipelineEdit* passes_ = new PipelineEdit;
    LatestJob expanding_{LatestJob::Pace::Long};
    QLineEdit* ocloc_ = new QLineEdit;
    QCheckBox* keepsOcloc_ = new QCheckBox(tr("Always"));
    QPlainTextEdit* plugins_ = new QPlainTextEdit;
    QLineEdit* preprocessor_ = new QLineEdit;
    QCheckBox* codegen_ = new QCheckBox(tr("&Generate code"));
    QCheckBox* debugify_ = new QCheckBox(tr("Add synthetic &debug info"));
    QCheckBox* verifyEach_ = new QCheckBox(tr("Verify after each step"));
    QLineEdit* compilerOptions_ = new QLineEdit;
    QPlainTextEdit* skips_ = new QPlainTextEdit;
    QPlainTextEdit* only_ = new QPlainTextEdit;
    QPlainTextEdit* environment_ = new QPlainTextEdit;
    QSpinBox* launchBound_ = new QSpinBox;
    QSpinBox* timeout_ = new QSpinBox;
    QSpinBox* memory_ = new QSpinBox;
};

} // namespace

std::optional<JobOptions> editJobOptions(QWidget* parent, JobOptions options, const Job& shown) {
    JobDialog dialog(parent, options, shown);
    return dialog.exec() == QDialog::Accepted ? std::optional(dialog.appliedTo(std::move(options)))
                                              : std::nullopt;
}

} // namespace irscope

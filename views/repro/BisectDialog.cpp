#include "views/repro/BisectDialog.h"

#include "views/repro/ExportDialog.h"
#include "views/session/Notice.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QSpinBox>

namespace irscope {

using Kind = repro::Symptom::Kind;

BisectDialog::BisectDialog(QWidget* parent, Session& session, const Trace& trace, Permit permit)
    : WorkDialog(parent, tr("Bisect"),
                 tr("Finds the first optional step after which the symptom shows, by leaving out the steps "
                    "that follow."),
                 tr("&Bisect")),
      session_(session), trace_(trace), permit_(std::move(permit)), kind_(new QComboBox),
      text_(new QLineEdit), limit_(new QSpinBox) {
    const auto offer = [this](const QString& name, Kind kind) {
        kind_->addItem(name, static_cast<int>(kind));
    };
    if (trace.timeline().failedStep()) {
        offer(tr("The compiler fails as it did"), Kind::CompilerFails);
    } else {
        offer(tr("The output contains"), Kind::Contains);
        offer(tr("The output lacks"), Kind::Lacks);
        offer(tr("Spill instructions exceed"), Kind::SpillsExceed);
        offer(tr("Instructions exceed"), Kind::InstructionsExceed);
        offer(tr("Live registers exceed"), Kind::PressureExceeds);
        offer(tr("This command fails"), Kind::CommandFails);
    }
    kind_->setAccessibleName(tr("Symptom"));
    text_->setAccessibleName(tr("Text or command"));
    limit_->setAccessibleName(tr("Limit"));
    limit_->setRange(0, INT_MAX);
    auto* row = new QHBoxLayout;
    row->addWidget(kind_);
    row->addWidget(text_, 1);
    row->addWidget(limit_, 1);
    auto* label = new QLabel(tr("S&ymptom"));
    label->setBuddy(kind_);
    form().addRow(label, row);

    const auto adapt = [this] {
        const Kind kind = symptom().kind;
        text_->setVisible(kind < Kind::SpillsExceed);
        text_->setPlaceholderText(kind == Kind::CommandFails ? tr("{} stands for the output") : tr("text"));
        limit_->setVisible(symptom().hasLimit());
    };
    connect(kind_, &QComboBox::currentIndexChanged, this, adapt);
    adapt();
    text_->setFocus();
}

repro::Symptom BisectDialog::symptom() const {
    return {.kind = static_cast<Kind>(kind_->currentData().toInt()),
            .text = text_->text(),
            .limit = limit_->value()};
}

void BisectDialog::start() {
    if (!text_->isHidden() && text_->text().isEmpty()) {
        notice().warn(tr("Fill in the text or the command first."));
        return;
    }
    setBusy(true);
    work_.start(
        [this, trace = trace_, permit = permit_, wanted = symptom()](const std::stop_token& abandoned) {
            repro::BisectionOptions options{.onActivity = activityReporter(abandoned)};
            options.replay = {.permit = permit, .stop = abandoned};
            return repro::bisect(trace, wanted, options);
        },
        [this](const Result<repro::Bisection>& bisection) { present(bisection); });
}

void BisectDialog::stop() {
    work_.cancel();
    setBusy(false);
}

void BisectDialog::present(const Result<repro::Bisection>& bisection) {
    setBusy(false);
    if (!bisection) {
        notice().warn(bisection.error());
        return;
    }
    notice().inform(
        bisection->summary +
        (bisection->required.empty()
             ? QString()
             : tr(" %1 passes that the compiler needs were left in.").arg(bisection->required.size())));
    const std::optional<int> step = bisection->step;
    if (!step)
        return;
    if (const std::optional<Trace>& open = session_.trace(); open && open->isSameRun(trace_))
        session_.select({.step = *step});
    notice().addButton(tr("Export reproducer…"), [this, step = *step] {
        (new ExportDialog(parentWidget(), trace_, step, permit_))->show();
    });
}

} // namespace irscope

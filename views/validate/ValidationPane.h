// Runs the kernels on the CPU after each step, and says which step changed what they compute.
#pragma once

#include "core/protocol/Validation.h"
#include "views/session/Pane.h"

class QComboBox;
class QProgressBar;
class QTextEdit;

namespace irscope {

class Table;
class Validations;

class ValidationPane : public Pane {
    Q_OBJECT

public:
    explicit ValidationPane(Session& session);

    /// The current kernel comes first.
    void validateAll();

protected:
    void refresh(const Trace& trace, const Selection& selection) override;
    void reset() override;

private:
    void addControls();
    void validate(const QStringList& kernels);
    Result<protocol::Strictness> strictness() const;
    QString kernel() const;
    void editLaunch();
    void execute();
    void listKernels(const Trace& trace);
    void explain(const Trace& trace);
    void showProgress();

    Validations& validations_;
    QStringList kernels_;
    Table* table_;
    QTextEdit* answer_;
    QComboBox* strictness_;
    QProgressBar* progress_;
    QAction* progressAction_ = nullptr;
    QAction* cancel_ = nullptr;
    QAction* export_ = nullptr;
    QList<QAction*> starters_;
    /// While this is still selected, the answer is what the kernel wrote there.
    std::optional<std::pair<QString, int>> executed_;
    LatestJob executing_{LatestJob::Pace::Long};
};

} // namespace irscope

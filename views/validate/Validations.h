// The validations of the run that is shown: it starts them, keeps their answers, and leads the window to a
// finding.
#pragma once

#include "core/validate/WorkItemValues.h"
#include "views/session/Session.h"

namespace irscope {

class Validations : public QObject {
    Q_OBJECT

public:
    /// The session's one instance, which the panes share.
    static Validations& of(Session& session);

    /// Each kernel gets the launch that the trace keeps for it. The first finding is shown as soon as it
    /// comes.
    void start(const QStringList& kernels, const protocol::Strictness& strictness, const Permit& permit);
    void cancel();

    bool isRunning() const { return !activity_.isEmpty(); }
    const QString& activity() const { return activity_; }
    int percent() const { return percent_; }
    /// Why the last start did not come to its end.
    const std::optional<Error>& error() const { return error_; }

    /// The kernel that holds the function which the panes show; empty if there is none.
    QString currentKernel() const;
    /// Null if it has not been validated.
    std::shared_ptr<const validate::Validation> find(const QString& kernel) const {
        return answers_.value(kernel).validation;
    }
    std::shared_ptr<const validate::Validation> current() const {
        return answers_.empty() ? nullptr : find(currentKernel());
    }
    /// The current kernel if a validation blames the step for that, else any for which one does; or empty.
    QString kernelMiscompiledAt(int step) const;
    /// The values to show beside the diff of this step; null unless the current kernel's finding is there.
    std::shared_ptr<const validate::WorkItemValues> valuesAt(int step) const;

    /// Selects the step of the kernel's finding, and goes to the first value that differs.
    void showFinding(const QString& kernel);

Q_SIGNALS:
    void changed();
    void progressed();

private:
    struct Answer {
        std::shared_ptr<const validate::Validation> validation;
        std::shared_ptr<const validate::WorkItemValues> values;

        static Answer of(const Trace& trace, validate::Validation validation);
    };

    explicit Validations(Session& session);

    void loadKept();
    void receive(const Answer& answer);
    void report(const QString& activity, int percent);

    Session& session_;
    QHash<QString, Answer> answers_;
    QString activity_;
    int percent_ = 0;
    std::optional<Error> error_;
    bool isLoaded_ = false;
    bool hasShownFinding_ = false;
    LatestJob loading_{LatestJob::Pace::Long};
    LatestJob running_{LatestJob::Pace::Long};
};

} // namespace irscope

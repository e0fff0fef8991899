// Each kernel's registers against its budget, its occupancy and what limits that, and budgets to try.
#pragma once

#include "core/budget/KernelReport.h"
#include "views/session/Pane.h"

namespace irscope {

class Table;

class KernelsPane : public Pane {
    Q_OBJECT

public:
    explicit KernelsPane(Session& session);

protected:
    void refresh(const Trace& trace, const Selection& selection) override;
    void reset() override;

private:
    struct Content {
        std::vector<KernelReport> kernels;
        std::vector<KernelReport> earlier; ///< of the run that this one is an experiment on, if any
        QString experiment;

        const KernelReport* before(const KernelReport& kernel) const;
    };

    static Result<Content> load(const Trace& trace, const std::optional<Trace>& original, bool runsTools,
                                const std::stop_token& stop);
    void list(Content content);
    void explain(int row);

    Table* table_;
    Notice* explanation_;
    Content content_;
    std::optional<bool> loadedWithTools_;
    QString followed_; ///< the function that the row was last chosen for
    LatestJob loading_{LatestJob::Pace::Later};
};

} // namespace irscope

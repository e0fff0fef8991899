// The assembly of one kernel at a time.
#pragma once

#include "core/assembly/Listings.h"
#include "views/session/Pane.h"

class QComboBox;

namespace irscope {

class CodeView;
class FindBar;

class AssemblyPane : public Pane {
    Q_OBJECT

public:
    explicit AssemblyPane(Session& session);

    void startFind() override;

protected:
    void refresh(const Trace& trace, const Selection& selection) override;
    void reset() override;

private:
    void explainAbsence(const Trace& trace);
    void load(const Trace& trace, ListingKind kind);
    void showKernel(const Job& job, ListingKind kind);

    QComboBox* kinds_;
    QComboBox* kernels_;
    QAction* compact_;
    CodeView* view_;
    FindBar* findBar_;

    std::optional<ListingKind> loaded_;
    std::vector<Artifact> listings_;
    QString followed_; ///< the function that the kernel list last followed
    std::optional<std::pair<int, bool>> shown_;
    LatestJob loading_;
};

} // namespace irscope

// The locations and variables that the selected step dropped, each a link into the diff.
#pragma once

#include "core/analysis/DebugLosses.h"
#include "views/session/Pane.h"

class QTreeWidget;

namespace irscope {

class DebugInfoPane : public Pane {
    Q_OBJECT

public:
    explicit DebugInfoPane(Session& session);

protected:
    void refresh(const Trace& trace, const Selection& selection) override;
    void reset() override { shown_.reset(); }

private:
    void present(std::vector<DebugLoss> losses);

    QTreeWidget* list_;
    std::vector<DebugLoss> losses_;
    std::optional<Selection> shown_;
    LatestJob loading_;
};

} // namespace irscope

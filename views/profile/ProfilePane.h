// The passes, by their time or by what they add.
#pragma once

#include "core/analysis/Profile.h"
#include "views/session/Pane.h"

namespace irscope {

class Table;

class ProfilePane : public Pane {
    Q_OBJECT

public:
    explicit ProfilePane(Session& session);

protected:
    void refresh(const Trace& trace, const Selection& selection) override;
    void reset() override { shown_.reset(); }

private:
    Table* table_;
    QAction* byName_;
    std::vector<PassCost> costs_;
    /// The number of steps, the function, and the switch.
    std::optional<std::tuple<int, QString, bool>> shown_;
    LatestJob summing_;
};

} // namespace irscope

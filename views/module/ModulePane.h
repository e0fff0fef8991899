// The exact, parsable module after the selected step, which takes a replay.
#pragma once

#include "views/session/Pane.h"

namespace irscope {

class CodeView;
class FindBar;

class ModulePane : public Pane {
    Q_OBJECT

public:
    explicit ModulePane(Session& session);

    void startFind() override;

protected:
    void refresh(const Trace& trace, const Selection& selection) override;
    void reset() override { step_.reset(); }

private:
    void present(const Trace& trace, Result<Artifact> module);
    void save();

    QAction* save_;
    CodeView* view_;
    FindBar* findBar_;
    std::optional<int> step_;
    Artifact module_;
    LatestJob loading_{LatestJob::Pace::Later};
};

} // namespace irscope

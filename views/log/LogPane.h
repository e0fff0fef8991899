// The plain command that equals the job, and what the compiler said.
#pragma once

#include "views/session/Pane.h"

namespace irscope {

class CodeView;
class FindBar;

class LogPane : public Pane {
    Q_OBJECT

public:
    explicit LogPane(Session& session);

    void startFind() override;

protected:
    void refresh(const Trace& trace, const Selection& selection) override;

private:
    QAction* wholeRun_;
    CodeView* view_;
    FindBar* findBar_;
    QString command_;
    LatestJob loading_;
};

} // namespace irscope

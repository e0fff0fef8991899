// Says in the status bar whether the run has the instructions of its build command, and shows how they
// differ.
#pragma once

#include "core/compare/SelfCheck.h"
#include "views/session/Session.h"

#include <QToolButton>

namespace irscope {

class SelfCheckButton : public QToolButton {
    Q_OBJECT

public:
    explicit SelfCheckButton(Session& session);

private:
    void follow();
    void present(const Result<std::optional<SelfCheck>>& check);
    void showDifference();

    Session& session_;
    bool isStarted_ = false;
    SelfCheck shown_;
    LatestJob checking_{LatestJob::Pace::Later};
};

} // namespace irscope

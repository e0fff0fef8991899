// The instruction that the user picked last, and its history.
#pragma once

#include "core/history/History.h"
#include "views/session/Session.h"

namespace irscope {

class LineFollower : public QObject {
    Q_OBJECT

public:
    explicit LineFollower(Session& session);

    void follow(const history::Spot& spot);
    void followAssembly(const QString& kernel, int line);
    void clear();

    /// After the links to the assembly have been fetched, the history may be longer.
    void followAgain();

    /// Nothing if no line is picked.
    const std::optional<Result<history::History>>& history() const { return history_; }

    /// Where the instruction is after a step.
    std::optional<history::Spot> spotAt(int step) const;

Q_SIGNALS:
    void changed();

private:
    using Query = std::function<Result<history::History>(const Trace&, const std::stop_token&)>;

    void start(Query query);

    Session& session_;
    Query query_;
    std::optional<Result<history::History>> history_;
    LatestJob working_;
};

} // namespace irscope

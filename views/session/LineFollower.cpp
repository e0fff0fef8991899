#include "views/session/LineFollower.h"

namespace irscope {

using history::History;

LineFollower::LineFollower(Session& session) : QObject(&session), session_(session) {
    connect(&session, &Session::runReplaced, this, &LineFollower::clear);
}

void LineFollower::follow(const history::Spot& spot) {
    start([spot](const Trace& trace, const std::stop_token& stop) {
        return history::historyOf(trace, spot, stop);
    });
}

void LineFollower::followAssembly(const QString& kernel, int line) {
    start([=](const Trace& trace, const std::stop_token& stop) {
        return history::historyOfAssembly(trace, kernel, line, stop);
    });
}

void LineFollower::followAgain() {
    if (query_)
        start(query_);
}

void LineFollower::start(Query query) {
    const std::optional<Trace>& trace = session_.trace();
    query_ = std::move(query);
    if (trace)
        working_.start(
            [query = query_, run = *trace](const std::stop_token& stop) { return query(run, stop); },
            [this](Result<History> history) {
                history_ = std::move(history);
                Q_EMIT changed();
            });
}

void LineFollower::clear() {
    working_.cancel();
    query_ = {};
    history_.reset();
    Q_EMIT changed();
}

std::optional<history::Spot> LineFollower::spotAt(int step) const {
    const std::optional<Trace>& trace = session_.trace();
    return trace && history_ && *history_ ? (*history_)->spotAt(trace->timeline(), step) : std::nullopt;
}

} // namespace irscope

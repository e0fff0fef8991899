// Gets a pane the facts that need a replay: it offers them, fetches them, and says how that goes.
#pragma once

#include "core/replay/Fact.h"
#include "views/session/LatestJob.h"

#include <map>

class QWidget;

namespace irscope {

class Notice;
class Session;

class FactLoader {
public:
    /// `onFetched` is called after each fetch, whether or not it has succeeded.
    FactLoader(Session& session, Notice& notice, std::function<void()> onFetched);

    /// True if there is nothing to wait for. Otherwise the notice has `preface`, and then an offer to replay,
    /// what is being done, or why that has failed.
    template <std::derived_from<Fact> SomeFact>
    bool require(SomeFact fact, const QString& preface = {}) {
        return requireShared(std::make_shared<SomeFact>(std::move(fact)), preface);
    }

    /// Forgets the last run.
    void reset();

private:
    bool requireShared(const std::shared_ptr<const Fact>& fact, const QString& preface);

    Session& session_;
    Notice& notice_;
    std::function<void()> onFetched_;
    std::shared_ptr<const Fact> underWay_;
    std::map<QString, Result<>> outcomes_; ///< by the facts' keys
    LatestJob fetching_{LatestJob::Pace::Later};
};

/// Shows `text` with a button that allows replays, after asking for consent where that is needed.
void offerReplay(Notice& notice, Session& session, const QString& text);

/// Nothing if the user declines. It does not ask if the job needs no consent, or has it already.
std::optional<Permit> askForConsent(QWidget* parent, const Session& session);

} // namespace irscope

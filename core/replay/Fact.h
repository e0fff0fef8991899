// A fact is something about a run that is too dear to record always. It is fetched on demand, by running the
// job again, and is then kept among the trace's artifacts.
#pragma once

#include "core/replay/Consent.h"

namespace irscope {

class Fact {
public:
    enum class State : std::uint8_t {
        Present, ///< the trace has it, or has no need of it
        Fetchable,
        Unavailable, ///< the trace's engine cannot replay
    };

    virtual ~Fact() = default;

    /// Two facts with the same key are the same.
    virtual QString key() const = 0;

    /// A sentence for a user who could have it fetched, and one for while that goes on.
    virtual QString offer() const = 0;
    virtual QString activity() const = 0;

    /// Whether a fetch should go on when the user has moved to another fact, since it may bring that one too.
    virtual bool isWorthFinishing() const { return false; }

    State stateIn(const Trace& trace) const;
    bool isFetchableIn(const Trace& trace) const { return stateIn(trace) == State::Fetchable; }

    /// Does nothing unless it is fetchable. What has come before an error or a cancellation is kept too.
    Result<> fetch(const Trace& trace, const ReplayOptions& options = {}) const;

protected:
    /// If not, other tools make it of what the trace holds.
    virtual bool needsEngine() const { return true; }
    virtual bool isMissingFrom(const Trace& trace) const = 0;

    /// Adds to `fetched` what is to be kept.
    virtual Result<> replay(const Trace& trace, const ReplayOptions& options,
                            std::vector<Artifact>& fetched) const = 0;
};

} // namespace irscope

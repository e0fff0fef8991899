// The current kernel's loops and divergent branches, and why one line is divergent.
#pragma once

#include "core/divergence/Divergence.h"
#include "core/history/History.h"
#include "views/session/Pane.h"

namespace irscope {

class KernelFollower;
class SourceMap;
class Table;

class DivergencePane : public Pane {
    Q_OBJECT

public:
    explicit DivergencePane(Session& session);

protected:
    void refresh(const Trace& trace, const Selection& selection) override;
    void reset() override;
    void hideEvent(QHideEvent* /*event*/) override { isOpen_ = false; }

private:
    struct Finding {
        int line = 0; ///< of a branch: the divergent one, or one that closes a loop
        QString what;
        QString source;
    };

    struct Content {
        std::shared_ptr<const Divergence> divergence;
        history::Spot spot; ///< of that version
        std::vector<Finding> findings;
    };

    static Result<Content> load(const Trace& trace, const QString& kernel, int step, const SourceMap* map);
    void present(const Result<Content>& content);
    void explain(int line);
    void goTo(int line);

    KernelFollower& kernel_;
    Table* findings_;
    Table* causes_;
    Content content_;
    std::vector<Divergence::Cause> chain_;
    std::optional<history::Spot> picked_;
    QString remark_; ///< for the notice
    std::optional<std::tuple<QString, int, int, bool>>
        requested_;       ///< the kernel, its version's step, the revision, and whether there is a source map
    bool isOpen_ = false; ///< opening the pane turns the switch on
    LatestJob loading_{LatestJob::Pace::Long};
};

} // namespace irscope

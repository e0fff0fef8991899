// What the selected step, pass or range of steps did to the IR.
#pragma once

#include "core/analysis/StepDiff.h"
#include "core/diff/DiffLayout.h"
#include "views/diff/DiffMargins.h"
#include "views/session/Pane.h"

#include <mutex>

namespace irscope {

class DiffView;
class FindBar;
class KernelFollower;
class Readout;
class StepHeader;

class DiffPane : public Pane {
    Q_OBJECT

public:
    explicit DiffPane(Session& session);

    void startFind() override;

protected:
    void refresh(const Trace& trace, const Selection& selection) override;
    void reset() override;

private:
    /// All that decides which diffs the pane shows.
    struct Request {
        Selection selection;
        DiffOptions options;
        std::size_t runs = 0; ///< of a whole pass, which grow while recording
        DiffMargins::Wanted margins;
        int revision = 0;         ///< of the facts that those show
        bool isRecording = false; ///< a pass gets its "#1" only once its second occurrence is known
        bool changesIgcMetadata = false;

        bool operator==(const Request&) const = default;
    };

    struct Content {
        StepDiff diff; ///< without its sections, which the layout has
        DiffLayout layout;
        DiffMargins margins;
    };

    /// The work for one request. It may be begun before the user asks, and is done only once.
    struct Loading {
        Request request;
        std::function<Result<Content>()> work;
        std::stop_source stop;
        std::once_flag once;
        Result<Content> content;

        Result<Content>& result();
    };

    void addControls();
    void addViewActions();
    void followSession();
    DiffMargins::Wanted wantedMargins(int step) const;
    Request requestFor(const Trace& trace, const Selection& selection) const;
    DiffLayout::Options layoutOptions() const;
    void serve(const Trace& trace, const Request& request, int helping);
    void offerRest(const Trace& trace, const Request& request, int helping, std::size_t parts);
    static Result<Content> load(const Trace& trace, const Functions& functions, const Request& request,
                                int helping, const DiffLayout::Options& options, const std::stop_token& stop);
    void present(const Trace& trace, const Selection& selection, Content content);
    void prefetch(const Trace& trace, Outline::Move direction);
    void dropPrefetched();
    void completeMargins(const Trace& trace, const DiffMargins::Wanted& wanted);
    void showCaptions(const Timeline& timeline, const Selection& selection);
    void showPlace();
    bool goTo(const LinePointer& line);
    void uncoverMatches();
    void followCaret();
    void breakAtCaret();
    std::optional<LinePointer> followedLine(const std::vector<Section>& sections) const;

    KernelFollower& kernel_;
    StepHeader* header_;
    DiffView* view_;
    FindBar* findBar_;
    Readout* hunk_;
    QAction* unified_;
    QAction* folded_;
    QAction* brief_;
    QAction* debugInfo_;
    QAction* attachments_;
    QAction* raw_;
    QAction* blame_;
    DiffMargins margins_;
    std::optional<Selection> presented_;
    std::optional<Request> shown_;
    std::optional<LinePointer> awaited_; ///< to show once its function is in
    std::shared_ptr<Loading> prefetched_;
    LatestJob prefetching_{LatestJob::Pace::Long};
    LatestJob loading_;
    LatestJob completing_{LatestJob::Pace::Later};
    LatestJob annotating_{LatestJob::Pace::Later};
};

} // namespace irscope

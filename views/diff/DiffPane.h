// What the selected step, pass or range of steps did to the IR.
#pragma once

#include "views/diff/DiffContent.h"
#include "views/session/Pane.h"
#include "views/session/Prefetch.h"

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
    using NextDiff = Prefetch<DiffRequest, DiffContent>;

    void addControls();
    void addViewActions();
    void followSession();
    DiffMargins::Wanted wantedMargins(int step) const;
    DiffRequest requestFor(const Trace& trace, const Selection& selection) const;
    DiffLayout::Options layoutOptions() const;
    NextDiff::Work workFor(const Trace& trace, const DiffRequest& request, int instructionLimit) const;
    void startLoading(const Trace& trace, const DiffRequest& request, int instructionLimit);
    void offerRest(const Trace& trace, const DiffRequest& request, int instructionLimit, std::size_t parts);
    void present(const Trace& trace, const Selection& selection, DiffContent content);
    void prefetch(const Trace& trace);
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
    int revision_ = 0; ///< of the facts that the margins show, or are about to
    std::optional<Selection> presented_;
    std::optional<DiffRequest> shown_;
    std::optional<LinePointer> awaited_; ///< to show once its function is in
    NextDiff next_;
    LatestJob loading_;
    LatestJob completing_{LatestJob::Pace::Later};
    LatestJob annotating_{LatestJob::Pace::Later};
};

} // namespace irscope

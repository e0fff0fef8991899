// What the selected step, pass or range of steps did to the IR.
#pragma once

#include "core/analysis/StepDiff.h"
#include "core/diff/DiffLayout.h"
#include "views/diff/DiffMargins.h"
#include "views/session/Pane.h"

class QLabel;

namespace irscope {

class DiffView;
class FindBar;
class KernelFollower;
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

    void addControls();
    void addViewActions();
    void followSession();
    DiffMargins::Wanted wantedMargins() const;
    DiffLayout::Options layoutOptions() const;
    void serve(const Trace& trace, const Request& request, int helping);
    void offerRest(const Trace& trace, const Request& request, int helping, std::size_t parts);
    static Result<Content> load(const Trace& trace, const Functions& functions, const Request& request,
                                int helping, const DiffLayout::Options& options, const std::stop_token& stop);
    void present(const Trace& trace, const Selection& selection, Content content);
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
    QLabel* hunkLabel_;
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
    LatestJob loading_;
    LatestJob completing_{LatestJob::Pace::Later};
};

} // namespace irscope

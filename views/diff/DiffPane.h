// What the selected step, pass or range of steps did to the IR.
#pragma once

#include "core/analysis/Offence.h"
#include "core/diff/Comparison.h"
#include "views/session/Pane.h"

namespace irscope {

class DiffView;
class FindBar;

class DiffPane : public Pane {
    Q_OBJECT

public:
    explicit DiffPane(Session& session);

    void startFind() override;

protected:
    void refresh(const Trace& trace, const Selection& selection) override;
    void reset() override;

private:
    /// All that decides what the pane shows.
    struct Request {
        Selection selection;
        DiffOptions options;
        std::size_t runs = 0; ///< of a whole pass, which grow while recording
        bool blames = false;

        bool operator==(const Request&) const = default;
    };

    struct Content {
        std::vector<Section> sections;
        std::size_t partsLeft = 0;
        QString notice;
        std::optional<Offence> offence;
        std::vector<std::array<std::vector<int>, 2>> blame; ///< by section, side and line
    };

    void serve(const Trace& trace, const Request& request, int helping);
    void offerRest(const Trace& trace, const Request& request, int helping, std::size_t parts);
    static Result<Content> load(const Trace& trace, const Request& request, int helping,
                                const std::stop_token& stop);
    void present(const Trace& trace, const Selection& selection, Content content);
    void addViewActions();
    void unfoldMatches();
    void followCaret();
    void breakAtCaret();
    std::optional<LinePointer> followedLine(const std::vector<Section>& sections) const;

    DiffView* view_;
    FindBar* findBar_;
    QAction* unified_;
    QAction* folded_;
    QAction* debugInfo_;
    QAction* attachments_;
    QAction* raw_;
    QAction* blame_;
    std::optional<Selection> presented_;
    std::optional<Request> shown_;
    std::optional<LinePointer> awaited_; ///< to show once its function is in
    LatestJob loading_;
    LatestJob completing_{LatestJob::Pace::Later};
};

} // namespace irscope

// The passes that moved the current kernel's peak pressure, and the values that are live at one line.
#pragma once

#include "core/history/History.h"
#include "core/pressure/Peaks.h"
#include "views/session/Pane.h"

namespace irscope {

class ElidedLabel;
class KernelFollower;
class SourceMap;
class Table;

class RegistersPane : public Pane {
    Q_OBJECT

public:
    explicit RegistersPane(Session& session);

protected:
    void refresh(const Trace& trace, const Selection& selection) override;
    void reset() override;
    void hideEvent(QHideEvent* /*event*/) override { isOpen_ = false; }

private:
    /// A line of the assembly if `listing` is set; else of a version of a function, whose peak is line -1.
    struct Place {
        history::Spot spot{.line = -1};
        Pressure::Ptr listing;

        bool operator==(const Place&) const = default;
    };

    struct Content {
        Place place;
        QString heading;
        std::vector<LiveValue> values;
        std::vector<std::array<QString, 3>>
            texts; ///< of each value: its size, its definition, and its source line
    };

    static Result<Content> load(const Trace& trace, Place place, const SourceMap* map);
    void listPasses(const Trace& trace);
    void listValues(const Result<Content>& content);
    void goTo(int LiveValue::* line);

    KernelFollower& kernel_;
    ElidedLabel* heading_;
    Table* passes_;
    Table* values_;
    std::shared_ptr<const Peaks> peaks_;
    std::vector<int> steps_; ///< of the rows of `passes_`
    std::optional<Place> picked_;
    std::optional<std::tuple<Place, int, bool>>
        requested_; ///< with the facts' revision, and whether there is a source map
    Content content_;
    bool isGoing_ = false; ///< to a value's line, which must not replace the list
    bool isOpen_ = false;  ///< opening the pane turns the switch on
    LatestJob loading_{LatestJob::Pace::Long};
};

} // namespace irscope

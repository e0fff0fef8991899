// The source line that the user picked last, in the source itself, in the diff or in the assembly.
#pragma once

#include "core/source/SourceLinks.h"
#include "views/session/Session.h"

namespace irscope {

class SourceFollower : public QObject {
    Q_OBJECT

public:
    enum class PickedIn : std::uint8_t { Source, Diff, Assembly };

    /// The session's one follower, which the panes share.
    static SourceFollower& of(Session& session);

    /// The first of these instructions that has a source line counts. `inferred` is true if the link to them
    /// was itself inferred.
    void pickInstructions(PickedIn pane, std::vector<history::Spot> instructions, bool inferred = false);

    /// With `mayChangeFunction`, a line that has code only in another function selects that function.
    void pickLine(SourceLine line, bool mayChangeFunction);

    /// What was picked in that pane has no source line.
    void clear(PickedIn pane = PickedIn::Source);

    /// For a line that the compiler has named. Its code is not looked for.
    void showLine(SourceLine line);

    /// Goes to an instruction in the diff, and follows it as a click there would.
    void visit(const history::Spot& instruction);

    /// Has the map made although nothing is picked.
    void wantMap();

    PickedIn pickedIn() const { return pickedIn_; }
    const std::optional<SourceLine>& line() const { return line_; }

    /// The line's code in the diff, once that is known, until another step is selected.
    const std::optional<CodeLines>& code() const { return code_; }

    /// A sentence on what the follower is waiting for, or on why there is no line. It is empty otherwise.
    const QString& status() const { return status_; }
    bool needsReplay() const { return needsReplay_; }

    /// Null until something was picked and the map has been made.
    const std::shared_ptr<const SourceMap>& map() const { return map_; }

Q_SIGNALS:
    void changed();

private:
    explicit SourceFollower(Session& session);

    void begin(PickedIn pane, std::function<void()> work);
    void loadMap();
    void lightCode(bool mayChangeFunction);
    void report(const QString& status);

    Session& session_;
    std::shared_ptr<const SourceMap> map_;
    bool isLoading_ = false;
    bool needsReplay_ = false;
    std::optional<Error> failure_;
    std::function<void()> waiting_; ///< for the map

    PickedIn pickedIn_ = PickedIn::Source;
    std::optional<SourceLine> line_;
    std::optional<CodeLines> code_;
    QString status_;
    LatestJob loading_{LatestJob::Pace::Later};
    LatestJob searching_{LatestJob::Pace::Long};
};

} // namespace irscope

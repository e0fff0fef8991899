// An editor for one listing, which may hide some of its lines. Its callers speak of the listing's own lines.
//
// It brackets loops in the margin, lights the accesses to a register that is clicked, and follows branches.
#pragma once

#include "core/assembly/ReadableListing.h"
#include "core/pressure/Pressure.h"
#include "views/session/LatestJob.h"
#include "views/text/CodeView.h"

namespace irscope {

class ListingEditor : public CodeView {
    Q_OBJECT

public:
    explicit ListingEditor(const QString& name);

    /// Null empties it. The pressure is that of the whole listing, and is shown in the margin.
    void setListing(std::shared_ptr<const ReadableListing> listing, Pressure::Ptr pressure = nullptr);
    const Pressure::Ptr& pressure() const { return pressure_; }

    /// Puts the caret there, without picking the line.
    void goTo(int line);

    /// Shades these lines and no others, and brings the first into sight if `scroll`.
    void setLinked(const std::vector<int>& lines, bool scroll);

    bool hasSpills() const { return !listing_->spillGroups.empty(); }

    /// Goes to the first line of the next or the previous group of spills, round the ends, and gives its
    /// lines.
    std::vector<int> goToSpills(int direction);

    int currentLine() const { return originOf(caret().line); }

Q_SIGNALS:
    /// By mouse or keys.
    void linePicked(int line);
    /// A line on the register, the branch or the spills that the user has just gone to; empty when they
    /// leave.
    void explained(const QString& text);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    int originOf(int shown) const;
    void pick(int shown);
    void goToPeak();
    void activate(Position position);
    void lightRegisterAt(Position position);

    std::shared_ptr<const ReadableListing> listing_ = std::make_shared<ReadableListing>();
    Pressure::Ptr pressure_;
    std::vector<int> jumpedFrom_;
    LatestJob searching_{LatestJob::Pace::Long};
};

} // namespace irscope

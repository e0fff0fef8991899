// A kernel's assembly, vISA and final IR, whose lines light one another and the source line that they come
// from.
#pragma once

#include "core/assembly/Links.h"
#include "core/assembly/ReadableListing.h"
#include "core/pressure/Pressure.h"
#include "views/session/Session.h"

#include <QWidget>

class QLabel;

namespace irscope {

class ElidedLabel;
class FindBar;
class ListingEditor;
class SourceFollower;

class LinkedListings : public QWidget {
    Q_OBJECT

public:
    /// The links of one kernel, with their texts made ready to show.
    struct Linked {
        Links links;
        std::shared_ptr<const ReadableListing> visa;
        std::shared_ptr<const ReadableListing> ir;
    };

    explicit LinkedListings(Session& session);

    /// Drops the links, and the picked line too unless the kernel is the same.
    void setAssembly(const QString& kernel, std::shared_ptr<const ReadableListing> listing,
                     Pressure::Ptr pressure = nullptr, bool isSass = false);
    void setLinks(std::shared_ptr<const Linked> linked);

    /// `showsLevels` opens the vISA and the IR below the main listing, which is the vISA if `visaFirst`.
    void arrange(bool visaFirst, bool showsLevels);

    /// Whether a line was picked, here or in the source, that only the links can answer for.
    bool wantsLinks() const;

    bool hasSpills() const;
    void goToSpills(int direction);
    void startFind();

Q_SIGNALS:
    void linksWanted();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Pick {
        Links::Level level;
        std::vector<int> lines; ///< one, or a group of spills
        bool isSpills = false;
    };

    void pick(const Pick& picked);
    void addActions();
    void showPanels();
    void follow(bool scrollOwn);
    void followHistory(Links::Level level, int line);
    void followSource();
    void setOrigin(const QString& text);

    Session& session_;
    SourceFollower& follower_;
    std::array<ListingEditor*, Links::LevelCount> editors_;
    std::array<QWidget*, Links::LevelCount> panels_{};
    std::array<FindBar*, Links::LevelCount> findBars_{};
    QLabel* middleTitle_;
    ElidedLabel* explanation_; ///< of a register, a jump or a group of spills
    ElidedLabel* origin_;
    ElidedLabel* source_;

    QString kernel_;
    std::shared_ptr<const Linked> linked_;
    std::optional<Pick> picked_;
    bool isSass_ = false;
    bool visaFirst_ = false;
    bool showsLevels_ = false;
    bool isNearby_ = false; ///< the origin is that of an instruction beside the picked spills
    LatestJob lighting_{LatestJob::Pace::Long};
};

} // namespace irscope

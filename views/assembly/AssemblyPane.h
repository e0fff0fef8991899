// The assembly of one kernel at a time, its figures, and the vISA and IR that each line was made from.
#pragma once

#include "core/assembly/Links.h"
#include "core/assembly/Statistics.h"
#include "views/session/Pane.h"

class QComboBox;
class QLabel;

namespace irscope {

class FindBar;
class ListingEditor;

class AssemblyPane : public Pane {
    Q_OBJECT

public:
    explicit AssemblyPane(Session& session);

    void startFind() override;

protected:
    void refresh(const Trace& trace, const Selection& selection) override;
    void reset() override;

private:
    struct Content {
        std::vector<Artifact> listings;
        std::vector<KernelStatistics> statistics;
    };

    /// All that decides what the editors show.
    struct Shown {
        int kernel;
        bool visa;
        bool compact;
        bool linked;
        bool mayReplay;

        bool operator==(const Shown&) const = default;
    };

    void explainAbsence(const Trace& trace);
    void load(const Trace& trace);
    void showKernel(const Trace& trace, const Shown& wanted);
    void showLinks(const Shown& wanted, Links links);
    void follow(Links::Level level, int line, bool scrollOwn = false);
    void followHistory(Links::Level level, int line);

    QComboBox* kinds_;
    QComboBox* kernels_;
    QAction* kindsAction_ = nullptr;
    QAction* nextSpill_ = nullptr;
    QAction* compact_ = nullptr;
    QAction* linked_ = nullptr;
    QLabel* figures_;
    std::array<ListingEditor*, Links::LevelCount> editors_;
    std::array<QWidget*, Links::LevelCount> panels_{};
    std::array<FindBar*, Links::LevelCount> findBars_{};

    bool requested_ = false;
    Content content_;
    std::optional<Links> links_;
    std::optional<std::pair<Links::Level, int>> picked_;
    QString followed_; ///< the function that the kernel list last followed
    std::optional<Shown> shown_;
    LatestJob loading_{LatestJob::Pace::Later};
    LatestJob linking_{LatestJob::Pace::Later};
};

} // namespace irscope

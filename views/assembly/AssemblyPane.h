// The assembly that holds the current function, under its figures.
#pragma once

#include "core/assembly/Statistics.h"
#include "views/session/Pane.h"

#include <QSet>

class QComboBox;

namespace irscope {

class FigureStrip;
class LinkedListings;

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
        QStringList symbols; ///< of the listings and the statistics, in their order
        std::vector<Artifact> listings;
        std::vector<KernelStatistics> statistics;
        QSet<QString> called;
    };

    /// A listing, and whether it is compact.
    using Shown = std::pair<QString, bool>;

    void addControls();
    ListingKind chosenKind() const;
    void dropContent();
    void explainAbsence(const Trace& trace);
    bool enterFinalizer(const Trace& trace, const QString& kernel);
    void load(const Trace& trace);
    void listKernels(const QString& shown);
    void chooseKernel(const QString& symbol);
    void showListing(const Trace& trace, const Shown& wanted);
    void loadLinks(const Trace& trace, const Shown& wanted);

    QComboBox* kinds_;
    QComboBox* kernels_;
    FigureStrip* figures_;
    LinkedListings* listings_;
    QAction* kindsAction_ = nullptr;
    QAction* nextSpill_ = nullptr;
    QAction* finalizer_ = nullptr;
    QAction* compact_ = nullptr;
    QAction* linked_ = nullptr;
    QAction* helpers_ = nullptr;

    bool prefersSass_ = false; ///< it lasts from run to run
    bool showsSass_ = false;
    bool awaitsFinalizer_ = false;
    bool requested_ = false;
    std::shared_ptr<const Content> content_;
    QString chosen_; ///< in the list, by the user; it is shown even if kernels hold its code too
    std::optional<Shown> wanted_;
    std::optional<Shown> shown_;
    bool linksRequested_ = false;
    QString linkWarning_;
    LatestJob loading_{LatestJob::Pace::Later};
    LatestJob reading_{LatestJob::Pace::Later};
    LatestJob linking_{LatestJob::Pace::Later};
};

} // namespace irscope

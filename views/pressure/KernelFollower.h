// The pressure and the divergence of the current kernel. They cost a replay, so they are worked out only
// while one of the two switches is on, and once for all panes.
#pragma once

#include "core/pressure/Peaks.h"
#include "views/session/Session.h"

class QAction;

namespace irscope {

class Notice;

class KernelFollower : public QObject {
    Q_OBJECT

public:
    /// The session's one follower, which the panes share.
    static KernelFollower& of(Session& session);

    QAction& pressureSwitch() const { return *pressure_; }
    QAction& divergenceSwitch() const { return *divergence_; }

    /// The current function, or the kernel that holds it if it ends up with no code of its own.
    const QString& kernel() const { return kernel_; }

    /// Of that kernel; null while the switch is off, or the work goes on.
    const std::shared_ptr<const Peaks>& peaks() const { return peaks_; }

    /// It grows whenever the trace may have got more facts.
    int revision() const { return revision_; }

    /// Says what is being waited for, or what has failed. False if there is nothing to say.
    bool explainIn(Notice& notice) const;

Q_SIGNALS:
    void changed();
    /// By the user. The line is one of that listing's.
    void assemblyLinePicked(const irscope::Pressure::Ptr& pressure, int line);
    void assemblyLinePointedAt(int line);

private:
    explicit KernelFollower(Session& session);

    QAction* addSwitch(const char* name, const QString& text, const QString& tip);
    void update();

    Session& session_;
    QAction* pressure_;
    QAction* divergence_;
    QString kernel_;
    std::optional<std::tuple<QString, bool, bool>>
        requested_; ///< the kernel, whether for its peaks, and whether it may replay
    std::shared_ptr<const Peaks> peaks_;
    int revision_ = 0;
    QString activity_;
    std::optional<Error> failure_;
    LatestJob working_{LatestJob::Pace::Later};
};

} // namespace irscope

#include "views/pressure/KernelFollower.h"

#include "core/replay/Uniformity.h"
#include "views/session/FactLoader.h"
#include "views/session/Notice.h"

#include <QAction>

namespace irscope {

KernelFollower& KernelFollower::of(Session& session) {
    auto* follower = session.findChild<KernelFollower*>(QString(), Qt::FindDirectChildrenOnly);
    return follower != nullptr ? *follower : *new KernelFollower(session);
}

KernelFollower::KernelFollower(Session& session)
    : QObject(&session), session_(session),
      pressure_(addSwitch("pressure", tr("Pressure"),
                          tr("Show the live registers beside each line, and their peak over the pipeline. P "
                             "goes to the peak."))),
      divergence_(addSwitch(
          "divergence", tr("Divergence"),
          tr("Mark divergent values (◆) and branches (◀▶), and loops with their trips. W says why."))) {
    connect(&session, &Session::runReplaced, this, [this] { requested_.reset(); });
    for (const auto signal :
         {&Session::traceChanged, &Session::selectionChanged, &Session::currentFunctionChanged})
        connect(&session, signal, this, &KernelFollower::update);
}

QAction* KernelFollower::addSwitch(const char* name, const QString& text, const QString& tip) {
    auto* action = new QAction(text, this);
    action->setObjectName(name);
    action->setCheckable(true);
    action->setToolTip(tip);
    connect(action, &QAction::toggled, this, [this] {
        update();
        Q_EMIT changed();
    });
    return action;
}

void KernelFollower::update() {
    const std::optional<Trace>& trace = session_.trace();
    if (!trace || session_.isRecording() || (!pressure_->isChecked() && !divergence_->isChecked())) {
        working_.cancel();
        requested_.reset();
        if (std::exchange(peaks_, nullptr))
            Q_EMIT changed();
        return;
    }
    const Functions& functions = *session_.functions();
    const QString& function = session_.currentFunction();
    const bool hasOwnCode = functions.roleOf(function) != Functions::Role::Twin &&
                            trace->timeline().findPart(PartKind::MachineFunction, function);
    const QStringList holders = hasOwnCode ? QStringList() : functions.kernelsHolding(function);
    kernel_ = holders.empty() ? function : holders.contains(kernel_) ? kernel_ : holders.front();

    const std::optional<Permit> permit = session_.permit();
    const std::tuple wanted(kernel_, pressure_->isChecked(), permit.has_value());
    if (std::exchange(requested_, wanted) == wanted)
        return;
    const Uniformity fact(kernel_);
    peaks_.reset();
    failure_.reset();
    activity_ = permit && fact.isFetchableIn(*trace) ? fact.activity() : tr("Counting registers…");
    Q_EMIT changed();
    working_.start(
        [trace = *trace, fact, permit, kernel = kernel_,
         wantsPeaks = pressure_->isChecked()](const std::stop_token& stop) {
            const Result<> fetched =
                permit ? fact.fetch(trace, {.permit = *permit, .stop = stop}) : Result<>();
            const Result<Peaks> peaks = wantsPeaks ? Peaks::of(trace, kernel, stop) : Peaks();
            return std::pair(peaks && wantsPeaks ? std::make_shared<const Peaks>(*peaks) : nullptr,
                             !peaks     ? std::optional(peaks.error())
                             : !fetched ? std::optional(fetched.error())
                                        : std::nullopt);
        },
        [this](std::pair<std::shared_ptr<const Peaks>, std::optional<Error>> result) {
            std::tie(peaks_, failure_) = std::move(result);
            activity_.clear();
            ++revision_;
            Q_EMIT changed();
        });
}

bool KernelFollower::explainIn(Notice& notice) const {
    const std::optional<Trace>& trace = session_.trace();
    if (session_.isRecording())
        notice.inform(tr("This comes when the compiler has finished."));
    else if (!activity_.isEmpty() && requested_)
        notice.inform(activity_);
    else if (failure_)
        notice.warn(*failure_);
    else if (const Uniformity fact(kernel_); trace && !session_.permit() && fact.isFetchableIn(*trace))
        offerReplay(notice, session_, fact.offer());
    else
        return false;
    return true;
}

} // namespace irscope

#include "views/session/FactLoader.h"

#include "views/session/Notice.h"
#include "views/session/Session.h"
#include "views/text/PlainMessageBox.h"

namespace irscope {

FactLoader::FactLoader(Session& session, Notice& notice, std::function<void()> onFetched)
    : session_(session), notice_(notice), onFetched_(std::move(onFetched)) {}

void FactLoader::reset() {
    fetching_.cancel();
    underWay_.reset();
    outcomes_.clear();
}

bool FactLoader::requireShared(const std::shared_ptr<const Fact>& fact, const QString& preface) {
    const std::optional<Trace>& trace = session_.trace();
    if (!trace || !fact->isFetchableIn(*trace))
        return true;
    const auto prefaced = [&](const QString& text) { return (preface + u' ' + text).trimmed(); };
    if (const auto outcome = outcomes_.find(fact->key()); outcome != outcomes_.end()) {
        if (!outcome->second)
            notice_.warn(prefaced(toSentences(outcome->second.error())));
        return outcome->second.has_value();
    }
    const std::optional<Permit> permit = session_.permit();
    if (!permit) {
        offerReplay(notice_, session_, prefaced(fact->offer()));
        return false;
    }
    notice_.inform(prefaced(fact->activity()));
    if (underWay_ && (underWay_->key() == fact->key() || underWay_->isWorthFinishing()))
        return false;
    underWay_ = fact;
    fetching_.start(
        [fact, run = *trace, permit = *permit](const std::stop_token& stop) {
            return fact->fetch(run, {.permit = permit, .stop = stop});
        },
        [this](Result<> outcome) {
            outcomes_[std::exchange(underWay_, nullptr)->key()] = std::move(outcome);
            onFetched_();
            session_.reloadTrace();
        });
    return false;
}

void offerReplay(Notice& notice, Session& session, const QString& text) {
    notice.inform(text);
    notice.addButton(Notice::tr("Replay"), [&notice, &session] {
        if (const std::optional<Permit> permit = askForConsent(&notice, session))
            session.allowReplays(*permit);
    });
}

std::optional<Permit> askForConsent(QWidget* parent, const Session& session) {
    const std::optional<Trace>& trace = session.trace();
    if (!trace || session.permit())
        return session.permit().value_or(Permit());
    return Permit::ask(*trace, [parent](const QString& risk) {
        PlainMessageBox question(
            QMessageBox::Warning, Notice::tr("Run the compiler?"),
            Notice::tr("Take care: %1. These can load other programs.\n\nRun it all the same?").arg(risk),
            QMessageBox::Yes | QMessageBox::No, parent);
        question.setDefaultButton(QMessageBox::No);
        return question.exec() == QMessageBox::Yes;
    });
}

} // namespace irscope

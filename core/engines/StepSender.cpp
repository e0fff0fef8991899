#include "core/engines/StepSender.h"

#include <ranges>
#include <set>

namespace irscope {
namespace {

std::vector<protocol::Change> lastOfEachPart(std::vector<protocol::Change> changes) {
    std::set<std::pair<protocol::PartKind, std::string>> seen;
    std::vector<protocol::Change> kept;
    for (protocol::Change& change : std::views::reverse(changes))
        if (seen.emplace(change.kind, change.name).second)
            kept.push_back(std::move(change));
    std::ranges::reverse(kept);
    return kept;
}

} // namespace

Result<> StepSender::send(protocol::PassDeclared pass, protocol::StepStarted started,
                          protocol::StepFinished finished) {
    const auto [place, isNew] =
        places_.try_emplace({pass.stage, pass.key(), pass.occurrence}, places_.size());
    started.pass = place->second;
    finished.changes = lastOfEachPart(std::move(finished.changes));
    if (isNew)
        TRY(listener_.onEvent(std::move(pass)));
    TRY(listener_.onEvent(std::move(started)));
    TRY(listener_.onEvent(std::move(finished)));
    return listener_.onTick();
}

} // namespace irscope

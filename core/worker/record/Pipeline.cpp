#include "core/worker/record/Pipeline.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace irscope::worker {
namespace {

bool matches(const protocol::Skip& skip, const protocol::PassDeclared& pass) {
    return (skip.pass == pass.argument || skip.pass == pass.name) &&
           (skip.occurrence == 0 || skip.occurrence == pass.occurrence);
}

} // namespace

protocol::PassDeclared Pipeline::place(protocol::PassDeclared pass) {
    pass.occurrence = ++occurrences_[pass.key()];
    return pass;
}

PassId Pipeline::declare(protocol::PassDeclared placed) {
    placed.stage = stage_;
    placed.stageKind = stageKind_;
    channel_.send(placed);
    passes_.push_back(std::move(placed));
    return static_cast<PassId>(passes_.size() - 1);
}

PassId Pipeline::betweenPasses() {
    if (!betweenPasses_.contains(stage_))
        betweenPasses_[stage_] =
            add({.name = protocol::kBetweenPasses, .kind = protocol::StepKind::Interlude});
    return betweenPasses_[stage_];
}

PassId Pipeline::interludeOf(PassId pass, Interlude kind) {
    const auto [entry, isNew] = interludes_.try_emplace({pass, kind});
    if (isNew)
        entry->second =
            add({.name = kind == Interlude::Requirements ? "(required by " + passes_[pass].key() + ')'
                                                         : '(' + passes_[pass].key() + " on a declaration)",
                 .unitKind = passes_[pass].unitKind,
                 .kind = protocol::StepKind::Interlude});
    return entry->second;
}

bool Pipeline::wantsSkipped(const protocol::PassDeclared& pass) const {
    const protocol::Request& request = channel_.request();
    const auto isMeant = [&](const protocol::Skip& skip) { return matches(skip, pass); };
    return std::ranges::any_of(request.skips, isMeant) ||
           (stepCount_ >= request.omission.fromStep && std::ranges::any_of(request.omission.passes, isMeant));
}

void Pipeline::noteRun(PassId pass, protocol::Status status) {
    (status == protocol::Status::Skipped ? skipped_ : ran_).insert(pass);
}

void Pipeline::noteStep(PassId pass, protocol::Status status) {
    ++stepCount_;
    noteRun(pass, status);
}

void Pipeline::checkSkips() const {
    for (const protocol::Skip& skip : channel_.request().skips) {
        const auto isMeant = [&](PassId pass) { return matches(skip, passes_[pass]); };
        if (llvm::any_of(skipped_, isMeant))
            continue;
        if (llvm::any_of(ran_, isMeant))
            channel_.reject(
                {.cause = "the compiler requires the pass '" + skip.pass + "', so it cannot be skipped",
                 .remedy = "Leave out this --skip."});
        if (std::ranges::any_of(passes_, [&](const auto& pass) { return matches(skip, pass); }))
            continue;

        if (const auto count = occurrences_.find(skip.pass); count != occurrences_.end())
            channel_.reject({.cause = "cannot skip occurrence " + std::to_string(skip.occurrence) + " of '" +
                                      skip.pass + "': the last one is #" + std::to_string(count->second),
                             .remedy = "`irscope steps` lists the occurrences."});
        if (mentioned_.contains(skip.pass))
            continue;
        protocol::Rejected unknown{.cause = "cannot skip '" + skip.pass + "': this pipeline has no such pass",
                                   .unknownName = skip.pass,
                                   .validNames = {mentioned_.begin(), mentioned_.end()}};
        for (const auto& [name, count] : occurrences_)
            unknown.validNames.push_back(name);
        channel_.reject(std::move(unknown));
    }
}

} // namespace irscope::worker

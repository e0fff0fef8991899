// Runs one request in a worker process, within limits, and tells how it ended.
#pragma once

#include "core/engines/Installation.h"
#include "core/job/Job.h"
#include "core/support/Program.h"

#include <functional>
#include <stop_token>

namespace irscope {

/// The job's --timeout and --memory-limit.
Limits limitsOf(const JobOptions& options, std::stop_token stop = {});

struct ProcessOptions {
    QString directory;
    QStringList environment; ///< K=V, on top of irscope's own
    bool confined = false;   ///< it can write only to its scratch folder
    Limits limits = limitsOf({});
    /// An OpenCL C input. If it has stored headers, the worker runs in a copy of its folder, and not in
    /// `directory`.
    const Input* source = nullptr;
};

struct Listener {
    /// An error from either ends the worker.
    std::function<Result<>(protocol::Event&&)> onEvent;
    /// Called many times a second, whether or not the worker has anything to say.
    std::function<Result<>()> onTick = [] { return Result<>(); };
};

struct Ending {
    enum class Kind : std::uint8_t { Done, Cancelled, Died };

    Kind kind = Kind::Done;
    /// For `Died`: what the step that was running should say.
    protocol::Status status = protocol::Status::Ok;
    protocol::StepLog log;

    /// Of a compiler that did not succeed. `who` names it in the message, unless that is empty.
    static Ending of(const Exit& exit, const QString& who = {});
};

/// Blocks until the worker has gone. The worker cannot outlive the calling thread.
Result<Ending> runWorker(const Engine& engine, protocol::Request request, const ProcessOptions& process,
                         const Listener& listener);

/// A worker's rejection, with its place in the input or in one of the headers.
Error toError(const protocol::Rejected& rejection, const Input& input);

/// For a worker that died where no step can take the blame.
Error toError(const Ending& death);

/// For requests whose answer is one event.
template <typename Answer>
Result<Answer> ask(const Engine& engine, protocol::Request request, const Input& input = {},
                   const Limits& limits = limitsOf({})) {
    std::optional<Answer> answer;
    const auto onEvent = [&](protocol::Event&& event) -> Result<> {
        if (const auto* rejection = std::get_if<protocol::Rejected>(&event))
            return fail(toError(*rejection, input));
        if (auto* wanted = std::get_if<Answer>(&event))
            answer = std::move(*wanted);
        return {};
    };
    const Ending ending =
        TRY(runWorker(engine, std::move(request), {.limits = limits}, {.onEvent = onEvent}));
    if (!answer)
        return fail(toError(ending));
    return *std::move(answer);
}

} // namespace irscope

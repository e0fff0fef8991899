// Runs one request in a worker process, within limits, and tells how it ended.
#pragma once

#include "core/engines/Events.h"

namespace irscope {

struct ProcessOptions {
    QString directory;
    QStringList environment; ///< K=V, on top of irscope's own
    bool confined = false;   ///< it can write only to its scratch folder
    Limits limits = limitsOf({});
    /// An OpenCL C input. If it has stored headers, the worker runs in a copy of its folder, and not in
    /// `directory`.
    const Input* source = nullptr;
};

/// Blocks until the worker has gone. The worker cannot outlive the calling thread.
Result<Ending> runWorker(const QString& program, protocol::Request request, const ProcessOptions& process,
                         const Listener& listener);

/// For requests whose answer is one event.
template <typename Answer>
Result<Answer> ask(const QString& program, protocol::Request request, const Input& input = {},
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
        TRY(runWorker(program, std::move(request), {.limits = limits}, {.onEvent = onEvent}));
    if (!answer)
        return fail(toError(ending));
    return *std::move(answer);
}

} // namespace irscope

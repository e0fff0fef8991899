// Hands out steps that irscope has put together from a compiler's output, as a worker would have sent them.
#pragma once

#include "core/engines/Events.h"

#include <map>

namespace irscope {

class StepSender {
public:
    explicit StepSender(const Listener& listener) : listener_(listener) {}

    /// A place that has the same stage, name and occurrence as an earlier one is that one. Of several changes
    /// to one part, only the last counts.
    Result<> send(protocol::PassDeclared pass, protocol::StepStarted started,
                  protocol::StepFinished finished);

private:
    const Listener& listener_;
    std::map<std::tuple<std::string, std::string, std::uint32_t>, std::uint32_t> places_;
};

} // namespace irscope

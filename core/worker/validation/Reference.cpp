#include "core/worker/validation/Reference.h"

namespace irscope::worker::validation {

Reference::Reference(const std::vector<Program>& versions, Channel& channel) {
    const protocol::KernelRequest& request = channel.request().kernel;
    const auto isUnsupported = [](const Outcome& outcome) {
        return outcome.fault && outcome.fault->kind == Fault::Kind::Unsupported;
    };
    first.expected.fault =
        Fault{.message = versions.empty() ? "a kernel without IR" : versions.front().unreadable};
    for (std::uint32_t each = 0; each < versions.size() && versions[each].unreadable.empty(); ++each) {
        // One short run tells whether the version still has what stopped the first.
        if (signature &&
            isUnsupported(execute(versions[each], signature->platform(), first.dispatch,
                                  {.instructionLimit = request.instructionLimit, .survivesFaults = true})))
            continue;
        auto candidate = std::make_unique<Signature>(versions[each], request);
        protocol::Launch launch = request.launch;
        if (std::optional<protocol::Rejected> rejection = candidate->arrange(launch))
            channel.reject(*std::move(rejection));
        auto made = std::make_unique<Launches>(versions[each], *candidate, std::move(launch),
                                               request.instructionLimit);
        Case found = made->first();
        if (signature && isUnsupported(found.expected))
            return;
        index = each;
        first = std::move(found);
        launches = std::move(made);
        signature = std::move(candidate);
        if (!isUnsupported(first.expected))
            return;
    }
}

} // namespace irscope::worker::validation

// The version of a kernel that the others are compared with: the first that the interpreter can run.
#pragma once

#include "core/worker/Channel.h"
#include "core/worker/validation/Launches.h"

namespace irscope::worker::validation {

class Reference {
public:
    /// Rejects the request if its launch does not fit the kernel.
    Reference(const std::vector<Program>& versions, Channel& channel);

    /// If no version can be run, these are of the first, and `first` has the fault that says why.
    std::uint32_t index = 0;
    Case first;
    std::unique_ptr<Signature> signature;
    std::unique_ptr<Launches> launches;
};

} // namespace irscope::worker::validation

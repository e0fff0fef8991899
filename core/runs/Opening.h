// From what the user names to a file and its options: a command names its source, and a database has a
// source's command.
#pragma once

#include "core/job/Options.h"

#include <stop_token>

namespace irscope {

struct Opening {
    QString path; ///< empty for a command whose source is still to be found
    JobOptions options;
    QString database; ///< if set, the command is from there and not from the user, who has to agree to it

    /// Whether the path can be loaded, and run with the options.
    bool isResolved() const;
    /// One step towards that. Where there is a choice, the error lists it, and `JobOptions::program` makes
    /// it.
    Result<Opening> next(const std::stop_token& stop = {}) const;
    /// What the user would agree to.
    QString describeCommand() const;
};

} // namespace irscope

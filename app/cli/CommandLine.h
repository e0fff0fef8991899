// The `irscope` command line. Each command parses its arguments, calls core/, and prints.
#pragma once

#include "core/job/Job.h"

#include <variant>

namespace irscope::cli {

/// No command was given.
struct WindowRequest {
    QString input;
    JobOptions job;
    QString step;
    bool isTrusted = false; ///< a database's command runs without a question
};

/// Runs the command and returns its exit status, or leaves it to the caller to open the window.
std::variant<int, WindowRequest> run(int argc, char** argv);

} // namespace irscope::cli

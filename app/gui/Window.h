// Runs the window until the user closes it.
#pragma once

#include "app/cli/CommandLine.h"

namespace irscope::gui {

/// Returns the exit status.
int run(char* program, const cli::WindowRequest& request);

} // namespace irscope::gui

// irscope: one program for the command line and the window.
#include "app/cli/CommandLine.h"

int main(int argc, char** argv) {
    const std::variant<int, irscope::cli::WindowRequest> outcome = irscope::cli::run(argc, argv);
    return std::get<int>(outcome);
}

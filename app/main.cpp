// irscope: one program for the command line and the window.
#include "app/gui/Window.h"
#include "core/support/Heap.h"

int main(int argc, char** argv) {
    irscope::tuneHeap();
    const std::variant<int, irscope::cli::WindowRequest> outcome = irscope::cli::run(argc, argv);
    if (const int* status = std::get_if<int>(&outcome))
        return *status;
    return irscope::gui::run(argv[0], *std::get_if<irscope::cli::WindowRequest>(&outcome));
}

// irscope-worker-intel: the process in which the Intel Graphics Compiler runs.
#include "core/worker/Backtrace.h"
#include "core/worker/intel/Engine.h"

int main() {
    irscope::worker::Channel channel;
    irscope::worker::prepareBacktrace(channel.request().scratchFolder);
    irscope::worker::serveWithIgc(channel);
}

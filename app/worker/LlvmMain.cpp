// irscope-worker-llvm-N: the process in which one version of LLVM runs.
#include "core/worker/Backtrace.h"
#include "core/worker/llvm/Engine.h"

int main() {
    irscope::worker::Channel channel;
    irscope::worker::prepareBacktrace(channel.request().scratchFolder);
    irscope::worker::serveWithLlvm(channel);
}

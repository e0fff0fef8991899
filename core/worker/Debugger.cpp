#include "core/worker/Debugger.h"

#include <fstream>
#include <sys/prctl.h>
#include <unistd.h>

namespace irscope::worker {
namespace {

bool isTraced() {
    std::ifstream status("/proc/self/status");
    for (std::string line; std::getline(status, line);)
        if (line.starts_with("TracerPid:"))
            return line != "TracerPid:\t0";
    return false;
}

} // namespace

void awaitDebugger(Channel& channel) {
    prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY); // most systems let only a parent attach
    channel.send(protocol::AwaitingDebugger{.process = static_cast<std::uint32_t>(getpid())});
    channel.flush();
    while (!isTraced())
        usleep(20'000);
}

} // namespace irscope::worker

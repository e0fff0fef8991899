#include "core/job/Containers.h"

#include "core/protocol/Containers.h"
#include "core/protocol/Wire.h"
#include "core/support/Program.h"

namespace irscope {

bool isContainer(std::string_view bytes) {
    return protocol::containerOf(bytes) != protocol::Container::None;
}

Result<std::vector<protocol::File>> programsIn(std::string_view container) {
    const QString unbundler = findOwnProgram("irscope-unbundler");
    if (unbundler.isEmpty())
        return fail("this irscope cannot look into binaries, since it was built without LLVM",
                    "Install llvm-22-dev, and build irscope again.");
    const Captured run = TRY(captureProgram({.program = unbundler,
                                             .inputBytes = std::string(container),
                                             .limits = {.time = std::chrono::minutes(1), .memoryMb = 4096}}));
    auto programs = protocol::decode<std::vector<protocol::File>>(run.output);
    if (!programs)
        return fail("this binary is damaged: LLVM's reader " + run.exit.describe(), "Build it again.");
    return *std::move(programs);
}

} // namespace irscope

// libFuzzer's entry points. FUZZ_TARGET names the target, and the last argument is its corpus.
#include "core/support/Files.h"
#include "tests/fuzz/Targets.h"

#include <QDir>

#include <cstdint>

namespace {

const irscope::fuzz::Target& chosenTarget() {
    static const irscope::fuzz::Target& chosen = []() -> const irscope::fuzz::Target& {
        for (const irscope::fuzz::Target& target : irscope::fuzz::targets())
            if (qgetenv("FUZZ_TARGET") == target.name)
                return target;
        qFatal("FUZZ_TARGET names none of the targets in Targets.cpp");
    }();
    return chosen;
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer looks for these names
extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
    if (const QDir corpus((*arguments)[*count - 1]); corpus.mkpath("."))
        std::ignore = irscope::saveFile(corpus.filePath("seed"), chosenTarget().seed());
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    chosenTarget().check({reinterpret_cast<const char*>(bytes), size});
    return 0;
}
// NOLINTEND(readability-identifier-naming)

// Makes sense of what a dead worker left behind.
#pragma once

#include <QString>

#include <optional>

namespace irscope {

/// "crashed: Segmentation fault (SIGSEGV)"
std::string describeSignal(int signal);

std::string readOutputFrom(const QString& path, std::uint64_t offset);

/// With frames numbered and names demangled, and without the frames of the handler that wrote it.
std::string readBacktrace(const QString& path);

/// The pass that LLVM's own crash notes name. It serves where no probe announced one, as for an analysis.
struct Culprit {
    std::string pass;
    std::string function;
};
std::optional<Culprit> culpritIn(const std::string& backtrace);

} // namespace irscope

// Runs a kernel on the CPU under LLVM's own `lli`, so that a wrong result can be seen without irscope.
//
// That works for a kernel whose work-items can run one after the other, and that calls little but their ids.
// This code does not check that, so the caller must run the harness to see whether it works.
#pragma once

#include "core/validate/Validation.h"

namespace irscope::repro {

/// Arguments for `sed`, which turn a module for a GPU into one for the host.
QStringList editsForHost();

struct HostHarness {
    /// Its `main` runs the launch, and prints the bits of the element that differs, or else of the first that
    /// are written. It is empty for a launch that it cannot spell.
    std::string module;
    QString expected; ///< what it prints if `lli` agrees with the interpreter
};

HostHarness hostHarnessFor(const protocol::KernelExecuted& reference,
                           const std::optional<protocol::Difference>& difference);

} // namespace irscope::repro

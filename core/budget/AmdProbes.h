// Learns the limits of an AMD device from the compiler, by compiling empty kernels that each claim one
// resource.
#pragma once

#include "core/trace/Trace.h"

#include <map>
#include <stop_token>

namespace irscope::budget {

struct Probe {
    QString attributes;   ///< of the kernel, as LLVM IR spells them
    QString lastRegister; ///< "v63": it uses all of that class up to this one
    int localMemoryBytes = 0;

    bool operator<(const Probe& other) const {
        return std::tie(attributes, lastRegister, localMemoryBytes) <
               std::tie(other.attributes, other.lastRegister, other.localMemoryBytes);
    }
};

struct ProbeResult {
    int occupancy = 0;
    int scalarRegisters = 0; ///< with those that the compiler adds, such as `vcc`
    int vectorBudget = 0;
    int scalarBudget = 0;
    int accumulationBudget = 0;
};

class Probes {
public:
    Probes(const Job& job, std::stop_token stop) : job_(job), stop_(std::move(stop)) {}

    /// It is all zero until the next `compile`.
    const ProbeResult& operator[](const Probe& probe) { return results_[probe]; }

    /// Compiles those that have been asked for since the last call, all in one module. False if there are
    /// none.
    Result<bool> compile();

private:
    const Job& job_;
    std::stop_token stop_;
    std::map<Probe, ProbeResult> results_;
};

} // namespace irscope::budget

// NVIDIA's assembler, which alone knows the registers and spills that PTX ends up with.
#pragma once

#include "core/engines/Events.h"

namespace irscope {

struct Assembled {
    QString report;          ///< what `ptxas -v` says of each function
    std::string cubin;       ///< with the line of the PTX that each instruction is from
    bool isUnlinked = false; ///< each function was assembled by itself, since some are not in the module
};

/// With the options that the job's command gives to ptxas, as far as they only steer it.
Result<Assembled> assemblePtx(const std::string& ptx, const Job& job, const std::stop_token& stop);

} // namespace irscope

// What the arguments of a launch hold. Each element follows from the seed and its place alone, so a buffer
// can grow, and a launch can be saved as a few words.
#pragma once

#include "core/worker/interpreter/Numbers.h"

namespace irscope::worker::validation {

using namespace interpreter;

struct Draw {
    protocol::Fill fill = protocol::Fill::Zero; ///< neither `Numbers` nor `Bytes`
    Scalar type;
    Bits seed = 0;
    std::uint32_t argument = 0; ///< its position
    /// No infinity, NaN, subnormal or huge float is drawn. Fast-math promises nothing about those.
    bool isModerate = false;

    Bits operator[](std::uint64_t element) const;
};

} // namespace irscope::worker::validation

// Where an input comes from, as far as the files that its maker left beside it tell.
#pragma once

#include "core/protocol/Request.h"

#include <QString>

namespace irscope {

struct Provenance {
    std::vector<protocol::Ancestor> ancestors; ///< the oldest first
    QString maker;                             ///< "Triton" or "XLA"
    std::string assembly;                      ///< what the maker's own LLVM made of the input
    bool isOptimized = false;                  ///< the maker has run its optimiser already
    bool contractsFloats = false;

    QString device;
    int ptxVersion = 0; ///< such as 87
    QString deviceFile; ///< the one that tells those two

    bool empty() const { return ancestors.empty() && maker.isEmpty() && device.isEmpty(); }

    /// As a trace keeps it.
    std::string toJson() const;
    static Provenance fromJson(const std::string& json);
};

} // namespace irscope

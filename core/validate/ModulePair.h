// A trace of two modules, which stand before and after one pass. It is imported from a log such as LLVM
// prints, so a shell script can make one too.
#pragma once

#include "core/support/ScratchFolder.h"
#include "core/validate/Validation.h"

namespace irscope::validate {

inline constexpr const char* kHeadingBefore = "*** IR Dump At Start ***";
inline constexpr const char* kHeadingAfter = "*** IR Dump After The pass on [module] ***";

class ModulePair {
public:
    /// The trace lasts until the next call, and no longer than this object.
    Result<Trace> import(const std::string& before, const std::string& after, const std::stop_token& stop);

private:
    ScratchFolder folder_;
    int count_ = 0;
};

/// A launch with as few work-items as will do that still gives the alarm, and the validation on it. The
/// kernel keeps its numbers, and each buffer that the user has laid out.
Result<Validation> withSmallestLaunch(const Trace& pair, const Options& options);

} // namespace irscope::validate

// How an IGC that cannot be hosted is made to leave out passes.
//
// A debug build heeds IGC_ShaderPassDisable, which takes any pass. A release build ignores that, and has only
// a few switches, each for all the places of one pass.
#pragma once

#include "core/engines/Events.h"

namespace irscope {

class PassSwitches {
public:
    /// It compiles the job, to learn which kind of build this is.
    static Result<PassSwitches> of(const Job& job, const std::stop_token& stop);

    /// By the names that dumps have for them. It is nothing if any pass can be left out.
    std::optional<QStringList> switchable() const;

    Result<QStringList> variablesFor(const std::vector<PassReference>& skips) const;

private:
    Result<QStringList> variablesOfDebugBuild(const std::vector<PassReference>& skips) const;

    QStringList pipeline_; ///< as a debug build lists it; empty for a release build
};

} // namespace irscope

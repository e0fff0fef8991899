// Which of IGC's tables of implicit-argument ids to read a module with. A module does not say.
#pragma once

#include "core/analysis/metadata/Nodes.h"

namespace irscope::metadata {

struct IdChoice {
    char table = 'F';
    QString reason; ///< "assumed", if there is no better one

    /// "table A (IGC 1.0.12504), that of the compiler that ran"
    QString describe() const;
};

/// The user's pick, else that of the compiler that ran, else by the evidence in the module.
IdChoice chooseIdTable(const Trace& trace, const Module& module, std::optional<char> picked);

/// "A" to "F"; an empty name is no pick.
Result<std::optional<char>> parseIdTable(const QString& name);

} // namespace irscope::metadata

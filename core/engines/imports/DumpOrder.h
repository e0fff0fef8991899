// The modules that IGC has dumped, in the order in which it had them.
#pragma once

#include "core/engines/imports/DumpFolder.h"

namespace irscope::importing {

struct ModuleDump {
    DumpName name;
    int order = 0;
    QString stage;
    QString pass;
    bool isBefore = false;
    bool isBetweenPasses = false; ///< it shows what IGC itself did since the last dump
    bool isReload = false;        ///< it shows the module that a retry starts from
};

/// Those between the stages.
std::vector<ModuleDump> boundariesIn(const DumpFolder& folder);

/// Those of the passes, with such boundaries as show more. Without any of the passes, they are the
/// boundaries.
std::vector<ModuleDump> modulesIn(const DumpFolder& folder);

} // namespace irscope::importing

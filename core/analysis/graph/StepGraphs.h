// The call graph and a function's control flow, as graphs that show what a step added, removed and changed.
#pragma once

#include "core/analysis/CallGraph.h"
#include "core/analysis/Outline.h"
#include "core/analysis/graph/Graph.h"

namespace irscope {

/// The nodes' keys are the functions' names.
Graph callGraphOf(const CallGraph& before, const CallGraph& after, bool withDeclarations);

/// The selection's step, or for a whole pass its last run that changed this function.
int stepOnFunction(const Timeline& timeline, const Selection& selection, const QString& function);

/// Of IR or machine code. Empty if the function has no body on either side.
Result<Graph> controlFlowOf(const Trace& trace, const QString& function, int from, int to);

} // namespace irscope

// The call graph and a function's control flow, as graphs that show what a step added, removed and changed.
#pragma once

#include "core/analysis/CallGraph.h"
#include "core/analysis/graph/Graph.h"
#include "core/diff/Comparison.h"

namespace irscope {

/// The nodes' keys are the functions' names.
Graph callGraphOf(const CallGraph& before, const CallGraph& after, bool withDeclarations);

/// Of IR or machine code. Empty if the function has no body on either side.
Result<Graph> controlFlowOf(const Trace& trace, const QString& function, int from, int to);

} // namespace irscope

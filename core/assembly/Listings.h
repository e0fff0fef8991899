// A trace's assembly, by kind and by kernel.
#pragma once

#include "core/ir/assembly/Assembly.h"
#include "core/trace/Trace.h"

namespace irscope {

using protocol::ListingKind;

/// The kinds that the job's target has, the final code first.
std::vector<ListingKind> listingKindsOf(const Job& job);

/// What the job's listings of that kind are written in.
const Dialect& dialectOf(ListingKind kind, const Job& job);
const Dialect& dialectOf(const Artifact& listing, const Job& job);

Result<ListingKind> parseListingKind(const Job& job, const QString& name);

bool hasAssembly(const Trace& trace);

/// Why the trace has no assembly, and what would give it some.
Error explainMissingAssembly(const Trace& trace);

/// One for each kernel or function, in the compiler's order. Empty if the trace has none of this kind.
Result<std::vector<Artifact>> listingsByKernel(const Trace& trace, ListingKind kind);

/// As the compiler wrote it: of one kernel, or all of it if `kernel` is empty.
Result<Artifact> listingOf(const Trace& trace, ListingKind kind, const QString& kernel);

} // namespace irscope

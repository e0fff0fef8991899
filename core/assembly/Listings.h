// A trace's assembly, by kind and by kernel.
#pragma once

#include "core/trace/Trace.h"

namespace irscope {

using protocol::ListingKind;

/// The kinds that the job's target has, the final code first.
std::vector<ListingKind> listingKindsOf(const Job& job);

/// "Xe ISA"
QString titleOf(ListingKind kind, const Job& job);

Result<ListingKind> parseListingKind(const Job& job, const QString& name);

bool hasAssembly(const Trace& trace);

/// Why the trace has no assembly, and what would give it some.
Error explainMissingAssembly(const Trace& trace);

/// One for each kernel or function, in the compiler's order. Empty if the trace has none of this kind.
Result<std::vector<Artifact>> listingsByKernel(const Trace& trace, ListingKind kind);

/// As the compiler wrote it: of one kernel, or all of it if `kernel` is empty.
Result<Artifact> listingOf(const Trace& trace, ListingKind kind, const QString& kernel);

/// The lines that say something to an assembler, without `//` and `;` comments and without outer spaces.
std::vector<std::string_view> withoutComments(std::string_view assembly);

} // namespace irscope

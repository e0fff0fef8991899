// The steps that change what is at a path of the metadata tree.
#pragma once

#include "core/breakpoints/Search.h"

namespace irscope {

/// Whether the module's text lags behind the truth about this path.
bool isInStaleMetadata(const Trace& trace, const QString& path);

Result<std::vector<Hit>> metadataHitsAt(const Trace& trace, const QString& path, int step);

/// Replays at a few points, and again between those that differ. A change that is undone before the next
/// point goes unseen.
Result<std::vector<Hit>> bisectMetadata(const Trace& trace, const QString& path, Stretch stretch,
                                        const ReplayOptions& options);

} // namespace irscope

// What each pass does, in one sentence. The sentences are data, in resources/passes/.
#pragma once

#include "core/trace/Timeline.h"

namespace irscope {

/// A whole sentence with the pass as its unspoken subject: "Replaces a loop of known length by copies of its
/// body." Steps that are no passes have one too. It is empty for a pass that irscope does not know.
QString descriptionOf(const Pass& pass);

} // namespace irscope

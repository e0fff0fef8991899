// Fusion, the one style of Qt that takes all its colours from the palette, with two changes.
#pragma once

namespace irscope::theme {

/// Does nothing if the application has it already.
void useWidgetStyle();

} // namespace irscope::theme

// The "⋯" button at the end of a narrow pane's controls, whose menu holds what is seldom used.
#pragma once

class QMenu;
class QToolBar;

namespace irscope {

/// The button takes the menu over, and has its title if there is one.
void addOptionsButton(QToolBar& controls, QMenu* menu);

} // namespace irscope

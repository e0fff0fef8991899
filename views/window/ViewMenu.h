// Panes, layouts, the size of code, and the theme.
#pragma once

class QMenu;

namespace irscope {

class Workspace;

/// From the settings.
void restoreAppearance();

void fillViewMenu(QMenu& menu, Workspace& workspace);

} // namespace irscope

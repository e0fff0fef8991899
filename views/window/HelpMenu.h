// The manual, and what is installed.
#pragma once

class QMenu;
class QWidget;

namespace irscope {

void fillHelpMenu(QMenu& menu, QWidget* window);

} // namespace irscope

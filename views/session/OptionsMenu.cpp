#include "views/session/OptionsMenu.h"

#include <QMenu>
#include <QToolBar>
#include <QToolButton>

namespace irscope {

void addOptionsButton(QToolBar& controls, QMenu* menu) {
    auto* button = new QToolButton;
    button->setText(menu->title().isEmpty() ? "⋯" : menu->title() + u' ');
    button->setAccessibleName(menu->title().isEmpty() ? QToolBar::tr("More options") : menu->title());
    button->setToolTip(button->accessibleName());
    button->setPopupMode(QToolButton::InstantPopup);
    menu->setParent(button, menu->windowFlags());
    menu->setToolTipsVisible(true);
    button->setMenu(menu);
    controls.addWidget(button);
}

} // namespace irscope

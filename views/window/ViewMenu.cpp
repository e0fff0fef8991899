#include "views/window/ViewMenu.h"

#include "views/theme/Theme.h"
#include "views/window/Workspace.h"

#include <QMenu>
#include <QSettings>

namespace irscope {
namespace {

constexpr const char* kDarkKey = "window/dark";

} // namespace

void restoreAppearance() {
    theme::apply(QSettings().value(kDarkKey, theme::isDark()).toBool());
}

void fillViewMenu(QMenu& menu, Workspace& workspace) {
    menu.addActions(workspace.paneActions());
    menu.addAction(workspace.maximizeAction());
    menu.addSeparator();
    for (int number = 0; const Layout& layout : layouts())
        menu.addAction(layout.title, QKeySequence(QString("Ctrl+Alt+%1").arg(number++)), &workspace,
                       [&] { workspace.choose(layout); })
            ->setObjectName(QString("layout-") + layout.id);
    menu.addSeparator();

    QAction* larger =
        menu.addAction(QMenu::tr("&Larger Code"), [] { theme::setCodeZoom(theme::codeZoom() + 1); });
    larger->setObjectName("larger");
    larger->setShortcuts({Qt::CTRL | Qt::Key_Plus, Qt::CTRL | Qt::Key_Equal});
    menu.addAction(QMenu::tr("&Smaller Code"), Qt::CTRL | Qt::Key_Minus,
                   [] { theme::setCodeZoom(theme::codeZoom() - 1); });
    menu.addAction(QMenu::tr("Code at &Normal Size"), [] { theme::setCodeZoom(0); });

    QAction* dark = menu.addAction(QMenu::tr("Dar&k Theme"));
    dark->setObjectName("dark");
    dark->setCheckable(true);
    dark->setChecked(theme::isDark());
    QObject::connect(dark, &QAction::toggled, [](bool checked) {
        QSettings().setValue(kDarkKey, checked);
        theme::apply(checked);
    });
}

} // namespace irscope

#include "views/window/SavedLayout.h"

#include <QDockWidget>
#include <QLayout>
#include <QMainWindow>
#include <QSettings>

namespace irscope {
namespace {

constexpr const char* kLayoutKey = "window/layout";
constexpr const char* kChecksumKey = "window/checksumOfLayout";
/// irscope 0.1.0 did not write it.
constexpr const char* kVersionKey = "window/layoutVersion";
constexpr int kVersion = 2;

/// Each group of tabs that irscope 0.1.0 started with.
struct TabGroup {
    Qt::DockWidgetArea area;
    QStringList panes;
};

bool hasFirstLayoutOfRelease(const QMainWindow& window) {
    const std::array<TabGroup, 4> groups{
        {{Qt::LeftDockWidgetArea, {"pipeline"}},
         {Qt::RightDockWidgetArea, {"assembly", "checks"}},
         {Qt::BottomDockWidgetArea, {"metadata", "history", "marks", "profile"}},
         {Qt::BottomDockWidgetArea, {"calls", "cfg", "debuginfo", "source", "log", "module"}}}};
    std::vector<QSize> sizes;
    for (const auto& [area, panes] : groups) {
        auto* first = window.findChild<QDockWidget*>(panes.front());
        QList<QDockWidget*> tabs = window.tabifiedDockWidgets(first) << first;
        // Qt puts the panes that have come since among the others.
        tabs.removeIf([&](const QDockWidget* tab) {
            return std::ranges::none_of(
                groups, [&](const TabGroup& group) { return group.panes.contains(tab->objectName()); });
        });
        if (window.dockWidgetArea(first) != area || tabs.size() != panes.size())
            return false;
        for (const QDockWidget* tab : tabs)
            if (!panes.contains(tab->objectName()) || tab->isHidden() || tab->isFloating())
                return false;
        // Tabs that are not in front lie outside the window, and have not been sized.
        sizes.push_back(std::ranges::max(tabs, {}, [](const QDockWidget* tab) { return tab->x(); })->size());
    }
    // The sizes were shares of the first window, whose size is not known. Dragging a border alters their
    // ratios.
    const auto hasRatio = [&](int first, int second, double ratio) {
        return std::abs(sizes[first].width() / ratio / std::max(sizes[second].width(), 1) - 1) < 0.04;
    };
    return hasRatio(0, 1, 23.0 / 24);
}

} // namespace

void saveLayout(const QByteArray& state) {
    QSettings settings;
    settings.setValue(kLayoutKey, state);
    settings.setValue(kChecksumKey, uint{qChecksum(state)});
    settings.setValue(kVersionKey, kVersion);
}

bool restoreLayout(QMainWindow& window) {
    // Qt can crash on a state that is damaged. One without a checksum is taken on trust.
    const QSettings settings;
    const QByteArray state = settings.value(kLayoutKey).toByteArray();
    if (settings.value(kChecksumKey, qChecksum(state)).toUInt() != qChecksum(state) ||
        !window.restoreState(state))
        return false;
    window.layout()->activate();
    return settings.contains(kVersionKey) || !hasFirstLayoutOfRelease(window);
}

} // namespace irscope

// The ready-made arrangements of the panes.
#pragma once

#include <QStringList>

#include <span>

namespace irscope {

struct Layout {
    /// Panes that share a place are tabs, and the first is in front.
    struct Place {
        Qt::DockWidgetArea area;
        int percent; ///< of the window's width
        QStringList panes;
    };

    const char* id;
    QString title;
    std::vector<Place> places; ///< panes that are in none are closed
    int percentBelow = 0;      ///< of the window's height, for the places at the bottom
};

/// The first is that of a first start, and has a place for every pane.
std::span<const Layout> layouts();

} // namespace irscope

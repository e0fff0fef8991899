// The ready-made arrangements of the panes around the diff.
#pragma once

#include <QStringList>

#include <span>

namespace irscope {

struct Layout {
    struct Cell {
        QString pane;
        int percent = 100; ///< of the column's height
    };

    struct Column {
        int percent = 0; ///< of the window's width
        std::vector<Cell> cells;
    };

    const char* id;
    QString title;
    Column left, right; ///< panes that are in neither are closed
};

/// The first is that of a first start.
std::span<const Layout> layouts();

/// The one that a lit test opens in.
const Layout& testLayout();

} // namespace irscope

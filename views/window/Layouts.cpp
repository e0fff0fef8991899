#include "views/window/Layouts.h"

#include <QObject>

namespace irscope {

std::span<const Layout> layouts() {
    constexpr Qt::DockWidgetArea kLeft = Qt::LeftDockWidgetArea;
    constexpr Qt::DockWidgetArea kRight = Qt::RightDockWidgetArea;
    constexpr Qt::DockWidgetArea kBottom = Qt::BottomDockWidgetArea;
    static const std::vector<Layout> all{
        {.id = "reset",
         .title = QObject::tr("&Reset Layout"),
         .places = {{kLeft, 23, {"pipeline"}},
                    {kRight, 24, {"assembly", "checks"}},
                    {kBottom, 35, {"metadata", "history", "marks", "profile"}},
                    {kBottom, 42, {"calls", "cfg", "debuginfo", "source", "log", "module"}}},
         .percentBelow = 37},
        {.id = "diff", .title = QObject::tr("Layout: &Diff"), .places = {{kLeft, 23, {"pipeline"}}}},
        {.id = "metadata",
         .title = QObject::tr("Layout: &Metadata"),
         .places = {{kLeft, 23, {"pipeline"}},
                    {kBottom, 45, {"metadata"}},
                    {kBottom, 32, {"calls", "debuginfo"}}},
         .percentBelow = 62},
        {.id = "assembly",
         .title = QObject::tr("Layout: &Assembly"),
         .places = {{kLeft, 20, {"pipeline"}},
                    {kRight, 42, {"assembly"}},
                    {kBottom, 80, {"history", "source", "cfg"}}},
         .percentBelow = 24},
        {.id = "test",
         .title = QObject::tr("Layout: &Test"),
         .places = {{kLeft, 20, {"pipeline"}}, {kRight, 42, {"checks"}}, {kBottom, 80, {"log", "metadata"}}},
         .percentBelow = 22}};
    return all;
}

} // namespace irscope

#include "views/window/Layouts.h"

#include <QObject>

namespace irscope {

std::span<const Layout> layouts() {
    static const Layout::Column pipeline{20, {{"pipeline"}}};
    static const std::vector<Layout> all{
        {.id = "reset",
         .title = QObject::tr("&Reset Layout"),
         .left = {20, {{"pipeline", 66}, {"calls", 34}}},
         .right = {26, {{"source", 27}, {"assembly", 48}, {"metadata", 25}}}},
        {.id = "diff", .title = QObject::tr("Layout: &Diff"), .left = pipeline},
        {.id = "metadata",
         .title = QObject::tr("Layout: &Metadata"),
         .left = pipeline,
         .right = {42, {{"metadata", 62}, {"calls", 38}}}},
        {.id = "assembly",
         .title = QObject::tr("Layout: &Assembly"),
         .left = pipeline,
         .right = {43, {{"source", 28}, {"assembly", 72}}}},
        {.id = "test",
         .title = QObject::tr("Layout: &Test"),
         .left = {15, {{"pipeline"}}},
         .right = {42, {{"checks"}}}},
        {.id = "cfg",
         .title = QObject::tr("Layout: Control &Flow"),
         .left = pipeline,
         .right = {46, {{"cfg"}}}}};
    return all;
}

const Layout& testLayout() {
    return *std::ranges::find(layouts(), std::string_view("test"), &Layout::id);
}

} // namespace irscope

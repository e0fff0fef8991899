// Keeps the arrangement of a window's docks in the settings.
#pragma once

#include <QByteArray>

class QMainWindow;

namespace irscope {

void saveLayout(const QByteArray& state);

/// Returns false if the caller should arrange the docks itself: no layout was saved, it is damaged, or it is
/// the one that irscope 0.1.0 started with, which that release saved though the user had never changed it.
bool restoreLayout(QMainWindow& window);

} // namespace irscope

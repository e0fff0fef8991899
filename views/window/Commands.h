// The menu entries that act on the run that is shown.
#pragma once

#include "views/session/Session.h"

class QMenu;
class QWidget;

namespace irscope {

/// Export and bisect.
void addReproductionCommands(QMenu& menu, QWidget* window, Session& session);

/// Skipping passes, editing a module, debugging a step, and comparing runs.
void addWhatIfCommands(QMenu& menu, QWidget* window, Session& session);

/// Continuing, breakpoints, bookmarks and notes.
void addDebuggerCommands(QMenu& menu, QWidget* window, Session& session);

/// Back and forward, and from run to run.
void addRetracingCommands(QMenu& menu, Session& session);

} // namespace irscope

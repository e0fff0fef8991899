// The menu entries that act on the run that is shown.
#pragma once

#include "views/session/Session.h"

class QMenu;
class QWidget;

namespace irscope {

/// Validate, bisect and export.
void addReproductionCommands(QMenu& menu, QWidget* window, Session& session);

/// Skipping passes, and editing a module.
void addWhatIfCommands(QMenu& menu, QWidget* window, Session& session);

void addComparingCommand(QMenu& menu, QWidget* window, Session& session);

/// Continuing, breakpoints, a debugger on the compiler, bookmarks and notes.
void addDebuggerCommands(QMenu& menu, QWidget* window, Session& session);

/// Back and forward, and from run to run.
void addRetracingCommands(QMenu& menu, Session& session);

} // namespace irscope

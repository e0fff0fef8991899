// Hands out what a pane exports: to a file, or to the clipboard.
#pragma once

#include "core/support/Result.h"

class QWidget;

namespace irscope {

/// Asks for a path, starting from `name`. Cancelling is no error.
Result<> askAndSave(QWidget* parent, const QString& name, const QByteArray& bytes);

/// Says over the widget that it has done so.
void copyToClipboard(QWidget* widget, const QString& text);

} // namespace irscope

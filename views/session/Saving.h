// Saves what a pane exports.
#pragma once

#include "core/Result.h"

class QWidget;

namespace irscope {

/// Asks for a path, starting from `name`. Cancelling is no error.
Result<> askAndSave(QWidget* parent, const QString& name, const QByteArray& bytes);

} // namespace irscope

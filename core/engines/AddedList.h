// The compilers that the user has added. Their list is a file among the user's settings.
#pragma once

#include "core/engines/Engine.h"

#include <QJsonObject>

namespace irscope {

/// By id. Each kind of engine has entries of its own shape.
QJsonObject readAddedList();
/// An empty entry removes the id.
Result<> setAddedEntry(const QString& id, const QJsonObject& entry);

/// Those whose ids start with `prefix`, as they are listed now. An engine stays valid even after it has been
/// removed.
std::vector<const Engine*> addedEngines(const QString& prefix,
                                        std::unique_ptr<Engine> (*make)(const QJsonObject& entry));

} // namespace irscope

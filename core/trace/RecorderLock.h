// Tells other processes that a recorder is writing a trace, or is about to replace it.
#pragma once

#include "core/support/Result.h"

#include <QFile>

namespace irscope {

/// The kernel releases it however the process ends, so a trace that was left by a kill is free.
class RecorderLock {
public:
    /// Makes an empty file if there is none. It fails if another recorder has the lock.
    Result<> take(const QString& path);

    static bool isHeld(const QString& path);

private:
    QFile file_;
};

} // namespace irscope

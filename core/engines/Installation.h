// Which engines there are. Each is a worker program: beside irscope's own, or once installed, in libexec/.
#pragma once

#include "core/protocol/Events.h"
#include "core/support/Result.h"

#include <QStringList>

namespace irscope {

struct Engine {
    int llvm = 0; ///< 0 for Intel's
    QString program;

    QString name() const { return llvm == 0 ? "Intel" : "LLVM " + QString::number(llvm); }
};

/// The last version that keeps typed pointers.
inline constexpr int kTypedPointerLlvm = 16;

/// Intel's first, then LLVM's from the oldest.
std::vector<Engine> installedEngines();

/// If it is missing, the error says what to install.
Result<Engine> findEngine(int llvm);

/// The user's setting: an ocloc through whose dumps Intel's runs are recorded. Empty for none.
QString preferredOcloc();
void preferOcloc(const QString& path);

struct EngineDescription {
    std::vector<protocol::Tool> tools;
    QStringList targets; ///< as for --target
};

/// Starts the worker, so it also shows that the engine works.
Result<EngineDescription> describe(const Engine& engine);

} // namespace irscope

// Builds the worker against a user's own LLVM, in their cache, from the sources that come with irscope.
#pragma once

#include "core/engines/Engine.h"

namespace irscope {

class WorkerBuild {
public:
    explicit WorkerBuild(QString llvmConfig);

    QString program() const { return folder_ + "/irscope-worker-llvm"; }

    /// Builds what is older than that LLVM's headers or libraries, which is usually nothing.
    Result<> update(const ActivityReporter& report, const std::stop_token& stop) const;
    void remove() const;

private:
    QString llvmConfig_;
    QString folder_;
};

} // namespace irscope

// What the engines share whose compiler runs in a worker.
#pragma once

#include "core/engines/Engine.h"
#include "core/engines/Worker.h"

namespace irscope {

class WorkerEngine : public Engine {
public:
    bool isInstalled() const override { return !path_.isEmpty(); }
    Result<EngineDescription> describe() const override;
    Result<Ending> run(const Job& job, const RunRequest& request, const Listener& listener) const override;
    Result<QStringList> passNames() const override;
    std::optional<Result<std::string>> disassemble(const Input& bitcode, bool typedPointers,
                                                   const Limits& limits) const override;
    bool runsKernels(bool typedPointers) const override {
        return !path_.isEmpty() && readsBitcode(typedPointers);
    }
    Result<Ending> runKernel(protocol::Request&& request, const Limits& limits,
                             const Listener& listener) const override {
        return runWorker(path_, std::move(request), {.limits = limits}, listener);
    }

    /// The worker's path.
    Result<QString> worker() const;

protected:
    /// `path` is the worker's, and empty if that is not installed.
    explicit WorkerEngine(QString path) : path_(std::move(path)) {}

    virtual bool readsBitcode(bool typedPointers) const = 0;

    /// Adds the engine's own part to the request, and runs the job's front end. Unless the ending is `Done`,
    /// the worker is not started.
    virtual Result<Ending> prepare(const Job& job, protocol::Request& request,
                                   ProcessOptions& process) const = 0;

private:
    QString path_; ///< empty if it is not installed
};

/// `options`, with the limits and `verifyEach` of `given`.
JobOptions withLimitsOf(const JobOptions& given, JobOptions options);

} // namespace irscope

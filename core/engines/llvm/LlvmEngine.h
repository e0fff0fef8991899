// LLVM's optimiser and its back ends for GPUs. Each version is an engine, with a worker of its own.
#pragma once

#include "core/engines/WorkerEngine.h"

namespace irscope {

class LlvmEngine : public WorkerEngine, public OptStandIn {
public:
    /// With the worker that comes with irscope.
    explicit LlvmEngine(int version);

    QString id() const override { return "llvm-" + QString::number(version_); }
    QString name() const override { return "LLVM " + QString::number(version_); }
    Capabilities capabilities() const override;
    Error explainAbsence() const override;
    std::vector<Finding> checkup() const override;

    int suitability(const Job& job, const IrFacts& facts) const override;
    Result<> plan(Job& job, const IrFacts& facts, const Limits& limits) const override;
    Result<Ending> gatherHeaders(Job& job, const std::stop_token& stop) const override;

    std::optional<Job> fallbackFor(const Job& job) const override;
    QString whyOnlyLog(const Job& job) const override;

    std::vector<ToolCall> stockCalls(const Job& job, HeadersAt headers) const override;
    bool stockToolsTakeInputOf(const Job& job) const override;
    int toolsVersion(const Job& /*job*/, const RunInfo& /*run*/) const override { return version_; }
    QString toolFolder() const override;
    Result<QString> findTool(const QString& name) const override;
    std::optional<int> llvmVersion() const override { return version_; }
    QString expandedPipeline(const Job& job, const std::stop_token& stop) const override;

    const OptStandIn* optStandIn() const override { return this; }
    QString program() const override { return "irscope-opt-" + QString::number(version_); }
    QString description() const override { return "the built-in passes on " + name(); }
    Result<Job> planCommand(const Input& input, const protocol::OptCommand& command,
                            const JobOptions& given) const override;
    Result<QString> whatItLacks(const protocol::OptCommand& /*command*/, const Input& /*input*/,
                                const std::stop_token& /*stop*/) const override {
        return {};
    }

    /// From the classes of passes to their command-line names, as far as those are known.
    std::vector<std::string> namesOfClasses(const std::vector<std::string>& classes,
                                            const Limits& limits) const;

protected:
    LlvmEngine(int version, QString worker) : WorkerEngine(std::move(worker)), version_(version) {}

    bool readsBitcode(bool typedPointers) const override;

    /// Whether the job's clang is of this installation.
    bool ownsClangOf(const Job& job) const;

private:
    Result<> planIr(Job& job, const IrFacts& facts, const Limits& limits) const;
    Result<Ending> prepare(const Job& job, protocol::Request& request,
                           ProcessOptions& process) const override;

    void planDevice(Job& job, const IrFacts& facts, const Limits& limits) const;
    int lowestPtxVersion(const Job& job, const Limits& limits) const;

    int version_;
};

/// One for each version that could have a worker, from the oldest.
std::vector<std::unique_ptr<Engine>> makeLlvmEngines();

/// The one that would get a job with these facts, if its target were one of LLVM's.
const LlvmEngine& llvmEngineFor(const IrFacts& facts);

/// Says which versions there are, and what to install for this one.
Error explainMissingLlvm(int version);

} // namespace irscope

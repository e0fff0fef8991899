// An engine is one installation of a compiler, or one kind of import. It plans jobs, and runs them as events.
//
// Code outside an engine's folder asks what it can do, and names an engine only to choose a default.
#pragma once

#include "core/engines/Events.h"
#include "core/engines/ToolCall.h"
#include "core/job/IrFacts.h"
#include "core/protocol/OptCommand.h"
#include "core/trace/Properties.h"

namespace irscope {

struct Capabilities {
    bool replays = false;            ///< it can run a job again: for facts, or under a debugger
    bool leavesOutPasses = replays;  ///< it can run a job again without some passes
    bool hasTimes = false;           ///< of each step
    bool tracksInstructions = false; ///< the ids of lines are the compiler's word, and no inference
    bool imports = false;            ///< it reads what another compilation has left behind
    bool bringsOptions = false;      ///< what it imports has an input and options, which are someone else's
    bool skipsAnyPass =
        false; ///< it is simply not given a pass, so it requires none, but may fail without one
    bool needsCodeGenerator = false;    ///< only the passes before code generation can be left out
    bool deletesEmittedIr = false;      ///< a function's IR is gone once code has been made from it
    bool isAdded = false;               ///< by the user, who can remove it again
    bool hasFinalizer = false;          ///< its last pass has passes of its own, which `runFinalizer` gives
    bool keepsMetadataInMemory = false; ///< so the metadata in the module's text may lag behind
};

struct EngineDescription {
    std::vector<protocol::Tool> tools;
    QStringList targets; ///< as for --target
};

/// One entry of `irscope doctor`.
struct Finding {
    QString name;
    bool available = false;
    QString versions;
    QString allows;
    QStringList targets;
    QString problem;
    QString remedy;

    /// Of a tool or a library. `found` is its path.
    static Finding on(const char* name, const char* allows, const Result<QString>& found);
};

struct AddedEngine {
    QString id;
    QString note; ///< if it has no worker: why, and what follows from that
    QString use;  ///< when it is chosen unasked, as in "a command with its clang"
};

/// What a run of a job is for. `protocol::Request` explains the members. Only an engine that replays is given
/// other tasks than `Record` and `Compile`.
struct RunRequest {
    protocol::Task task = protocol::Task::Record;
    protocol::StepAddress step;
    std::vector<std::uint32_t> pauses;
    protocol::Omission omission;
    QString function;
    bool explains = false;
    bool exhaustive = false;
    bool wantsBitcode = false;
    std::stop_token stop;
};

/// What runs where a lit test says `igc_opt`.
class OptStandIn {
public:
    virtual ~OptStandIn() = default;

    /// "irscope-opt-16"
    virtual QString program() const = 0;
    /// "the built-in passes on LLVM 16"
    virtual QString description() const = 0;

    /// The job that does what the command does. Of `given`, only the limits and `verifyEach` count.
    virtual Result<Job> planCommand(const Input& input, const protocol::OptCommand& command,
                                    const JobOptions& given) const = 0;

    /// Which pass, option, device or pointer mode it lacks for this command, as a sentence; empty if none.
    virtual Result<QString> whatItLacks(const protocol::OptCommand& command, const Input& input,
                                        const std::stop_token& stop) const = 0;
};

/// Tells the user what is going on.
using ActivityReporter = std::function<void(const QString&)>;

/// Any thread may call it.
class Engine {
public:
    virtual ~Engine() = default;

    /// A trace stores it, as "llvm-22" or "igc".
    virtual QString id() const = 0;
    /// For people, as "LLVM 22".
    virtual QString name() const { return id(); }
    virtual Capabilities capabilities() const = 0;

    virtual bool isInstalled() const { return true; }
    /// Whether users can name it.
    virtual bool isListed() const { return true; }
    /// What to tell a user who does not have it.
    virtual Error explainAbsence() const { return {}; }
    /// It may start the compiler, and so also shows that the engine works.
    virtual Result<EngineDescription> describe() const { return {}; }
    /// Its entries in `irscope doctor`.
    virtual std::vector<Finding> checkup() const { return {}; }

    /// Comes before planning. An engine whose compiler can change under it catches up here.
    virtual Result<> update(const ActivityReporter& /*report*/, const std::stop_token& /*stop*/) const {
        return {};
    }
    /// The user removes the engine, so it deletes what it has built.
    virtual void forget() const {}
    /// The engine that gives the highest number gets the job, whose target is chosen by now. With 0, it gets
    /// the job only if the user names it.
    virtual int suitability(const Job& /*job*/, const IrFacts& /*facts*/) const { return 0; }
    /// Fills in the rest of the job's plan.
    virtual Result<> plan(Job& job, const IrFacts& facts, const Limits& limits) const = 0;

    /// Stores the files that the input includes in it, and for a build the front end's bitcode. Unless the
    /// ending is `Done`, that program crashed or was stopped.
    virtual Result<Ending> gatherHeaders(Job& /*job*/, const std::stop_token& /*stop*/) const {
        return Ending();
    }
    /// Blocks until there are no more events.
    virtual Result<Ending> run(const Job& job, const RunRequest& request, const Listener& listener) const = 0;
    /// Compiles the job again, for the listings of these kernels, with their `LateSteps`.
    virtual Result<> runFinalizer(const Job& /*job*/, const QStringList& /*kernels*/,
                                  const Listener& /*listener*/, const std::stop_token& /*stop*/) const {
        return {};
    }
    /// The job to record instead, after a run in which the compiler did not start or showed no pass.
    virtual std::optional<Job> fallbackFor(const Job& /*job*/) const { return std::nullopt; }
    /// Why the job cannot be recorded in a worker, but only through its compiler's log; empty if it can.
    virtual QString whyOnlyLog(const Job& /*job*/) const { return {}; }

    /// If only some of the job's passes can be left out, and each only in all its places: their names.
    virtual Result<std::optional<QStringList>> switchablePasses(const Job& /*job*/,
                                                                const std::stop_token& /*stop*/) const {
        return std::nullopt;
    }

    /// The calls of the stock tools that do what the job does, but for skipping passes.
    virtual std::vector<ToolCall> stockCalls(const Job& /*job*/, HeadersAt /*headers*/) const { return {}; }
    /// Whether they take the job's input as it is. If not, they need the module after the stage Input.
    virtual bool stockToolsTakeInputOf(const Job& /*job*/) const { return true; }
    /// The version of LLVM's tools that those calls mean.
    virtual int toolsVersion(const Job& job, const RunInfo& run) const;

    /// Where the programs of its LLVM are; empty if it is no installation of LLVM.
    virtual QString toolFolder() const { return {}; }
    /// One of those, such as `opt`. The error says where to get it.
    virtual Result<QString> findTool(const QString& name) const {
        return fail(this->name() + " has no " + name);
    }
    /// The value of --llvm that picks it.
    virtual std::optional<int> llvmVersion() const { return std::nullopt; }
    /// The names that --passes takes.
    virtual Result<QStringList> passNames() const { return {}; }
    /// The job's passes, with pipelines such as `default<O3>` written out.
    virtual QString expandedPipeline(const Job& job, const std::stop_token& stop) const;
    /// Bitcode as text; nothing if it reads none with that kind of pointers.
    virtual std::optional<Result<std::string>> disassemble(const Input& /*bitcode*/, bool /*typedPointers*/,
                                                           const Limits& /*limits*/) const {
        return std::nullopt;
    }
    /// Whether it has an interpreter that reads IR with that kind of pointers.
    virtual bool runsKernels(bool /*typedPointers*/) const { return false; }
    /// If so, it answers `Task::Execute` and `Task::Validate`.
    virtual Result<Ending> runKernel(protocol::Request&& /*request*/, const Limits& /*limits*/,
                                     const Listener& /*listener*/) const {
        return fail(name() + " cannot run kernels");
    }
    virtual const OptStandIn* optStandIn() const { return nullptr; }

protected:
    /// The engine's own entry in `irscope doctor`.
    Finding findingOnItself(const QString& allows) const;
};

} // namespace irscope

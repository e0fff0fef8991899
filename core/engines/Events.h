// How an engine hands out what happens in a run, and how it says that the run has ended.
#pragma once

#include "core/job/Job.h"
#include "core/protocol/Events.h"
#include "core/support/Program.h"

namespace irscope {

/// For `Invocation::environment`. IGC's variables count only where the job records them, or a replay would
/// differ from its recording.
QStringList environmentOfCompiler(const QStringList& recorded);

/// The job's --timeout and --memory-limit.
Limits limitsOf(const JobOptions& options, std::stop_token stop = {});

struct Listener {
    /// An error from either ends the worker.
    std::function<Result<>(protocol::Event&&)> onEvent;
    /// Called many times a second, whether or not the worker has anything to say.
    std::function<Result<>()> onTick = [] { return Result<>(); };
};

struct Ending {
    enum class Kind : std::uint8_t { Done, Cancelled, Died };

    Kind kind = Kind::Done;
    /// For `Died`: what the step that was running should say.
    protocol::Status status = protocol::Status::Ok;
    protocol::StepLog log;
    /// What was running, if the run ended before the compiler had read the input: a front end, or the like.
    std::string failedProgram;

    /// Of a compiler that did not succeed. `who` names it in the message, unless that is empty.
    static Ending of(const Exit& exit, const QString& who = {});
};

/// A worker's rejection, with its place in the input or in one of the headers.
Error toError(const protocol::Rejected& rejection, const Input& input);

/// For a worker that died where no step can take the blame.
Error toError(const Ending& death);

} // namespace irscope

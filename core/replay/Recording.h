// Runs a job, and streams its steps into a trace file.
#pragma once

#include "core/replay/Consent.h"

#include <functional>
#include <stop_token>

namespace irscope {

struct Progress {
    int steps = 0;
    QString running; ///< the pass and its function
    QString file;    ///< where the steps so far can be read
};

struct RecordingOptions {
    std::stop_token stop;
    /// Called several times a second, on the recording thread, after a commit.
    std::function<void(const Progress&)> onProgress;
    bool replacesAnyFile = false; ///< and not only a trace or an empty one
    bool explains = false;        ///< see `protocol::Request`
    bool exhaustive = false;      ///< see `protocol::Request`
    /// Makes it a trial: its steps hold no changes, and a run with no assembly keeps its `kLastModule`.
    std::optional<protocol::Omission> omission;
};

struct Recorded {
    Outcome outcome = Outcome::Unfinished;
    QString file;  ///< the path that was given, unless a cancelled run has left what was there alone
    Permit permit; ///< who has just run a job may run it again
};

/// Blocks until the run is over. A failing compiler is no error: its failure is the trace's last step.
///
/// An error means bad input or a trace that cannot be written. A file that was at `path` before is replaced
/// only by a run that has come to its end.
Result<Recorded> record(Job job, const QString& path, const RecordingOptions& options = {});

} // namespace irscope

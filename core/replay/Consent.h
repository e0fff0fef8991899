// A trace from someone else could name options or variables that load code. Replaying those takes consent.
//
// Traces that this user recorded are known by a signature, made with a key that never leaves the machine.
#pragma once

#include "core/trace/Trace.h"

#include <stop_token>

namespace irscope {

struct Recorded;
struct RecordingOptions;

/// Leave to run the job of one trace again. It comes only from asking the user, or from recording that job.
class Permit {
public:
    /// It covers only jobs that need no consent, and those that this user has recorded.
    Permit() = default;

    /// Asks only if that is needed. `agrees` gets a sentence on what the user would be agreeing to.
    static std::optional<Permit> ask(const Trace& trace, const std::function<bool(const QString&)>& agrees);

    bool covers(const Trace& trace) const;

    /// The error starts with `need`, as in "this needs a replay", and says how to consent.
    Result<> check(const Trace& trace, const QString& need) const;

private:
    friend Result<Recorded> record(Job job, const QString& path, const RecordingOptions& options);

    explicit Permit(QString jobText) : jobText_(std::move(jobText)) {}

    QString jobText_;
};

struct ReplayOptions {
    Permit permit;
    std::stop_token stop;
};

/// Of a job and its text in a trace. It is empty if the job needs no consent, or if no key can be kept.
QString signatureOf(const Job& job, const QString& jobText);

/// "the options -g and the plugins a.so"; empty if they need no consent.
QString describeRiskyOptions(const JobOptions& options);

} // namespace irscope

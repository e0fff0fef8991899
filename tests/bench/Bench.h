// The parts of the benchmark. Each prints its own lines, and throws if something does not work.
#pragma once

#include "core/trace/Trace.h"

#include <QElapsedTimer>

namespace irscope::bench {

struct Cost {
    double seconds = 0;
    double megabytes = 0; ///< at the peak, of the largest process
};

/// Runs a shell command, whose output is dropped.
Cost costOf(const QString& command);

/// The mean cost of each shell command. They take turns, and each is stopped while another runs. A turn lasts
/// a fraction of a second, in proportion to the command's last time, so that all meet the same machine.
std::vector<Cost> takeTurns(const QStringList& commands, int rounds);

/// Records an input of the current folder, unless that trace is there already.
Trace recorded(const QString& input);
/// `job` is as a shell would read it.
QString commandToRecord(const QString& job, const QString& trace);

void report(const QString& measure, const QString& result);
QString times(double ratio);
double millisecondsOf(const QElapsedTimer& clock);

template <typename T>
T must(Result<T> result) {
    if (!result)
        throw std::runtime_error(toString(result.error()).toStdString());
    return detail::valueOf(std::move(result));
}

void measureRecording();
void measureCompleting();
void measurePeers();
void measureInlining();
void measureScaling();
void checkFidelity();
void measureQueries();
void measureWindow();
void measureEditing();
void measurePressure();
void checkBudgets();
void measureValidation();
void checkMutants();
void checkForLeaks();

/// The benchmark starts itself for what needs a new process: `mode` is "first-diff" or "browse".
void runWindow(const QString& mode, const QString& input);

} // namespace irscope::bench

// Runs a job's -cc1 line on the source and the headers that the job holds, whatever is on disk by now.
//
// It can write only to a scratch folder, so it makes none of the build's outputs.
#pragma once

#include "core/engines/Events.h"
#include "core/engines/clang/Cc1Line.h"

namespace irscope {

struct Cc1Run {
    Exit exit;
    std::string output; ///< the file that it wrote
    std::string messages;
    QStringList filesRead;
};

/// `line` is the job's, with an action.
Result<Cc1Run> runCc1(const Job& job, const Cc1Line& line, const std::stop_token& stop);

/// Runs the front end alone, and stores its bitcode and the project's headers in the job's input. A mistake
/// in the source is an error. Unless the ending is `Done`, the front end crashed or was stopped.
Result<Ending> translateSource(Job& job, const std::stop_token& stop);

/// The assembly that the line gives by itself, with no part of irscope in the compiler.
Result<std::string> plainAssemblyOf(const Job& job, const std::stop_token& stop);

/// The source with its headers written out, as in clang's own crash reports.
Result<std::string> preprocessedSourceOf(const Job& job, const std::stop_token& stop);

} // namespace irscope

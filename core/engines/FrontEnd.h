// The programs that run before a worker where the input is not what the target's compiler reads.
#pragma once

#include "core/engines/Worker.h"

namespace irscope {

/// The job's front end. The error says which package has it.
Result<QString> findFrontEnd(const Job& job);

/// Replaces the request's input by what the job's front end makes of it, if the job has one. Unless the
/// ending is `Done`, the front end failed or was stopped. A mistake in OpenCL C is an error.
Result<Ending> runFrontEnd(const Job& job, protocol::Request& request, const std::stop_token& stop);

/// What clang is told about the language, the target and the macros; no files and no folders.
QStringList argumentsOfClang(const Job& job);

/// The bitcode of OpenCL's built-ins for the job's target.
Result<QString> findLibclc(const Job& job);

/// The words of the job's options that are the OpenCL C compiler's, and not LLVM's.
bool isOptionOfFrontEnd(const QString& option);

} // namespace irscope

// What takes OpenCL C and SPIR-V to LLVM's back ends: clang, the SPIR-V translator and libclc.
#pragma once

#include "core/engines/Events.h"

namespace irscope {

/// The job's front end; empty if it has none. The error says which package has it.
Result<QString> findFrontEnd(FrontEnd frontEnd, int llvm);

/// The bitcode of OpenCL's built-ins for the target.
Result<QString> findLibclc(const Target& target, int llvm);

/// Replaces the request's input by what the job's front end makes of it, if the job has one.
Result<Ending> translateInput(const Job& job, int llvm, protocol::Request& request, const Limits& limits);

/// See `Engine::gatherHeaders`.
Result<Ending> gatherHeadersWithClang(Job& job, int llvm, const std::stop_token& stop);

/// The words of the job's options that are the OpenCL C compiler's, and not LLVM's.
bool isOptionOfFrontEnd(const QString& option);

} // namespace irscope

// The programs that run before a worker where the input is not what the target's compiler reads.
#pragma once

#include "core/input/Job.h"

namespace irscope {

struct Translation {
    QString tool;
    std::string bytes;
    std::string said;
};

/// The job's front end. The error says which package has it.
Result<QString> findFrontEnd(const Job& job);

/// Runs it on `program`: OpenCL C, LLVM IR, or SPIR-V as a binary.
Result<Translation> translate(const Job& job, std::string program);

/// The bitcode of OpenCL's built-ins for the job's target.
Result<QString> findLibclc(const Job& job);

/// The words of the job's options that are the OpenCL C compiler's, and not LLVM's.
bool isOptionOfFrontEnd(const QString& option);

} // namespace irscope

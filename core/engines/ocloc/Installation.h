// What one build of ocloc says of itself.
#pragma once

#include "core/job/Job.h"
#include "core/support/Program.h"

namespace irscope {

class OclocInstallation {
public:
    OclocInstallation(QString program, Limits limits)
        : program_(std::move(program)), limits_(std::move(limits)) {}

    Result<QString> version() const;
    /// Without the families, and without the steppings.
    Result<QStringList> devices() const;
    /// The device itself, or the first of a family.
    Result<QString> singleDevice(const QString& name) const;
    /// Whether its IGC takes this module, which has opaque pointers, as it is.
    bool readsOpaquePointers(const Input& module, const QString& device) const;

private:
    Result<QString> answerTo(const QStringList& arguments) const;

    QString program_;
    Limits limits_;
};

/// The version of LLVM that writes the job's bitcode: the oldest that IGC is built on with that kind of
/// pointers.
int llvmForOcloc(const Job& job);

} // namespace irscope

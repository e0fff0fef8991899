// The options that say how a kernel is launched on the interpreter.
#pragma once

#include "app/cli/Command.h"
#include "core/validate/Validation.h"

namespace irscope::cli {

class LaunchArguments {
public:
    void declare(Syntax& syntax);

    /// The kernel that --kernel or the launch's file names; empty if neither does.
    Result<QString> namedKernel() const;
    /// Without any option of a launch, it has the one that the trace keeps for the kernel, if there is one.
    Result<validate::Options> optionsFor(const Trace& trace, const QString& kernel) const;
    /// Does what --save-launch asks for.
    Result<> save(const validate::Launch& used) const;

    /// Whether an option is given that only fits one kernel.
    bool isForOneKernel() const { return !arguments_.empty() || !savePath_.isEmpty(); }

private:
    QString kernel_, groups_, groupSize_, path_, savePath_;
    QStringList arguments_;
    int seed_ = 0;
    int seeds_ = 0;
    int millionsOfInstructions_ = protocol::kUsualInstructionLimit / 1'000'000;
    bool keeps_ = false;
    Trust trust_;
};

} // namespace irscope::cli

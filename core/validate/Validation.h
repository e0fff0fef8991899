// Finds the first step after which a kernel computes something else, by running it on the CPU after each.
#pragma once

#include "core/analysis/Functions.h"
#include "core/replay/Consent.h"
#include "core/validate/KernelVersions.h"
#include "core/validate/Launch.h"

namespace irscope::validate {

using protocol::Mark;
using protocol::Verdict;

struct Options {
    Launch launch; ///< it must name the kernel's symbol
    protocol::Strictness strictness;
    std::uint64_t instructionLimit = protocol::kUsualInstructionLimit;
    /// Only IGC's metadata, structures without names and the source line of a fault need the compiler.
    ReplayOptions replay;
    std::function<void(int percent)> onProgress;
};

/// An instruction of the trace.
struct CodeLine {
    QString function;
    int line = 0; ///< in the function's text, from 0
    QString text;
};

/// A trace keeps the last one of each kernel, so the order of the fields is part of the trace format.
struct Validation {
    std::vector<int> steps; ///< of each version
    int lastStep = 0;       ///< up to which the last version lasts
    bool reachesMachineCode = false;
    protocol::Strictness strictness;
    protocol::KernelChecked checked;
    std::string location; ///< of the fault in the source, as "file:line:column", if that is known

    QString kernel() const { return toQString(checked.launch.kernel); }
    Verdict verdict() const { return checked.verdict; }
    /// Whether a step has miscompiled the kernel.
    bool isAlarm() const {
        return verdict() == Verdict::WrongValue || verdict() == Verdict::UndefinedBehaviour;
    }

    int referenceStep() const { return steps[checked.reference]; }
    /// The step that the verdict blames, if it blames one.
    std::optional<int> culprit() const;
    /// The step at which the fault or the difference shows. For undefined input, that is the reference.
    int stepOfFinding() const { return steps[checked.culprit]; }
    /// The last step up to which the kernel did what the reference does; nothing if the reference did not
    /// run.
    std::optional<int> checkedThrough() const;
    Mark markOf(int step) const;

    /// The work-item that the finding is about, by its global id; empty without one.
    QString workItem() const;

    static auto fields(auto& self) {
        return std::tie(self.steps, self.lastStep, self.reachesMachineCode, self.strictness, self.checked,
                        self.location);
    }
};

/// Takes any unambiguous part of a kernel's name. An empty one means the first kernel.
Result<QString> findKernel(const Trace& trace, const QString& name);

/// Checks a user's text, which may be empty.
Result<std::string> parseTolerance(const QString& text);

/// The trace keeps the answer.
Result<Validation> validateKernel(const Trace& trace, const Options& options);
Result<std::vector<Validation>> keptValidations(const Trace& trace);

/// Runs the kernel once, as it is after the step. What the options leave open is as in the first launch of a
/// validation.
Result<protocol::KernelExecuted> executeKernel(const Trace& trace, int step, const Options& options);

/// Nothing for a place that the step does not have, such as one in a function without a name.
Result<std::optional<CodeLine>> lineOf(const Trace& trace, int step, const protocol::InstructionPlace& place);
/// "file:line:column"; empty if that is not known. A fault in a library is told at the call.
QString sourceOf(const Trace& trace, int step, const protocol::Fault& fault, const ReplayOptions& options);

} // namespace irscope::validate

// One compilation: its input, what the user asked for, and what irscope planned to do about that.
#pragma once

#include "core/job/Options.h"
#include "core/job/Target.h"

namespace irscope {

/// What turns the input into something that the target's compiler reads.
enum class FrontEnd : std::uint8_t { None, Clang, SpirvTranslator, SpirvBackEnd, Command };

/// What the planner and the engine have decided.
struct Plan {
    QString engine; ///< the id of the engine that gives the steps
    QString
        compiler;   ///< the id of the engine that compiles such a job itself; for dumps and logs, another one
    QString dumps;  ///< the folder or archive that is imported; the job's input is then the one in it
    QString reason; ///< why this engine and target, for the status bar

    Target target;
    bool guessedDevice = false;          ///< neither the user nor the input named one
    std::vector<ListingFormat> listings; ///< if there are any, they take the place of the vendor's
    /// The compiler's pipeline runs whole or not at all. Passes that are named run instead of it, and no code
    /// is made.
    bool hasFixedPipeline = false;

    FrontEnd frontEnd = FrontEnd::None;
    bool needsLibclc = false;    ///< the input is OpenCL's, and goes to AMDGPU or NVPTX
    bool needsLibdevice = false; ///< the input calls `__nv_` functions, and CUDA has them
    bool isShader = false;       ///< for Vulkan, so that only a driver takes it
    QString triple;              ///< what LLVM compiles for, with or without a back end
    bool overridesTriple = false;
    QString features; ///< for LLVM's -mattr: those of a target id, or the input's PTX version
    /// Whether `opt` gets -mcpu too. It is false in traces of irscope 0.1.0, and for a RUN line that gives
    /// `opt` no -mcpu.
    bool optimizerKnowsDevice = false;
    bool retargets = false; ///< the input's attributes name another device
    bool typedPointers = false;
    bool vectorCompiler = false;
    bool asIgcOpt = false; ///< see `protocol::Request`

    /// For `FrontEnd::Command`: clang's program and its -cc1 line for the device, without an action or
    /// outputs.
    QStringList cc1;
    QStringList overrides;      ///< what irscope has added to the command, for another device or level
    bool usesToolkit = false;   ///< irscope made up the command, and gave it the headers of ROCm or CUDA
    QStringList impliedOptions; ///< for LLVM: what clang tells it, or would have. For a shader: the passes of
                                ///< spirv-opt
    QStringList ptxasOptions;
    QString sizeLevel; ///< "Os" or "Oz", which stand in for -O2
};

/// The RUN line that a job stands for.
struct TestChoice {
    JobOptions given; ///< by the user; the job's own are those of the line
    int runLine = 1;
    QString obstacle; ///< why the line has no steps, if it has none
    /// Its `opt` and `llc`, each with its options, for a recording through their log. No trace keeps them.
    QList<QStringList> calls;
};

struct Job {
    Input input;
    /// Planning completes them with what they took for granted: absolute paths, and the variables of the
    /// user's shell that the compiler heeds. So a job does not depend on where irscope was started.
    JobOptions options;
    QString directory; ///< what relative paths in the options refer to
    Plan plan;
    std::optional<TestChoice> test;

    /// Whether clang's driver has said how to compile it.
    bool isBuild() const { return plan.frontEnd == FrontEnd::Command; }
    /// "O3" or "Os"
    QString level() const {
        return plan.sizeLevel.isEmpty() ? u'O' + QString::number(options.optLevel) : plan.sizeLevel;
    }
    bool runsFixedPipeline() const { return plan.hasFixedPipeline && !options.passes; }
    bool runsPassesAlone() const { return plan.hasFixedPipeline && options.passes; }
    bool generatesCode() const {
        return options.codegen && plan.target.vendor != nullptr && !runsPassesAlone();
    }

    /// The kinds of assembly that it can have, the final code first.
    std::vector<ListingFormat> listings() const {
        return !plan.listings.empty() || plan.target.vendor == nullptr ? plan.listings
                                                                       : plan.target.vendor->listings;
    }

    /// What the user asked for.
    const JobOptions& givenOptions() const { return test ? test->given : options; }
};

} // namespace irscope

// The ways in which the stock tools might repeat a step.
#pragma once

#include "core/replay/Replay.h"

namespace irscope::repro {

/// A job for the stock tools. The path of its input is that file's name in the reproducer.
struct Recipe {
    enum class Scope : std::uint8_t { OnePass, ShortPipeline, CodeGenerator, WholeJob };

    Scope scope = Scope::WholeJob;
    Job job;
};

/// "the one pass"
QString describe(Recipe::Scope scope);

/// What a reproducer starts from.
struct Materials {
    Input original;
    /// The module just before the step; none if the compiler had not read it yet.
    std::optional<Input> before;

    /// From the narrowest to the whole job. For Intel's pipeline the whole job comes first: only that is
    /// stock.
    std::vector<Recipe> recipes;
    /// Of a build: clang on the original, which is its preprocessed source.
    std::optional<Recipe> ofClang;
};

Result<Materials> gatherMaterials(const Trace& trace, int step, const ReplayOptions& options);

/// Recipes that read LLVM IR, and write it as it is after the step or later, the narrowest first. One that
/// stops the code generator writes it inside MIR.
Result<std::vector<Recipe>> recipesFromIrToIr(const Trace& trace, int step, const Materials& materials,
                                              const ReplayOptions& options);

/// The same job on another input, which is LLVM IR or SPIR-V.
Job withInput(Job job, Input input);

} // namespace irscope::repro

#include "core/repro/Reproduction.h"

#include "core/repro/Sameness.h"
#include "core/support/Files.h"

namespace irscope::repro {

using Expected = Expectation::Kind;

Result<Observation> Laboratory::run(const Recipe& recipe, const Expectation& expectation,
                                    const QStringList& environment) {
    TRY(folder_.check());
    TRY(writeScript(recipe, expectation, trace_.run(), "A trial.", folder_.path()));
    return runScript(folder_.path(), options_.stop, environment);
}

Result<std::optional<Reproduction>> Laboratory::attempt(const Recipe& recipe) {
    Expectation expectation = TRY(limitsFor(trace_, step_));
    if (!testCommand_.isEmpty()) {
        expectation.kind = Expected::TestFails;
        expectation.testCommand = testCommand_;
    }
    const Observation seen = TRY(run(recipe, expectation));
    hasTried_ = seen.verdict != 2;
    if (seen.verdict != 0)
        return std::nullopt;
    Reproduction reproduction{.recipe = recipe, .expectation = expectation, .observation = seen};
    if (expectation.kind == Expected::TestFails)
        return reproduction;

    if (!trace_.timeline().steps()[step_].failed()) {
        reproduction.expectation.kind = Expected::SameOutput;
        return TRY(isSameOutput(trace_, step_, recipe, seen, options_)) ? std::optional(reproduction)
                                                                        : std::nullopt;
    }
    const std::optional<Expectation> same = TRY(expectSameFailure(trace_, step_, seen));
    if (!same)
        return std::nullopt;
    reproduction.expectation = *same;
    if (recipe.job.runsFixedPipeline() && same->patterns.empty())
        TRY(findLastDump(reproduction));
    return reproduction;
}

/// Dumping can change what IGC does, so the dump counts only if the failure stays.
Result<> Laboratory::findLastDump(Reproduction& reproduction) {
    const Observation dumped =
        TRY(run(reproduction.recipe, TRY(limitsFor(trace_, step_)), {"IGC_ShaderDumpEnableAll=1"}));
    if (dumped.status == reproduction.observation.status && dumped.frames == reproduction.observation.frames)
        reproduction.expectation.lastDump = dumped.lastDump;
    return {};
}

Result<std::optional<Reproduction>> Laboratory::firstOf(const std::vector<Recipe>& recipes,
                                                        const std::function<bool(const Recipe&)>& isWanted) {
    for (const Recipe& recipe : recipes)
        if (std::optional<Reproduction> found = isWanted(recipe) ? TRY(attempt(recipe)) : std::nullopt)
            return found;
    return std::nullopt;
}

} // namespace irscope::repro

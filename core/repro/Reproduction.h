// Finds the narrowest recipe that repeats a step, by trying them.
#pragma once

#include "core/repro/Script.h"
#include "core/support/ScratchFolder.h"

#include <QDir>

namespace irscope::repro {

struct Reproduction {
    Recipe recipe;
    Expectation expectation;
    Observation observation;
};

/// Runs recipes in a folder of its own.
class Laboratory {
public:
    /// With a `testCommand`, "the same" means that it fails on the output, whatever the step did.
    Laboratory(const Trace& trace, int step, ReplayOptions options, QString testCommand = {})
        : trace_(trace), step_(step), options_(std::move(options)), testCommand_(std::move(testCommand)) {}

    /// Nothing if the recipe does not repeat the step.
    Result<std::optional<Reproduction>> attempt(const Recipe& recipe);

    /// Whether the last attempt got as far as running its tools, which it does not if one is missing.
    bool hasTried() const { return hasTried_; }

    /// The first of the recipes that repeats the step.
    Result<std::optional<Reproduction>> firstOf(const std::vector<Recipe>& recipes,
                                                const std::function<bool(const Recipe&)>& isWanted);

    /// Afterwards `folder` has the script and its input.
    Result<Observation> run(const Recipe& recipe, const Expectation& expectation,
                            const QStringList& environment = {});

    QString folder() const { return folder_.path(); }

private:
    Result<> findLastDump(Reproduction& reproduction);

    const Trace& trace_;
    int step_;
    ReplayOptions options_;
    QString testCommand_;
    ScratchFolder folder_;
    bool hasTried_ = false;
};

} // namespace irscope::repro

// What a reproducer of wrong code has beyond the others: a launch, and compare.sh, which runs the kernel of
// two modules on it. The stock tools still run the pass.
#pragma once

#include "core/repro/Export.h"
#include "core/repro/Reproduction.h"
#include "core/validate/Explanation.h"
#include "core/validate/ModulePair.h"

namespace irscope::repro {

inline constexpr const char* kLaunchFile = "launch.json";
inline constexpr const char* kValuesFile = "values.txt";
inline constexpr const char* kHarnessFile = "harness.ll";

/// The kept validations that have raised an alarm for the options' kernel, the earliest step first. With a
/// test there are none.
Result<std::vector<validate::Validation>> alarmsToExport(const Trace& trace, const ExportOptions& options);

class WrongCode {
public:
    WrongCode(const Trace& trace, validate::Validation alarm, Laboratory& laboratory, std::stop_token stop);

    /// The first recipe whose output computes something else than its input, with the smallest launch for
    /// that. Its comparison is irscope's, which also sees whether the input is defined, as a reduction must.
    Result<std::optional<Reproduction>> find(const std::vector<Recipe>& recipes);

    /// For the reproduction as it is in the end. It compares with `lli` from then on, if that shows the
    /// difference.
    Result<> finish(Reproduction& reproduction);

    /// The sections "Expected" and "Actual" of the report, and a note on what compare.sh needs.
    QString expectedAndActual() const { return expectedAndActual_; }
    QString note() const;
    /// The output of the recipe.
    const std::string& after() const { return after_; }

private:
    Result<std::optional<Trace>> pairOf(const Recipe& recipe);
    Expectation throughIrscope() const;
    Result<> tryLli(Reproduction& reproduction, const Trace& pair, const validate::Validation& validation);

    const Trace& trace_;
    validate::Validation alarm_;
    Laboratory& laboratory_;
    validate::Options options_;
    Expectation limits_;
    validate::ModulePair pairs_;
    std::string after_;
    QString expectedAndActual_;
    QString printedByLli_;
};

} // namespace irscope::repro

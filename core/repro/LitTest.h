// test.ll: a reproducer in the form that compilers' test suites take.
#pragma once

#include "core/repro/Reproduction.h"

namespace irscope::repro {

inline constexpr const char* kTestFile = "test.ll";
inline constexpr const char* kLitConfigurationFile = "lit.cfg.py";

struct LitTest {
    std::string text;
    QString note; ///< what it falls short of, if anything
};

/// It fails, as a regression test does until its bug is fixed.
LitTest testOfFailure(const Recipe& recipe, const QString& title);

/// It fails as long as the kernel computes something else after the pass.
LitTest testOfWrongCode(const Recipe& recipe, const QString& title);

/// It checks what the recipe's pass did to the functions. It is run, with and without that pass.
Result<LitTest> testOfOutput(const Reproduction& reproduction, const std::string& before,
                             const QStringList& functions, const QString& title, const std::stop_token& stop);

/// Lets lit run the test where it lies.
std::string litConfiguration(const Job& job, const RunInfo& run);

} // namespace irscope::repro

// Runs a test's RUN lines in a temporary folder, with the real tools, and judges it as lit would.
#pragma once

#include "core/lit/Checks.h"
#include "core/lit/Test.h"

#include <stop_token>

namespace irscope::lit {

/// One run of FileCheck.
struct Checking {
    std::string output; ///< the text that it was given
    std::vector<Check> checks;
};

struct LineResult {
    enum class State : std::uint8_t { Passed, Failed, Skipped, Unsupported };

    State state = State::Passed;
    QString reason;       ///< why it did not pass
    QString tools;        ///< what stood in for each compiler, such as "the built-in passes on LLVM 16"
    std::string messages; ///< what it printed that went to no file or pipe
    std::vector<Checking> checkings;
};

enum class Verdict : std::uint8_t { Passed, Failed, Unsupported, ExpectedlyFailed, UnexpectedlyPassed };

struct TestResult {
    Verdict verdict = Verdict::Passed;
    QString reason;
    std::vector<LineResult> lines; ///< one for each of the test's, unless it is ruled out

    bool isFailure() const { return verdict == Verdict::Failed || verdict == Verdict::UnexpectedlyPassed; }

    /// The FileCheck runs of this RUN line, counted from 0, or else of the next line that has any. It is null
    /// if a line that runs another tool comes first.
    const std::vector<Checking>* checkingsFrom(std::size_t line) const;
};

/// lit's words, such as "PASS" and "XFAIL".
QString toString(Verdict verdict);
QString toString(LineResult::State state);

/// What one of the test's commands would read from `file`, or if that is empty, from its standard input.
Result<std::string> inputOf(const Test& test, const Command& command, const QString& file,
                            const std::stop_token& stop);

/// Unlike lit, it goes on after a line that fails.
Result<TestResult> runTest(const Test& test, const std::stop_token& stop = {});

} // namespace irscope::lit

// A lit test, made ready to run: its LLVM chosen, and its RUN lines read and found harmless.
#pragma once

#include "core/engines/Engine.h"
#include "core/lit/Script.h"
#include "core/lit/Tools.h"
#include "core/protocol/OptCommand.h"

namespace irscope::lit {

struct Test {
    struct Line : RunLine {
        /// Their paths are relative to the folder that the test runs in, or name files to read.
        std::vector<Pipe> pipes;
        std::optional<Error> refusal; ///< why irscope does not run this line
    };

    Input input;
    JobOptions options;
    int llvm = 0;
    const Engine* engine = nullptr; ///< whose `opt` and `llc` run
    QString fileName;               ///< of the copy that `%s` stands for
    std::vector<Line> lines;
    QString whyUnsupported;
    bool expectsFailure = false;

    /// What runs for igc_opt in this command: the built-in passes on the test's LLVM, or IGC's own.
    const OptStandIn& standInFor(const protocol::OptCommand& command) const;
};

/// Of the options, only those for tests and the limits count.
Result<Test> prepareTest(Input input, const JobOptions& options);

protocol::OptCommand toOptCommand(const Command& command);

/// The job's input, or the test that a tool such as sed has made that of.
Input testOf(const Job& job);

} // namespace irscope::lit

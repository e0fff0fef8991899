// irscope-opt-intel: igc_opt's command line, with the passes of the installed IGC, which run in a worker.
#include "app/cli/Output.h"
#include "core/engines/Registry.h"
#include "core/engines/igc/IgcEngine.h"
#include "core/engines/igc/NamedPasses.h"
#include "core/support/Text.h"

#include <QCoreApplication>
#include <QFile>
#include <unistd.h>

namespace {

using namespace irscope;
using protocol::OptCommand;

constexpr const char* kProgram = "irscope-opt-intel";

Result<> write(const OptCommand& command, const std::string& module) {
    if (command.output == "-") {
        if (!command.text && isatty(STDOUT_FILENO) != 0)
            return fail("bitcode is not for a terminal", "Add -S, or -o FILE.");
        cli::print(module);
        return cli::flushOutput(cli::Success).map([](cli::ExitStatus) {});
    }
    QFile file(toQString(command.output));
    if (!file.open(QFile::WriteOnly) || file.write(QByteArray::fromStdString(module)) < 0 || !file.flush())
        return fail("cannot write " + file.fileName() + ": " + file.errorString(),
                    "Choose another path with -o.");
    return {};
}

/// Returns the exit status.
Result<int> run(const OptCommand& command) {
    if (!command.error.empty())
        return fail(toQString(command.error), "See --help.");
    if (command.wantsHelp) {
        cli::print(OptCommand::usage(kProgram));
        return 0;
    }
    if (command.listsPasses) {
        cli::printLine(TRY(engineNamed(kIgcEngine).passNames()).join(u'\n'));
        return 0;
    }

    const Input input = TRY(loadInput(toQString(command.input)));
    const Job job = TRY(engineNamed(kIgcEngine).optStandIn()->planCommand(input, command, {}));
    const PassesRun result = TRY(runPasses(job, command.text));
    std::fputs(result.messages.c_str(), stderr);
    if (result.failure) {
        cli::printNote((result.messages.empty() || result.messages.ends_with('\n') ? "" : "\n") +
                       *result.failure);
        // `not --crash`, and reproducers, tell a crash from an error.
        if (result.status == Status::Crashed)
            std::abort();
        return 1;
    }
    if (command.writesOutput)
        TRY(write(command, result.module));
    std::fputs(result.collectedErrors.c_str(), stderr);
    return 0;
}

} // namespace

int main(int argc, char** argv) {
    const OptCommand command(std::vector<std::string>(argv + 1, argv + argc));
    int argumentCount = 1; // the rest are not Qt's to read
    const QCoreApplication application(argumentCount, argv);
    const Result<int> status = run(command);
    if (!status)
        cli::printNote(kProgram + (": " + toString(status.error()).trimmed()));
    return status.value_or(1);
}

// What a command declares and does. Commands do not see CLI11, whose header is slow to compile.
#pragma once

#include "core/job/Job.h"
#include "core/replay/Consent.h"

#include <functional>

namespace irscope::cli {

enum ExitStatus : std::uint8_t {
    Success = 0,
    CompilerFailed = 1, ///< and the trace is saved
    WrongUse = 2,       ///< or unreadable input
    Interrupted = 130,
};

/// Binds arguments to a command's members.
class Syntax {
public:
    virtual ~Syntax() = default;

    /// A name without dashes is a positional argument.
    virtual void required(const char* name, QString& value, const char* help) = 0;
    virtual void optional(const char* name, QString& value, const char* help) = 0;
    virtual void number(const char* name, int& value, const char* help) = 0;
    virtual void flag(const char* name, bool& value, const char* help) = 0;
    virtual void several(const char* name, QStringList& values, const char* help) = 0;
    /// The positional arguments that are left over, if there are any. Each has to be a file.
    virtual void moreFiles(const char* name, QStringList& values, const char* help) = 0;
    /// An option that takes one value, and may be given any number of times.
    virtual void repeated(const char* name, QStringList& values, const char* help) = 0;
    /// For an option that has been declared, and whose default can be given too.
    virtual void noteGiven(const char* name, bool& isGiven) = 0;
    virtual void job(JobOptions& options) = 0;
    /// The part of `job` that has a meaning for a test's RUN lines.
    virtual void test(JobOptions& options) = 0;
};

/// The option --trust, which is how the command line consents to a replay.
class Trust {
public:
    void declare(Syntax& syntax) {
        syntax.flag("--trust", isGiven_,
                    "replay even if someone else recorded the job with options or variables");
    }

    bool isGiven() const { return isGiven_; }
    Permit permitFor(const Trace& trace) const {
        return Permit::ask(trace, [this](const QString&) { return isGiven_; }).value_or(Permit());
    }

private:
    bool isGiven_ = false;
};

class Command {
public:
    struct Summary {
        const char* name;
        const char* purpose;
        const char* example;
    };

    virtual ~Command() = default;
    virtual Summary summary() const = 0;
    virtual void declare(Syntax& syntax) = 0;

    /// An error is wrong use.
    virtual Result<ExitStatus> execute() = 0;
};

std::unique_ptr<Command> runCommand();
std::unique_ptr<Command> stepsCommand();
std::unique_ptr<Command> showCommand();
std::unique_ptr<Command> diffCommand();
std::unique_ptr<Command> asmCommand();
std::unique_ptr<Command> metadataCommand();
std::unique_ptr<Command> entriesCommand();
std::unique_ptr<Command> historyCommand();
std::unique_ptr<Command> findCommand();
std::unique_ptr<Command> marksCommand();
std::unique_ptr<Command> compareCommand();
std::unique_ptr<Command> profileCommand();
std::unique_ptr<Command> pressureCommand();
std::unique_ptr<Command> divergenceCommand();
std::unique_ptr<Command> remarksCommand();
std::unique_ptr<Command> executeCommand();
std::unique_ptr<Command> validateCommand();
std::unique_ptr<Command> passesCommand();
std::unique_ptr<Command> debugCommand();
std::unique_ptr<Command> bisectCommand();
std::unique_ptr<Command> reproCommand();
std::unique_ptr<Command> testCommand();
std::unique_ptr<Command> enginesCommand();
std::unique_ptr<Command> doctorCommand();

inline constexpr const char* kShadersHelp = "the other shaders of the same pipeline";
inline constexpr const char* kTraceHelp = "a trace made by `irscope run`";
inline constexpr const char* kStepHelp = "a number, `last`, or PASS[#N]: the last step of that pass";
inline constexpr const char* kKindHelp = "text (the default), regex, pass, created, changed, deleted, "
                                         "metadata, jump, location-lost, diagnostic or pressure";
inline constexpr const char* kForceHelp = "replace the file at -o even if it is no trace; an input never is";
inline constexpr const char* kJsonHelp = "print JSON";

} // namespace irscope::cli

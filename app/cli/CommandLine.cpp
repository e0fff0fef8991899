#include "app/cli/CommandLine.h"

#include "app/cli/Command.h"
#include "app/cli/Output.h"
#include "app/cli/Reference.h"
#include "core/support/NearestName.h"
#include "core/support/ScratchFolder.h"
#include "core/support/Text.h"

#include <QCoreApplication>
#include <QFileInfo>

#include <CLI/CLI.hpp>

namespace irscope::cli {
namespace {

constexpr Command::Summary kWindow{
    .name = "", .purpose = "Open the window", .example = "irscope blur.cl --target intel:pvc"};

using Setter = std::function<void(const std::string&)>;

Setter into(QString& value) {
    return [&value](const std::string& text) { value = toQString(text); };
}

class Cli11Syntax final : public Syntax {
public:
    explicit Cli11Syntax(CLI::App& app) : app_(app) {}

    void required(const char* name, QString& value, const char* help) override {
        app_.add_option_function(name, into(value), help)->required();
    }
    void optional(const char* name, QString& value, const char* help) override {
        app_.add_option_function(name, into(value), help);
    }
    void number(const char* name, int& value, const char* help) override {
        app_.add_option(name, value, help)
            ->check(CLI::Range(0, INT_MAX).description(""))
            ->capture_default_str();
    }
    void flag(const char* name, bool& value, const char* help) override { app_.add_flag(name, value, help); }

    void noteGiven(const char* name, bool& isGiven) override {
        app_.get_option(name)->each([&isGiven](const std::string&) { isGiven = true; });
    }

    void several(const char* name, QStringList& values, const char* help) override {
        const auto assign = [&values](const std::vector<std::string>& texts) {
            std::ranges::transform(texts, std::back_inserter(values), toQString);
        };
        app_.add_option_function<std::vector<std::string>>(name, assign, help)->required();
    }

    void test(JobOptions& options) override {
        const std::map<std::string, IgcOpt> standIns{{"built-in", IgcOpt::BuiltIn}, {"intel", IgcOpt::Intel}};
        groupAsJob(
            {app_.add_option_function<int>(
                     "--llvm", [&](const int& version) { options.llvm = version; },
                     "which LLVM engine; default: from the input")
                 ->check(positive()),
             app_.add_option_function<std::string>(
                     "--igc-opt",
                     [&options, standIns](const std::string& name) { options.igcOpt = standIns.at(name); },
                     "whose passes run for a test's igc_opt; default: the built-in ones if they can")
                 ->check(CLI::IsMember(standIns)),
             app_.add_option("--timeout", options.timeoutSeconds, "stop the compiler after this long")
                 ->type_name("SECONDS")
                 ->check(positive())
                 ->capture_default_str(),
             app_.add_option("--memory-limit", options.memoryLimitMb,
                             "stop the compiler above this; default: half of the machine's memory")
                 ->type_name("MB")
                 ->check(positive())});
    }

    void job(JobOptions& options) override {
        const auto setLevel = [&](const int& level) {
            options.optLevel = level;
            options.ignoresRunLines = true;
        };
        groupAsJob(
            {app_.add_option_function(
                 "--target", into(options.target),
                 "intel:dg2, amdgpu:gfx1100, nvptx:sm_80, spirv, ...; default: from the input"),
             app_.add_option_function<int>("-O", setLevel,
                                           "optimisation level: -O0 to -O3, which is the default")
                 ->check(CLI::Range(0, 3).description("")),
             app_.add_option_function<std::string>(
                 "--passes", [&](const std::string& text) { options.passes = QString::fromStdString(text); },
                 "replaces the optimiser's pipeline; '' leaves only code generation"),
             app_.add_flag_callback(
                 "--no-codegen", [&] { options.codegen = false; }, "stop after the optimiser"),
             app_.add_flag("--debugify", options.debugify,
                           "add synthetic debug info to an input that has none"),
             app_.add_option_function("--options", into(options.compilerOptions),
                                      "the compiler's own options"),
             repeatable("--env", options.environment, "a variable for the compiler; repeatable")
                 ->type_name("K=V"),
             repeatable("--skip", options.skips, "leave out a pass, or its Nth occurrence; repeatable")
                 ->type_name("PASS[#N]"),
             repeatable("-I", options.includeFolders, "a folder with headers of OpenCL C; repeatable")
                 ->type_name("FOLDER"),
             repeatable("-D", options.macros, "a macro for OpenCL C; repeatable")->type_name("NAME[=VALUE]"),
             repeatable("--load-pass-plugin", options.plugins, "your own passes, as for opt; repeatable")
                 ->type_name("FILE"),
             app_.add_option_function("--ocloc", into(options.ocloc),
                                      "record through this ocloc's dumps, for another build of IGC")
                 ->type_name("PATH"),
             app_.add_option_function("--program", into(options.program),
                                      "which one, of dumps or a bundle with several: its hash or its device"),
             app_.add_flag("--verify-each", options.verifyEach,
                           "fail the first step that leaves invalid IR or machine code"),
             app_.add_option("--run-line", options.runLine, "which of a test's RUN lines to record, from 1")
                 ->type_name("N")
                 ->check(positive())});
        test(options);
    }

private:
    static CLI::Validator positive() { return CLI::Range(1, INT_MAX).description(""); }

    static void groupAsJob(std::initializer_list<CLI::Option*> options) {
        for (CLI::Option* option : options)
            option->group("Job");
    }

    CLI::Option* repeatable(const char* name, QStringList& values, const char* help) {
        const auto append = [&values](const std::string& text) { values << toQString(text); };
        return app_.add_option_function<std::string>(name, append, help)->trigger_on_parse();
    }

    CLI::App& app_;
};

/// CLI11 wants them backwards, and takes `--passes=` for an option whose value is still to come.
std::vector<std::string> argumentsOf(int argc, char** argv) {
    std::vector<std::string> arguments;
    for (int index = argc - 1; index > 0; --index) {
        const std::string argument = argv[index];
        const bool hasEmptyValue = argument.starts_with("--") && argument.find('=') == argument.size() - 1;
        if (hasEmptyValue)
            arguments.emplace_back();
        arguments.push_back(hasEmptyValue ? argument.substr(0, argument.size() - 1) : argument);
    }
    return arguments;
}

/// A first word that is neither a file nor a command is most likely a misspelt command.
Error explain(const CLI::App& app, const CLI::ParseError& error, const QString& firstWord,
              const QStringList& commands) {
    const std::vector<CLI::App*> chosen = app.get_subcommands();
    if (chosen.empty() && !firstWord.isEmpty() && !firstWord.startsWith(u'-') && !firstWord.contains(u'.') &&
        !QFileInfo::exists(firstWord))
        return {.cause = "'" + firstWord + "' is neither a command nor a file",
                .remedy = didYouMean(firstWord, commands)};
    const QString command =
        chosen.empty() ? "irscope" : "irscope " + QString::fromStdString(chosen.front()->get_name());
    return {.cause = error.what(), .remedy = "See `" + command + " --help`."};
}

CommandReference referenceOf(const CLI::App& app, const Command::Summary& summary) {
    CommandReference command{.name = summary.name, .purpose = summary.purpose, .example = summary.example};
    for (const CLI::Option* option : app.get_options()) {
        if (option == app.get_help_ptr())
            continue;
        const auto names =
            QString::fromStdString(option->get_name(/*positional=*/true, /*all_options=*/true));
        const auto value = QString::fromStdString(option->get_type_name()).section(u':', 0, 0);
        command.parameters.push_back({.names = names.split(u','),
                                      .value = option->get_items_expected_max() > 0 ? value : QString(),
                                      .help = QString::fromStdString(option->get_description()),
                                      .isRequired = option->get_required(),
                                      .isOfJob = option->get_group() == "Job"});
    }
    return command;
}

/// `--man-page` is for the build, and `--complete WORD...` for the shells. Returns whether it was one of
/// them.
bool answerTools(const Reference& reference, int argc, char** argv) {
    const std::string_view request = argc > 1 ? argv[1] : "";
    if (request != "--man-page" && request != "--complete")
        return false;
    const QCoreApplication application(argc, argv);
    for (const QString& line : request == "--complete"
                                   ? completionsOf(reference, QCoreApplication::arguments().sliced(2))
                                   : QStringList{manPage(reference).trimmed()})
        printLine(line);
    return true;
}

} // namespace

std::variant<int, WindowRequest> run(int argc, char** argv) {
    CLI::App app("irscope: a debugger for GPU compiler pipelines. With no command, it opens the window.",
                 "irscope");
    app.set_version_flag("--version", "irscope " IRSCOPE_VERSION);
    app.require_subcommand(0, 1);

    std::vector<std::pair<CLI::App*, std::unique_ptr<Command>>> commands;
    QStringList names;
    Reference reference(1);
    for (const auto create :
         {runCommand, stepsCommand, showCommand, diffCommand, asmCommand, metadataCommand, entriesCommand,
          historyCommand, findCommand, marksCommand, compareCommand, profileCommand, passesCommand,
          debugCommand, bisectCommand, reproCommand, testCommand, doctorCommand}) {
        std::unique_ptr<Command> command = create();
        const Command::Summary summary = command->summary();
        CLI::App* subcommand = app.add_subcommand(summary.name, summary.purpose)->group("Commands");
        subcommand->footer(std::string("Example:\n  ") + summary.example);
        Cli11Syntax syntax(*subcommand);
        command->declare(syntax);
        reference.push_back(referenceOf(*subcommand, summary));
        commands.emplace_back(subcommand, std::move(command));
        names << summary.name;
    }

    WindowRequest window;
    Cli11Syntax syntax(app);
    syntax.optional("INPUT", window.input,
                    "a program, IGC's dumps, an LLVM log, or a trace; - is standard input");
    syntax.optional("--step", window.step, "the step to select: a number, `last`, or PASS[#N]");
    syntax.job(window.job);
    app.footer("Exit status: 0 success; 1 the compiler failed, and the trace is saved; 2 wrong use or "
               "unreadable input.\n"
               "Example:\n  " +
               std::string(kWindow.example));
    reference.front() = referenceOf(app, kWindow);
    if (answerTools(reference, argc, argv))
        return Success;

    try {
        app.parse(argumentsOf(argc, argv));
        if (!app.get_subcommands().empty() &&
            app.count_all() > app.get_subcommands().front()->count_all() + 1)
            throw CLI::ValidationError("options and files belong after the command");
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        printError(explain(app, error, argc > 1 ? argv[1] : "", names));
        return WrongUse;
    }

    for (const auto& [subcommand, command] : commands) {
        if (!subcommand->parsed())
            continue;
        const QCoreApplication application(argc, argv);
        ScratchFolder::removeAbandoned();
        const Result<ExitStatus> status = command->execute().and_then(flushOutput);
        if (!status)
            printError(status.error());
        return status.value_or(WrongUse);
    }
    return window;
}

} // namespace irscope::cli

#include "app/cli/CommandLine.h"

#include "app/cli/Command.h"
#include "app/cli/Output.h"
#include "app/cli/Reference.h"
#include "core/support/NearestName.h"
#include "core/support/ScratchFolder.h"
#include "core/support/Text.h"
#include "core/support/Words.h"

#include <CLI/CLI.hpp>
#include <QCoreApplication>
#include <QDir>
#include <QFileInfo>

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
    /// The options of each job are added to `jobs`.
    Cli11Syntax(CLI::App& app, std::vector<JobOptions*>& jobs) : app_(app), jobs_(jobs) {}

    void required(const char* name, QString& value, const char* help) override {
        app_.add_option_function(name, into(value), help)->required();
    }
    void optional(const char* name, QString& value, const char* help) override {
        app_.add_option_function(name, into(value), help);
    }
    void number(const char* name, int& value, const char* help) override {
        CLI::Option* option =
            app_.add_option(name, value, help)->check(CLI::Range(0, INT_MAX).description(""));
        if (value != 0) // 0 stands for "not given"
            option->capture_default_str();
    }
    void flag(const char* name, bool& value, const char* help) override { app_.add_flag(name, value, help); }

    void noteGiven(const char* name, bool& isGiven) override {
        app_.get_option(name)->each([&isGiven](const std::string&) { isGiven = true; });
    }

    void several(const char* name, QStringList& values, const char* help) override {
        addList(name, values, help)->required();
    }

    void moreFiles(const char* name, QStringList& values, const char* help) override {
        addList(name, values, help)->check(CLI::ExistingFile);
    }

    void repeated(const char* name, QStringList& values, const char* help) override {
        addList(name, values, help)->allow_extra_args(false);
    }

    void test(JobOptions& options) override {
        for (const JobOption& option : kJobOptions)
            if ((option.traits & JobOption::ForTests) != 0)
                declare(option, options);
    }

    void job(JobOptions& options) override {
        for (const JobOption& option : kJobOptions)
            if (option.flag != nullptr)
                declare(option, options);
        // Even the default level, if it is given, says that the input is no test to run.
        noteGiven("-O", options.ignoresRunLines);
        jobs_.push_back(&options);
    }

private:
    CLI::Option* addList(const char* name, QStringList& values, const char* help) {
        const auto assign = [&values](const std::vector<std::string>& texts) {
            std::ranges::transform(texts, std::back_inserter(values), toQString);
        };
        return app_.add_option_function<std::vector<std::string>>(name, assign, help);
    }

    void declare(const JobOption& option, JobOptions& options) {
        CLI::Option* added =
            std::visit([&](auto member) { return this->add(option, options.*member); }, option.member);
        added->group("Job");
        if (option.value != nullptr)
            added->type_name(option.value);
    }

    CLI::Option* add(const JobOption& option, bool& value) {
        return app_.add_flag_callback(
            option.flag, [&] { value = (option.traits & JobOption::Inverted) == 0; }, option.help);
    }

    CLI::Option* add(const JobOption& option, QStringList& values) {
        const bool isOneText = (option.traits & JobOption::AsOneText) != 0;
        const auto append = [&values, isOneText](const std::string& text) {
            values << (isOneText ? splitOptions(toQString(text)) : QStringList{toQString(text)});
        };
        return app_.add_option_function<std::string>(option.flag, append, option.help)
            ->trigger_on_parse(!isOneText);
    }

    CLI::Option* add(const JobOption& option, IgcOpt& standIn) {
        const std::map<std::string, IgcOpt> names{{"built-in", IgcOpt::BuiltIn}, {"intel", IgcOpt::Intel}};
        const auto assign = [&standIn, names](const std::string& name) { standIn = names.at(name); };
        return app_.add_option_function<std::string>(option.flag, assign, option.help)
            ->check(CLI::IsMember(names));
    }

    /// A number or a text, perhaps optional.
    template <typename Value>
    CLI::Option* add(const JobOption& option, Value& value) {
        if constexpr (std::is_convertible_v<Value, std::optional<int>>)
            return app_
                .add_option_function<int>(
                    option.flag, [&value](const int& number) { value = number; }, option.help)
                ->check(CLI::Range(option.range.first, option.range.second).description(""));
        else
            return app_.add_option_function<std::string>(
                option.flag, [&value](const std::string& text) { value = toQString(text); }, option.help);
    }

    CLI::App& app_;
    std::vector<JobOptions*>& jobs_;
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

/// Takes off what follows `--`, if that is a build command. A single word there is still a file.
QStringList takeBuildCommand(int& argc, char** argv, const QStringList& commands) {
    const std::span<char*> all(argv, argc);
    const auto dashes = std::ranges::find(all, std::string_view("--"));
    if (all.end() - dashes < 3 ||
        (commands.contains(all[1]) && !QStringList{"run", "bisect"}.contains(all[1])))
        return {};
    QStringList words;
    std::transform(dashes + 1, all.end(), std::back_inserter(words), toQString);
    argc = static_cast<int>(dashes - all.begin());
    return words;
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
    // The value of an unknown option is taken for a file, and the complaint about that would mislead.
    const std::vector<std::string> extras = app.remaining(/*recurse=*/true);
    const auto unknown = std::ranges::find_if(
        extras, [](const std::string& word) { return word.starts_with('-') && word != "--"; });
    return {.cause = unknown == extras.end() ? error.what() : "there is no option " + toQString(*unknown),
            .remedy = "See `" + command + " --help`."};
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
    std::vector<JobOptions*> jobs;
    for (const auto create :
         {runCommand,      stepsCommand,    showCommand,     diffCommand,       asmCommand,
          metadataCommand, entriesCommand,  historyCommand,  findCommand,       marksCommand,
          compareCommand,  profileCommand,  pressureCommand, divergenceCommand, remarksCommand,
          executeCommand,  validateCommand, passesCommand,   debugCommand,      bisectCommand,
          reproCommand,    testCommand,     enginesCommand,  doctorCommand}) {
        std::unique_ptr<Command> command = create();
        const Command::Summary summary = command->summary();
        CLI::App* subcommand = app.add_subcommand(summary.name, summary.purpose)->group("Commands");
        subcommand->footer(std::string("Example:\n  ") + summary.example);
        Cli11Syntax syntax(*subcommand, jobs);
        command->declare(syntax);
        reference.push_back(referenceOf(*subcommand, summary));
        commands.emplace_back(subcommand, std::move(command));
        names << summary.name;
    }

    WindowRequest window;
    Cli11Syntax syntax(app, jobs);
    syntax.optional("INPUT", window.input,
                    "a program, a compile_commands.json, IGC's dumps, an LLVM log, or a trace; - is standard "
                    "input. Or, at the end, -- and a build command");
    syntax.moreFiles("SHADER", window.job.otherStages, kShadersHelp);
    syntax.optional("--step", window.step, "the step to select: a number, `last`, or PASS[#N]");
    syntax.flag("--trust", window.isTrusted,
                "run the command that a compile_commands.json has for the input, without asking");
    syntax.job(window.job);
    app.footer("Exit status: 0 success; 1 the compiler or a check failed; 2 wrong use or unreadable input; "
               "130 interrupted.\n"
               "Example:\n  " +
               std::string(kWindow.example));
    reference.front() = referenceOf(app, kWindow);
    if (answerTools(reference, argc, argv))
        return Success;

    const QStringList build = takeBuildCommand(argc, argv, names);
    for (JobOptions* job : build.empty() ? std::vector<JobOptions*>() : jobs) {
        job->command = build;
        job->commandFolder = QDir::currentPath();
    }
    try {
        app.parse(argumentsOf(argc, argv));
        if (!app.get_subcommands().empty() &&
            app.count_all() > app.get_subcommands().front()->count_all() + 1)
            throw CLI::ValidationError("options and files belong after the command");
        if (!window.job.otherStages.empty() && !QFileInfo::exists(window.input))
            throw CLI::ValidationError(toBytes(window.input + " does not exist"));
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

#include "core/lit/TestJob.h"

#include "core/engines/Planner.h"
#include "core/engines/Registry.h"
#include "core/engines/WorkerEngine.h"
#include "core/job/IrFacts.h"
#include "core/lit/Test.h"

#include <QRegularExpression>

namespace irscope::lit {
namespace {

/// What `opt` or `llc` is told, apart from where it reads and writes.
struct StockCommand {
    QString triple, architecture, device;
    std::optional<QString> passes;
    std::optional<QString> level;
    bool typedPointers = false;
    bool verifyEach = false;
    QStringList options;

    explicit StockCommand(const Command& command) {
        static const QRegularExpression levelOption(R"(\AO[0-3sz]\z)");
        static const QStringList withValue{"o",     "p", "passes",   "mtriple",    "march",      "mcpu",
                                           "mattr", "O", "filetype", "stop-after", "stop-before"};
        static const QStringList ofNoAccount{
            "o",           "S",          "f", "disable-output", "disable-verify", "filetype", "enable-new-pm",
            "asm-verbose", "aa-pipeline"};
        for (qsizetype index = 0; index < command.arguments.size(); ++index) {
            const QString& word = command.arguments[index];
            const QString name = word.section(u'=', 0, 0).mid(word.startsWith("--") ? 2 : 1);
            if (!word.startsWith(u'-') || name.isEmpty())
                continue;
            const bool hasValue = word.contains(u'=') || withValue.contains(name);
            const QString value = word.contains(u'=') ? word.section(u'=', 1)
                                  : hasValue          ? command.arguments.value(++index)
                                                      : QString();
            if (name.contains(levelOption))
                level = name.mid(1);
            else if (!take(name, value) && !ofNoAccount.contains(name))
                options << u'-' + name + (hasValue ? u'=' + value : QString());
        }
    }

    bool take(const QString& name, const QString& value) {
        if (name == "passes" || name == "p")
            passes = value;
        else if (name == "O")
            level = value;
        else if (name == "opaque-pointers")
            typedPointers = value == "0";
        else if (name == "verify-each")
            verifyEach = true;
        else if (name == "mtriple" || name == "march" || name == "mcpu")
            (name == "mtriple" ? triple : name == "march" ? architecture : device) = value;
        else
            return false;
        return true;
    }
};

bool isCompiler(const Command& command) {
    return command.program == kIgcOpt || command.program == "opt" || command.program == "llc";
}

bool readsTest(const Command& command, const Test& test) {
    return command.arguments.contains(test.fileName) ||
           std::ranges::any_of(command.redirections, [&](const Redirection& each) {
               return each.kind == Redirection::Kind::Read && each.target == test.fileName;
           });
}

/// A compiler that reads the test, and those that it pipes into.
std::vector<Command> compilersIn(const Test::Line& line, const Test& test) {
    for (const Pipe& pipe : line.pipes) {
        const auto first = std::ranges::find_if(
            pipe.commands, [&](const Command& each) { return isCompiler(each) && readsTest(each, test); });
        if (first != pipe.commands.end())
            return {first, std::find_if_not(first, pipe.commands.end(), isCompiler)};
    }
    return {};
}

Result<Job> planIgcOpt(const Test& test, const Command& command) {
    const protocol::OptCommand parsed = toOptCommand(command);
    if (!parsed.error.empty())
        return fail("igc_opt: " + QString::fromStdString(parsed.error), "Correct the RUN line.");
    const OptStandIn& standIn = test.standInFor(parsed);
    Job job = TRY(standIn.planCommand(test.input, parsed, test.options));
    job.plan.reason = "igc_opt is " + standIn.description();
    return job;
}

/// `opt`, `llc`, or the one piped into the other.
Result<Job> planStockTools(const Test& test, const std::vector<Command>& commands) {
    const StockCommand first(commands.front());
    const auto llc = std::ranges::find(commands, QString("llc"), &Command::program);
    const bool optimizes = llc != commands.begin();
    const bool generates = llc != commands.end() && llc - commands.begin() <= 1;
    const StockCommand last(generates ? *llc : commands.front());

    QStringList options = first.options + (optimizes && generates ? last.options : QStringList());
    if (!generates && !first.device.isEmpty())
        options << "-mcpu=" + first.device;
    options.removeDuplicates();
    Job job = TRY(planJob(
        test.input,
        withLimitsOf(
            test.options,
            {.llvm = test.engine->llvmVersion(),
             .optLevel = generates ? last.level.value_or("2").toInt() : 0,
             .passes =
                 !optimizes ? "" : first.passes.value_or(first.level ? "default<O" + *first.level + '>' : ""),
             .codegen = generates,
             .verifyEach = first.verifyEach,
             .compilerOptions = options,
             .engine = test.options.engine})));
    const QString written = scanIr(test.input.bytes).triple;
    job.plan.triple = !last.triple.isEmpty() ? last.triple : !first.triple.isEmpty() ? first.triple : written;
    if (!last.architecture.isEmpty())
        job.plan.triple = last.architecture + u'-' + job.plan.triple.section(u'-', 1);
    const Vendor* vendor = vendorOf(job.plan.triple.section(u'-', 0, 0));
    job.plan.target = generates && vendor != nullptr && vendor != &intel()
                          ? Target{.vendor = vendor, .device = last.device}
                          : Target();
    if (generates && job.plan.target.vendor == nullptr)
        return fail("llc makes code for no GPU here, so its passes are not shown",
                    "Its CHECK lines still run.");
    job.plan.optimizerKnowsDevice = optimizes && job.plan.target.vendor != nullptr && !first.device.isEmpty();
    job.plan.overridesTriple = job.plan.triple != written;
    job.plan.retargets = false;
    job.plan.typedPointers = first.typedPointers;
    job.plan.reason = optimizes && generates ? "opt and llc" : commands.front().program;
    return job;
}

/// A line that only checks shows the steps of the nearest line above it that compiles.
Result<Job> planLine(const Test& test, std::size_t chosen) {
    if (!test.whyUnsupported.isEmpty())
        return fail(test.whyUnsupported,
                    "Choose another LLVM with --llvm, or a target to compile the file for.");
    if (const std::optional<Error>& refusal = test.lines[chosen].refusal)
        return fail(*refusal);
    if (test.lines[chosen].disabled)
        return fail(QString("this RUN line is disabled on LLVM %1").arg(test.llvm),
                    "Choose another line, or another LLVM.");
    for (std::size_t line = chosen + 1; line-- > 0;)
        if (const std::vector<Command> commands = compilersIn(test.lines[line], test); !commands.empty())
            return commands.front().program == kIgcOpt ? planIgcOpt(test, commands.front())
                                                       : planStockTools(test, commands);
    return fail("this RUN line runs no compiler on the test, so it has no steps", "Choose another line.");
}

} // namespace

Result<Job> planTest(Input input, const JobOptions& options) {
    const Test test = TRY(prepareTest(std::move(input), options));
    const auto usable = std::ranges::find_if(
        test.lines, [&](const Test::Line& line) { return !compilersIn(line, test).empty(); });
    const std::size_t chosen = options.runLine > 0          ? options.runLine - 1
                               : usable != test.lines.end() ? usable - test.lines.begin()
                                                            : 0;

    // A line that has no steps still has a test to look at.
    const Result<Job> planned = planLine(test, chosen);
    const QString engine = test.engine->id();
    Job job = planned.value_or(Job{.input = test.input,
                                   .options = {.passes = "", .codegen = false},
                                   .plan = {.engine = engine, .compiler = engine}});
    // The tools are told what the line tells them, and nothing that planning has added.
    job.plan.optimizerKnowsDevice &= !job.plan.asIgcOpt;
    job.plan.guessedDevice = false;
    job.plan.features.clear();
    job.plan.impliedOptions.clear();
    job.plan.sizeLevel.clear();
    job.plan.needsLibdevice = false;
    job.directory.clear();
    job.test = TestChoice{.given = options,
                          .runLine = static_cast<int>(chosen) + 1,
                          .obstacle = planned ? QString() : toSentences(planned.error())};
    job.plan.reason = QString("RUN at line %1").arg(test.lines[chosen].line) +
                      (planned ? ": " + job.plan.reason : QString());
    return job;
}

} // namespace irscope::lit

#include "core/lit/TestJob.h"

#include "core/engines/Planner.h"
#include "core/engines/Registry.h"
#include "core/engines/WorkerEngine.h"
#include "core/engines/llvm/LogEngine.h"
#include "core/job/IrFacts.h"
#include "core/lit/Runner.h"
#include "core/lit/StockCommand.h"

namespace irscope::lit {
namespace {

bool isCompiler(const Command& command) {
    return command.program == kIgcOpt || command.program == "opt" || command.program == "llc";
}

bool readsTest(const Command& command, const Test& test) {
    return command.arguments.contains(test.fileName) ||
           std::ranges::any_of(command.redirections, [&](const Redirection& each) {
               return each.kind == Redirection::Kind::Read && each.target == test.fileName;
           });
}

/// The first compiler of a line, and those that it pipes into.
struct Compilers {
    std::span<const Command> commands;
    QString feeder = "earlier RUN lines"; ///< what makes its input, unless that is the test
};

Compilers compilersIn(const Test::Line& line) {
    for (const Pipe& pipe : line.pipes) {
        const auto first = std::ranges::find_if(pipe.commands, isCompiler);
        if (first == pipe.commands.end())
            continue;
        Compilers found{.commands = {first, std::find_if_not(first, pipe.commands.end(), isCompiler)}};
        if (first != pipe.commands.begin())
            found.feeder = pipe.commands.front().program;
        return found;
    }
    return {};
}

/// The test itself, or what the commands before the compiler make of it.
Result<Input> inputFor(const Compilers& compilers, const Test& test, const std::stop_token& stop) {
    const Command& compiler = compilers.commands.front();
    if (readsTest(compiler, test))
        return test.input;
    Input made = TRY(recognizeInput("input", TRY(inputOf(test, compiler, StockCommand(compiler).input, stop)),
                                    {.takesWhole = true}));
    if (!made.isLlvm() && made.format != Format::Mir)
        return fail("this RUN line gives its compiler neither LLVM IR nor MIR", "Choose another line.");
    made.path = test.input.path;
    made.provenance.ancestors = {{.text = test.input.bytes,
                                  .dialect = test.input.format == Format::Mir ? "mir" : "llvm",
                                  .pass = compilers.feeder.toStdString()}};
    return made;
}

Result<Job> planIgcOpt(const Test& test, const Input& input, const Command& command) {
    const protocol::OptCommand parsed = toOptCommand(command);
    if (!parsed.error.empty())
        return fail("igc_opt: " + QString::fromStdString(parsed.error), "Correct the RUN line.");
    const OptStandIn& standIn = test.standInFor(parsed);
    Job job = TRY(standIn.planCommand(input, parsed, test.options));
    job.plan.reason = "igc_opt is " + standIn.description();
    return job;
}

/// `opt`, `llc`, or the one piped into the other.
class StockTools {
public:
    explicit StockTools(std::span<const Command> commands)
        : first_(commands.front()), optimizes_(commands.front().program == "opt"),
          generates_(!optimizes_ || (commands.size() > 1 && commands[1].program == "llc")),
          last_(commands[optimizes_ && generates_ ? 1 : 0]) {}

    Result<Job> plan(const Test& test, const Input& input) const {
        const QString written = TRY(factsOf(input, limitsOf(test.options))).triple;
        QString triple = !last_.triple.isEmpty()    ? last_.triple
                         : !first_.triple.isEmpty() ? first_.triple
                                                    : written;
        if (!last_.architecture.isEmpty())
            triple = last_.architecture + u'-' + triple.section(u'-', 1);
        const Vendor* vendor = generates_ ? vendorOf(triple.section(u'-', 0, 0)) : nullptr;
        const bool isOldAmd = generates_ && triple.startsWith("r600");
        if (generates_ && !isOldAmd && (vendor == nullptr || vendor == &intel()))
            return fail("llc makes code for no GPU here, so its passes are not shown",
                        "Its CHECK lines still run.");

        // The tools are told what the line tells them, and nothing that planning would add.
        const QString engine = test.engine->id();
        Job job{.input = input,
                .options = withLimitsOf(test.options, optionsFor(test, input.format == Format::Mir)),
                .plan = {.engine = engine,
                         .compiler = engine,
                         .reason = optimizes_ && generates_ ? "opt and llc" : first_.call.front(),
                         .target = {.vendor = vendor, .device = vendor != nullptr ? last_.device : QString()},
                         .triple = triple,
                         .overridesTriple = triple != written,
                         .optimizerKnowsDevice = optimizes_ && vendor != nullptr && !first_.device.isEmpty(),
                         .typedPointers = first_.typedPointers},
                .test = TestChoice{.calls = {first_.call}}};
        if (optimizes_ && generates_)
            job.test->calls << last_.call;
        const QString whyLog = last_.usesNewManager ? "llc's new pass manager has no probes"
                               : isOldAmd           ? "irscope has no target for R600"
                               : last_.passes && generates_ && input.format != Format::Mir
                                   ? "llc runs single passes on IR"
                                   : test.engine->whyOnlyLog(job);
        if (!whyLog.isEmpty())
            TRY(recordThroughLog(job, whyLog));
        return job;
    }

private:
    JobOptions optionsFor(const Test& test, bool isMir) const {
        QStringList options = first_.options + (optimizes_ && generates_ ? last_.options : QStringList());
        if (!generates_ && !first_.device.isEmpty())
            options << "-mcpu=" + first_.device;
        options.removeDuplicates();
        const QString pipeline = optimizes_ && first_.level ? "default<O" + *first_.level + '>' : "";
        return {.llvm = test.engine->llvmVersion(),
                .optLevel = generates_ ? last_.level.value_or("2").toInt() : 0,
                .passes = optimizes_ || isMir ? first_.passes.value_or(pipeline) : "",
                .codegen = generates_ && !(isMir && last_.passes),
                .verifyEach = first_.verifyEach,
                .compilerOptions = options,
                .engine = test.options.engine};
    }

    StockCommand first_;
    bool optimizes_;
    bool generates_;
    StockCommand last_;
};

/// A line that only checks shows the steps of the nearest line above it that compiles.
Result<Job> planLine(const Test& test, std::size_t chosen, const std::stop_token& stop) {
    if (!test.whyUnsupported.isEmpty())
        return fail(test.whyUnsupported,
                    "Choose another LLVM with --llvm, or a target to compile the file for.");
    if (const std::optional<Error>& refusal = test.lines[chosen].refusal)
        return fail(*refusal);
    if (test.lines[chosen].disabled)
        return fail(QString("this RUN line is disabled on LLVM %1").arg(test.llvm),
                    "Choose another line, or another LLVM.");
    for (std::size_t line = chosen + 1; line-- > 0;) {
        const Compilers compilers = compilersIn(test.lines[line]);
        if (compilers.commands.empty())
            continue;
        const Input input = TRY(inputFor(compilers, test, stop));
        return compilers.commands.front().program == kIgcOpt
                   ? planIgcOpt(test, input, compilers.commands.front())
                   : StockTools(compilers.commands).plan(test, input);
    }
    return fail("this RUN line runs no compiler on the test, so it has no steps", "Choose another line.");
}

} // namespace

Result<Job> planTest(Input input, const JobOptions& options, const std::stop_token& stop) {
    const Test test = TRY(prepareTest(std::move(input), options));
    const auto usable = std::ranges::find_if(
        test.lines, [&](const Test::Line& line) { return !compilersIn(line).commands.empty(); });
    const std::size_t chosen = options.runLine > 0          ? options.runLine - 1
                               : usable != test.lines.end() ? usable - test.lines.begin()
                                                            : 0;

    // A line that has no steps still has a test to look at.
    const Result<Job> planned = planLine(test, chosen, stop);
    const QString engine = test.engine->id();
    Job job = planned.value_or(Job{.input = test.input,
                                   .options = {.passes = "", .codegen = false},
                                   .plan = {.engine = engine, .compiler = engine}});
    // A stand-in for igc_opt is told nothing that planning has added.
    job.plan.optimizerKnowsDevice &= !job.plan.asIgcOpt;
    job.plan.guessedDevice = false;
    job.plan.features.clear();
    job.plan.impliedOptions.clear();
    job.plan.sizeLevel.clear();
    job.plan.needsLibdevice = false;
    job.directory.clear();
    job.test = TestChoice{.given = options,
                          .runLine = static_cast<int>(chosen) + 1,
                          .obstacle = planned ? QString() : toSentences(planned.error()),
                          .calls = job.test.value_or(TestChoice()).calls};
    job.plan.reason = QString("RUN at line %1").arg(test.lines[chosen].line) +
                      (planned ? ": " + job.plan.reason : QString());
    return job;
}

} // namespace irscope::lit

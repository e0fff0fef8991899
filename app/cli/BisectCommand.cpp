// irscope bisect
#include "app/cli/InputArgument.h"
#include "app/cli/Output.h"
#include "core/engines/PlainCommand.h"
#include "core/replay/Recording.h"
#include "core/repro/Bisection.h"
#include "core/runs/Planning.h"
#include "core/support/Interruption.h"
#include "core/support/ScratchFolder.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonObject>

namespace irscope::cli {
namespace {

using repro::Symptom;

class BisectCommand final : public Command {
public:
    Summary summary() const override {
        return {.name = "bisect",
                .purpose = "Find the first optional step that makes a test, or the compiler, fail",
                .example = "irscope bisect blur.cl --test '! grep -q math.inv {}' -o blur.irscope"};
    }

    void declare(Syntax& syntax) override {
        syntax.optional("INPUT", input_, "a program or a trace. Or, at the end, -- and a build command");
        syntax.moreFiles("SHADER", job_.otherStages, kShadersHelp);
        syntax.optional("--test", command_,
                        "a shell command; {} stands for a file with the assembly, or the final IR");
        syntax.optional("--contains", contained_, "the test fails if the output has this text");
        syntax.optional("--lacks", lacking_, "the test fails if the output does not have this text");
        syntax.optional("--max-spills", maxSpills_, "the test fails above this many spill instructions");
        syntax.optional("--max-instructions", maxInstructions_,
                        "the test fails above this many instructions");
        syntax.optional("--max-pressure", maxPressure_,
                        "the test fails above this many live vector registers in the assembly");
        syntax.optional("-o,--output", output_, "keep the trace that the step's number refers to");
        syntax.flag("--force", forced_, kForceHelp);
        syntax.flag("--json", json_, kJsonHelp);
        trust_.declare(syntax);
        syntax.job(job_);
    }

    Result<ExitStatus> execute() override {
        const Symptom wanted = TRY(symptom());
        TRY(resolveInput(input_, job_, trust_.isGiven()));
        std::stop_source stop;
        const Interruption interruption([&] { stop.request_stop(); });
        options_.replay.stop = stop.get_token();
        options_.onActivity = showProgress;
        const ScratchFolder scratch;
        const Result<Trace> trace = obtainRun(scratch);
        const Result<repro::Bisection> result =
            trace.and_then([&](const Trace& run) { return repro::bisect(run, wanted, options_); });
        showProgress({});
        if (stop.stop_requested())
            return Interrupted;

        const repro::Bisection bisection = TRY(result);
        if (json_)
            printJson(bisection, trace->timeline());
        else
            printText(bisection);
        return bisection.step ? Success : CompilerFailed;
    }

private:
    Result<Symptom> symptom() const {
        using enum Symptom::Kind;
        std::vector<Symptom> given;
        for (const auto& [kind, text] : {std::pair(CommandFails, command_),
                                         {Contains, contained_},
                                         {Lacks, lacking_},
                                         {SpillsExceed, maxSpills_},
                                         {InstructionsExceed, maxInstructions_},
                                         {PressureExceeds, maxPressure_}}) {
            bool isNumber = false;
            const int limit = text.toInt(&isNumber);
            if (!text.isEmpty() && kind >= SpillsExceed && (!isNumber || limit < 0))
                return fail("'" + text + "' is no limit", "Give a number from 0.");
            if (!text.isEmpty())
                given.push_back({.kind = kind, .text = text, .limit = limit});
        }
        if (given.size() > 1)
            return fail("there are several tests", "Give one. A command can combine conditions.");
        return given.empty() ? Symptom() : given.front();
    }

    Result<Trace> obtainRun(const ScratchFolder& scratch) {
        if (Trace::isTraceFile(input_)) {
            output_ = input_;
            Trace trace = TRY(Trace::open(input_));
            options_.replay.permit = trust_.permitFor(trace);
            return trace;
        }
        showProgress("Recording the whole run");
        const QString path = output_.isEmpty() ? scratch.filePath("run.irscope") : output_;
        TRY(scratch.check());
        const std::stop_token& stop = options_.replay.stop;
        const Job job = TRY(planRun(TRY(loadInput(input_, job_.forLoading())), job_, stop));
        const Recorded recorded = TRY(record(job, path, {.stop = stop, .replacesAnyFile = forced_}));
        options_.replay.permit = recorded.permit;
        return Trace::open(recorded.file);
    }

    void printText(const repro::Bisection& bisection) const {
        printLine(bisection.summary);
        if (!bisection.required.empty())
            printLine("Left in, since the compiler cannot finish without them: " +
                      bisection.required.join(", "));
        if (bisection.step && !output_.isEmpty())
            printLine(QString("To export it: irscope repro %1 %2 -o FOLDER")
                          .arg(shellQuoted(output_), QString::number(*bisection.step)));
    }

    static void printJson(const repro::Bisection& bisection, const Timeline& timeline) {
        QJsonObject json{{"step", QJsonValue()},
                         {"summary", bisection.summary},
                         {"trials", bisection.trials},
                         {"required", QJsonArray::fromStringList(bisection.required)}};
        if (const std::optional<int> step = bisection.step) {
            json["step"] = *step;
            json["pass"] = timeline.passOf(*step).key();
            json["occurrence"] = timeline.passOf(*step).occurrence;
            json["unit"] = timeline.unitOf(*step).name();
        }
        print(QJsonDocument(json));
    }

    QString input_;
    QString output_;
    QString command_, contained_, lacking_, maxSpills_, maxInstructions_, maxPressure_;
    bool forced_ = false;
    bool json_ = false;
    JobOptions job_;
    repro::BisectionOptions options_;
    Trust trust_;
};

} // namespace

std::unique_ptr<Command> bisectCommand() {
    return std::make_unique<BisectCommand>();
}

} // namespace irscope::cli

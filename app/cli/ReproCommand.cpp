// irscope repro
#include "app/cli/Output.h"
#include "core/repro/Export.h"
#include "core/repro/WrongCode.h"
#include "core/support/Interruption.h"
#include "core/trace/StepNames.h"

namespace irscope::cli {
namespace {

class ReproCommand final : public Command {
public:
    Summary summary() const override {
        return {.name = "repro",
                .purpose = "Export a checked reproducer for a step",
                .example = "irscope repro crash.irscope --reduce -o bug.tar.gz"};
    }

    void declare(Syntax& syntax) override {
        syntax.required("TRACE", path_, kTraceHelp);
        syntax.optional(
            "STEP", step_,
            "a number, `last`, or PASS[#N]; default: the step that failed, or that `validate` has blamed");
        syntax.required("-o,--output", options_.destination,
                        "a folder, or an archive: .zip, .tar.gz, .tar.xz, ...");
        syntax.flag("--reduce", options_.reduces, "make it as small as can be; Ctrl-C keeps the best so far");
        syntax.optional("--test", options_.testCommand,
                        "what to reproduce is that this command fails; {} stands for the output");
        syntax.optional("--kernel", options_.kernel,
                        "whose wrong code to export, if `validate` has found several");
        syntax.flag("-f,--force", options_.overwrites, "overwrite without asking");
        trust_.declare(syntax);
    }

    Result<ExitStatus> execute() override {
        const Trace trace = TRY(Trace::open(path_));
        options_.permit = trust_.permitFor(trace);
        options_.kernel = TRY(findFunction(trace.timeline(), options_.kernel));
        std::optional<int> failed = trace.timeline().failedStep();
        const std::vector<validate::Validation> alarms = TRY(repro::alarmsToExport(trace, options_));
        if (!failed && !alarms.empty())
            failed = alarms.front().stepOfFinding();
        if (step_.isEmpty() && !failed && options_.testCommand.isEmpty())
            return fail("no step of this run failed",
                        "Name the step to reproduce. `irscope steps --changed` lists them.");
        const int step = TRY(findStep(trace.timeline(), !step_.isEmpty() ? step_
                                                        : failed         ? QString::number(*failed)
                                                                         : "last"));
        options_.overwrites = options_.overwrites || (repro::isTaken(options_.destination) &&
                                                      confirm("Overwrite " + options_.destination + u'?'));

        std::stop_source stop;
        std::stop_source stopReduction;
        std::atomic<bool> isReducing = false;
        const Interruption interruption([&] { (isReducing ? stopReduction : stop).request_stop(); });
        QString activity;
        std::vector<int> sizes;
        const auto show = [&] {
            showProgress(activity + (sizes.empty() ? QString() : QString(": %1 lines").arg(sizes.back())));
        };
        options_.stop = stop.get_token();
        options_.stopReduction = stopReduction.get_token();
        options_.onActivity = [&](const QString& text) {
            isReducing = (activity = text).startsWith("Reducing");
            show();
        };
        options_.onSize = [&](int lines) {
            sizes.push_back(lines);
            show();
        };
        const Result<repro::Exported> result = repro::exportReproducer(trace, step, options_);
        showProgress({});
        if (stop.stop_requested())
            return Interrupted;

        const repro::Exported exported = TRY(result);
        if (!sizes.empty())
            printLine(QString("Reduced from %1 lines to %2.").arg(sizes.front()).arg(sizes.back()));
        for (const QString& note : exported.notes)
            printLine(note);
        printLine(options_.destination + ": " + exported.verdict);
        return exported.reproduced ? Success : CompilerFailed;
    }

private:
    QString path_;
    QString step_;
    repro::ExportOptions options_;
    Trust trust_;
};

} // namespace

std::unique_ptr<Command> reproCommand() {
    return std::make_unique<ReproCommand>();
}

} // namespace irscope::cli

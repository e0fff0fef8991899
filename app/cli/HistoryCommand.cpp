// irscope history
#include "app/cli/Output.h"
#include "core/assembly/Statistics.h"
#include "core/history/History.h"
#include "core/replay/Replay.h"
#include "core/support/Text.h"
#include "core/trace/StepNames.h"

#include <QJsonArray>
#include <QJsonObject>

namespace irscope::cli {
namespace {

class HistoryCommand final : public Command {
public:
    Summary summary() const override {
        return {.name = "history",
                .purpose = "List the steps that created, changed, moved and removed an instruction",
                .example = "irscope history blur.irscope asm blur 'mad ('"};
    }

    void declare(Syntax& syntax) override {
        syntax.required("TRACE", path_, kTraceHelp);
        syntax.required("STEP", step_, "a number, `last`, PASS[#N], or `asm` for the assembly");
        syntax.required("FUNCTION", function_, "the function or kernel");
        syntax.required("LINE", line_,
                        "a number from 1, as in `show --function` or `asm --kernel`; or a text, for the "
                        "first line with it");
        syntax.flag("--finalizer", entersFinalizer_,
                    "first fetch the steps of Intel's finalizer for this kernel");
        syntax.flag("--json", json_, kJsonHelp);
        trust_.declare(syntax);
    }

    Result<ExitStatus> execute() override {
        Trace trace = TRY(Trace::open(path_));
        replay_.permit = trust_.permitFor(trace);
        if (entersFinalizer_)
            trace = TRY(withFinalizerSteps(trace, TRY(findFunction(trace.timeline(), function_)), replay_));
        history::History found = TRY(query(trace));
        if (found.lacksLinks) {
            const Result<> fetched = AssemblyLinks().fetch(trace, replay_);
            found = TRY(query(trace));
            printWarning(fetched ? QString() : toSentences(fetched.error()));
        }
        printWarning(found.note);
        const QStringList labels = passLabels(trace.timeline());
        QJsonArray events;
        for (const history::Event& event : found.events) {
            const QString& pass = labels[trace.timeline().steps()[event.step].pass];
            events << QJsonObject{{"step", event.step},
                                  {"pass", trace.timeline().passOf(event.step).key()},
                                  {"event", toString(event.kind)},
                                  {"inferred", event.inferred},
                                  {"function", event.spot.function},
                                  {"line", event.spot.line + 1},
                                  {"text", event.text},
                                  {"detail", event.detail}};
            if (json_)
                continue;
            printLine(QString::number(event.step).rightJustified(6) + "  " + pass + ": " +
                      toString(event.kind) + (event.inferred ? " (inferred)" : "") +
                      (event.detail.isEmpty() ? "" : ", " + event.detail));
            printLine(QString(10, u' ') + event.text);
        }
        if (json_)
            print(QJsonDocument(events));
        return Success;
    }

private:
    Result<history::History> query(const Trace& trace) const {
        const Timeline& timeline = trace.timeline();
        const QString function = TRY(findFunction(timeline, function_));
        if (step_ == "asm") {
            const ListingKind kind = TRY(parseListingKind(trace.job(), {}));
            const int line = TRY(findLine(TRY(listingOf(trace, kind, function)).text));
            return history::historyOfAssembly(trace, function, line);
        }
        const Change* code = TRY(findCode(timeline, step_, function));
        const int line = TRY(findLine(TRY(trace.text(*code))));
        return history::historyOf(trace, {.function = function,
                                          .step = code->step,
                                          .line = line,
                                          .dialect = timeline.parts()[code->part].dialect});
    }

    Result<int> findLine(std::string_view text) const {
        bool isNumber = false;
        if (const int number = line_.toInt(&isNumber); isNumber)
            return number - 1;
        const std::vector<std::string_view> lines = splitLines(text);
        for (int line = 0; line < std::ssize(lines); ++line)
            if ((step_ == "asm" ? !instructionIn(lines[line]).empty() : lines[line].starts_with(' ')) &&
                contains(lines[line], line_.toStdString()))
                return line;
        return fail("no instruction of '" + function_ + "' has the text '" + line_ + "' there",
                    "`irscope find` lists the steps at which it appears.");
    }

    QString path_, step_, function_, line_;
    bool entersFinalizer_ = false;
    bool json_ = false;
    ReplayOptions replay_;
    Trust trust_;
};

} // namespace

std::unique_ptr<Command> historyCommand() {
    return std::make_unique<HistoryCommand>();
}

} // namespace irscope::cli

// irscope find
#include "app/cli/Output.h"
#include "core/breakpoints/Search.h"
#include "core/trace/StepNames.h"

#include <QJsonArray>
#include <QJsonObject>

namespace irscope::cli {
namespace {

class FindCommand final : public Command {
public:
    Summary summary() const override {
        return {.name = "find",
                .purpose =
                    "List the steps at which a text appears or disappears, or another breakpoint stops",
                .example = "irscope find blur.irscope '@tent(' --function blur"};
    }

    void declare(Syntax& syntax) override {
        syntax.required("TRACE", path_, kTraceHelp);
        syntax.optional("TEXT", argument_,
                        "what to look for; with neither this nor --kind, the trace's breakpoints");
        syntax.flag("-E,--regex", isPattern_, "TEXT is a regular expression");
        syntax.optional("--kind", kind_, kKindHelp);
        syntax.optional("--function", function_, "only in this function");
        syntax.flag("--json", json_, kJsonHelp);
        trust_.declare(syntax);
    }

    Result<ExitStatus> execute() override {
        const Trace trace = TRY(Trace::open(path_));
        replay_.permit = trust_.permitFor(trace);
        const Timeline& timeline = trace.timeline();
        std::vector<Breakpoint> breakpoints = Marks::of(trace).breakpoints;
        if (!kind_.isEmpty() || !argument_.isEmpty() || breakpoints.empty())
            breakpoints = {TRY(makeBreakpoint(timeline,
                                              !kind_.isEmpty() ? kind_
                                              : isPattern_     ? "regex"
                                                               : "text",
                                              argument_, function_))};

        std::vector<Hit> hits;
        for (const Breakpoint& breakpoint : breakpoints)
            if (breakpoint.enabled)
                std::ranges::move(
                    TRY(findHits(trace, breakpoint, {.last = timeline.stepCount() - 1}, replay_)),
                    std::back_inserter(hits));
        std::ranges::stable_sort(hits, {}, &Hit::step);

        const QStringList labels = passLabels(timeline);
        QJsonArray json;
        for (const Hit& hit : hits) {
            if (json_)
                json << QJsonObject{{"index", hit.step},
                                    {"pass", timeline.passOf(hit.step).key()},
                                    {"event", hit.event},
                                    {"part", hit.part},
                                    {"detail", hit.detail}};
            else
                printLine(QString::number(hit.step).rightJustified(6) + "  " +
                          labels[timeline.steps()[hit.step].pass].leftJustified(30) + u' ' + hit.describe());
        }
        if (json_)
            print(QJsonDocument(json));
        else if (hits.empty())
            printNote("There is no such step.");
        return Success;
    }

private:
    QString path_, argument_, kind_, function_;
    bool isPattern_ = false;
    bool json_ = false;
    ReplayOptions replay_;
    Trust trust_;
};

} // namespace

std::unique_ptr<Command> findCommand() {
    return std::make_unique<FindCommand>();
}

} // namespace irscope::cli

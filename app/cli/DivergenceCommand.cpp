// irscope divergence
#include "app/cli/Output.h"
#include "core/analysis/Functions.h"
#include "core/divergence/Divergence.h"
#include "core/trace/StepNames.h"

#include <QJsonArray>
#include <QJsonObject>

namespace irscope::cli {
namespace {

class DivergenceCommand final : public Command {
public:
    Summary summary() const override {
        return {.name = "divergence",
                .purpose = "Mark the divergent values and branches of a function's IR, and its loops",
                .example = "irscope divergence blur.irscope last --function blur"};
    }

    void declare(Syntax& syntax) override {
        syntax.required("TRACE", path_, kTraceHelp);
        syntax.optional("STEP", step_,
                        "a number, `last` or PASS[#N]; default: the IR that code was made from");
        syntax.optional("--function", function_, "which one; default: the first kernel");
        syntax.number("--why", why_, "say why this line, from 1, is divergent");
        syntax.flag("--json", json_, kJsonHelp);
        trust_.declare(syntax);
    }

    Result<ExitStatus> execute() override {
        const Trace trace = TRY(Trace::open(path_));
        const QString function = TRY(findFunctionOrKernel(trace, function_));
        const int step = TRY(findStep(trace.timeline(), step_.isEmpty() ? "last" : step_, function));
        TRY(Uniformity(function).fetch(trace, {.permit = trust_.permitFor(trace)}));
        const std::shared_ptr<const Divergence> divergence = TRY(Divergence::at(trace, function, step));
        if (why_ > 0)
            printChain(divergence->explain(why_ - 1));
        else if (json_)
            print(QJsonDocument(toJson(*divergence)));
        else
            printMarked(*divergence);
        return Success;
    }

private:
    void printChain(const std::vector<Divergence::Cause>& chain) const {
        QJsonArray json;
        for (const Divergence::Cause& cause : chain) {
            json << QJsonObject{{"line", cause.line + 1}, {"text", cause.text}, {"reason", cause.reason}};
            if (!json_)
                printLine(QString::number(cause.line + 1).rightJustified(6) + "  " + cause.text +
                          "\n          " + cause.reason);
        }
        if (json_)
            print(QJsonDocument(json));
        else if (chain.empty())
            printLine(QString("Line %1 has no divergent value or branch.").arg(why_));
    }

    static void printMarked(const Divergence& divergence) {
        for (int line = 0; line < std::ssize(divergence.lines()); ++line) {
            if (const Divergence::Loop* loop = divergence.loopAt(line))
                printLine(QString("                 ; a loop at depth %1: %2")
                              .arg(loop->facts.depth)
                              .arg(loop->describeTrips()));
            printLine(QString::number(line + 1).rightJustified(6) +
                      (divergence.isDivergent(line) ? " divergent " : "           ") +
                      toQString(divergence.lines()[line]));
        }
    }

    static QJsonObject toJson(const Divergence& divergence) {
        QJsonArray values;
        QJsonArray branches;
        for (int line = 0; line < std::ssize(divergence.lines()); ++line)
            if (divergence.isDivergent(line))
                (divergence.isDivergentBranch(line) ? branches : values) << QJsonObject{
                    {"line", line + 1}, {"text", toQString(trimmed(divergence.lines()[line]))}};
        QJsonArray loops;
        for (const Divergence::Loop& loop : divergence.loops())
            loops << QJsonObject{
                {"line", loop.line + 1},
                {"depth", static_cast<int>(loop.facts.depth)},
                {"trips", loop.facts.trips > 0 ? QJsonValue(qint64{loop.facts.trips}) : QJsonValue()},
                {"divergent", !loop.divergentExits.empty()}};
        return {{"step", divergence.version().step},
                {"values", values},
                {"branches", branches},
                {"loops", loops}};
    }

    QString path_, step_, function_;
    int why_ = 0;
    bool json_ = false;
    Trust trust_;
};

} // namespace

std::unique_ptr<Command> divergenceCommand() {
    return std::make_unique<DivergenceCommand>();
}

} // namespace irscope::cli

// irscope validate
#include "app/cli/LaunchArguments.h"
#include "app/cli/Output.h"
#include "core/support/Interruption.h"
#include "core/trace/StepNames.h"
#include "core/validate/Explanation.h"
#include "core/validate/WorkItemValues.h"

#include <QJsonArray>

namespace irscope::cli {
namespace {

using validate::Validation;

class ValidateCommand final : public Command {
public:
    Summary summary() const override {
        return {.name = "validate",
                .purpose = "Find the first step after which a kernel computes something else, with no GPU",
                .example = "irscope validate clamp.irscope --values"};
    }

    void declare(Syntax& syntax) override {
        syntax.required("TRACE", path_, kTraceHelp);
        launch_.declare(syntax);
        syntax.flag("--exact", isExact_, "let no floating-point result change, whatever fast-math allows");
        syntax.optional("--tolerance", tolerance_, "or let each change by this part of itself, as in 1e-6");
        syntax.flag("--values", showsValues_,
                    "print the work-item's values beside each line, before and after the step");
        syntax.flag("--json", json_, kJsonHelp);
    }

    Result<ExitStatus> execute() override {
        if (isExact_ && !tolerance_.isEmpty())
            return fail("--exact and --tolerance exclude each other", "Give one of them.");
        const protocol::Strictness strictness{.isExact = isExact_,
                                              .tolerance = TRY(validate::parseTolerance(tolerance_))};
        const Trace trace = TRY(Trace::open(path_));
        std::stop_source stop;
        const Interruption interruption([&] { stop.request_stop(); });

        QJsonArray json;
        bool hasAlarm = false;
        for (const QString& kernel : TRY(kernelsIn(trace))) {
            const QString name = (*shortNamesOf(trace.timeline()))(kernel);
            validate::Options options = TRY(launch_.optionsFor(trace, kernel));
            options.strictness = strictness;
            options.replay.stop = stop.get_token();
            options.onProgress = [&](int percent) {
                showProgress(QString("Running %1: %2%").arg(name).arg(percent));
            };
            Result<Validation> result = validate::validateKernel(trace, options);
            showProgress({});
            if (stop.stop_requested())
                return Interrupted;
            const Validation validation = TRY(std::move(result));
            TRY(launch_.save(validation.checked.launch));
            hasAlarm |= validation.isAlarm();
            if (json_)
                json << TRY(toJson(trace, validation));
            else
                TRY(printAnswer(trace, name, validation));
        }
        if (json_)
            print(QJsonDocument(json));
        return hasAlarm ? CompilerFailed : Success;
    }

private:
    Result<QStringList> kernelsIn(const Trace& trace) const {
        const QString named = TRY(launch_.namedKernel());
        const QStringList kernels = named.isEmpty() ? Functions(trace).kernels() : QStringList();
        if (kernels.size() > 1 && launch_.isForOneKernel())
            return fail("--arg and --save-launch are for one kernel, and the trace has several",
                        "Name one with --kernel, such as " + kernels.front() + '.');
        return kernels.empty() ? QStringList{TRY(validate::findKernel(trace, named))} : kernels;
    }

    Result<> printAnswer(const Trace& trace, const QString& name, const Validation& validation) const {
        const validate::Explanation explanation = validate::explain(trace, validation);
        printLine(name + ": " + validate::toString(validation.verdict()));
        for (const QString& paragraph : {explanation.headline, explanation.finding, explanation.extent})
            if (!paragraph.isEmpty())
                printLine("  " + paragraph);
        if (showsValues_)
            print(toBytes(TRY(validate::listValues(trace, validation))));
        return {};
    }

    static QJsonArray toJson(const std::vector<validate::FunctionValues>& functions) {
        QJsonArray json;
        for (const validate::FunctionValues& function : functions)
            for (const auto& [line, value] : function.lines)
                json << QJsonObject{{"function", function.function},
                                    {"line", line + 1},
                                    {"value", value.value},
                                    {"firstDifference", value.isFirstDifference}};
        return json;
    }

    Result<QJsonObject> toJson(const Trace& trace, const Validation& validation) const {
        const auto orNull = [](std::optional<int> step) { return step ? QJsonValue(*step) : QJsonValue(); };
        const std::optional<int> culprit = validation.culprit();
        QJsonObject json{
            {"kernel", validation.kernel()},
            {"verdict", validate::toString(validation.verdict())},
            {"step", orNull(culprit)},
            {"pass", culprit ? QJsonValue(trace.timeline().passOf(*culprit).key()) : QJsonValue()},
            {"reference", validation.referenceStep()},
            {"checkedThrough", orNull(validation.checkedThrough())},
            {"detail", validate::explain(trace, validation).toString()},
            {"launch", validate::toJson(validation.checked.launch)}};
        if (const std::optional<protocol::Difference>& difference = validation.checked.difference) {
            json["buffer"] = toQString(difference->buffer);
            json["element"] = toQString(difference->element);
            json["expected"] = toQString(difference->expected);
            json["actual"] = toQString(difference->actual);
        }
        if (culprit || validation.verdict() == validate::Verdict::UndefinedInput)
            json["workItem"] = validation.workItem();
        if (!validation.location.empty())
            json["location"] = toQString(validation.location);
        if (showsValues_) {
            const validate::WorkItemValues values = TRY(validate::WorkItemValues::of(trace, validation));
            json["values"] = QJsonObject{{"before", toJson(values.before)}, {"after", toJson(values.after)}};
        }
        return json;
    }

    QString path_, tolerance_;
    LaunchArguments launch_;
    bool isExact_ = false;
    bool showsValues_ = false;
    bool json_ = false;
};

} // namespace

std::unique_ptr<Command> validateCommand() {
    return std::make_unique<ValidateCommand>();
}

} // namespace irscope::cli

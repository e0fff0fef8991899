// irscope execute
#include "app/cli/LaunchArguments.h"
#include "app/cli/Output.h"
#include "core/trace/StepNames.h"
#include "core/validate/Explanation.h"

#include <QJsonArray>

#include <cmath>

namespace irscope::cli {
namespace {

class ExecuteCommand final : public Command {
public:
    Summary summary() const override {
        return {.name = "execute",
                .purpose = "Run a kernel on the CPU as it is after a step, and print what it wrote",
                .example =
                    "irscope execute clamp.irscope instcombine --groups 1 --group-size 16 --arg in=iota"};
    }

    void declare(Syntax& syntax) override {
        syntax.required("TRACE", path_, kTraceHelp);
        syntax.required("STEP", step_, "a number, PASS[#N], or `last`: the kernel's last IR");
        launch_.declare(syntax);
        syntax.flag("--json", json_, kJsonHelp);
    }

    Result<ExitStatus> execute() override {
        const Trace trace = TRY(Trace::open(path_));
        const QString kernel = TRY(validate::findKernel(trace, TRY(launch_.namedKernel())));
        const int step = step_ == "last" ? TRY(validate::runnableSteps(trace, kernel)).last
                                         : TRY(findStep(trace.timeline(), step_, kernel));
        const validate::Options options = TRY(launch_.optionsFor(trace, kernel));
        const protocol::KernelExecuted executed = TRY(validate::executeKernel(trace, step, options));
        TRY(launch_.save(executed.launch));

        const QString fault = validate::describeFault(trace, step, executed, options.replay);
        if (json_)
            print(QJsonDocument(QJsonObject{{"kernel", kernel},
                                            {"step", step},
                                            {"launch", validate::toJson(executed.launch)},
                                            {"buffers", toJson(executed.buffers)},
                                            {"fault", executed.fault ? QJsonValue(fault) : QJsonValue()}}));
        else
            print(toBytes(validate::listWritten(executed)));
        if (!json_ && !executed.launch.groups.empty())
            printNote("the launch was " + validate::describeSizes(executed.launch) +
                      "; --save-launch writes it down");
        if (executed.fault && !json_)
            printError({.cause = fault});
        return executed.fault ? CompilerFailed : Success;
    }

private:
    /// What JSON has no number for stays a string, such as "nan" or "poison".
    static QJsonValue toJson(const std::string& value) {
        bool isNumber = false;
        if (const qint64 integer = toQString(value).toLongLong(&isNumber); isNumber && value != "-0")
            return integer;
        const double number = toQString(value).toDouble(&isNumber);
        return isNumber && std::isfinite(number) ? QJsonValue(number) : toQString(value);
    }

    static QJsonArray toJson(const std::vector<protocol::BufferContents>& buffers) {
        QJsonArray json;
        for (const protocol::BufferContents& buffer : buffers) {
            QJsonArray written;
            for (const protocol::BufferContents::Range& range : buffer.written) {
                QJsonArray values;
                for (const std::string& value : range.values)
                    values << toJson(value);
                written << QJsonObject{{"first", static_cast<qint64>(range.first)}, {"values", values}};
            }
            json << QJsonObject{{"name", toQString(buffer.name)},
                                {"type", toQString(nameOf(buffer.type))},
                                {"written", written}};
        }
        return json;
    }

    QString path_, step_;
    LaunchArguments launch_;
    bool json_ = false;
};

} // namespace

std::unique_ptr<Command> executeCommand() {
    return std::make_unique<ExecuteCommand>();
}

} // namespace irscope::cli

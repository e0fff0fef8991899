// irscope remarks
#include "app/cli/Output.h"
#include "core/remarks/Remarks.h"
#include "core/support/NearestName.h"
#include "core/trace/StepNames.h"

#include <QJsonArray>
#include <QJsonObject>

namespace irscope::cli {
namespace {

class RemarksCommand final : public Command {
public:
    Summary summary() const override {
        return {.name = "remarks",
                .purpose = "List the compiler's warnings, and what it did, missed and found",
                .example = "irscope remarks gemm.irscope --kind missed --pass unroll"};
    }

    void declare(Syntax& syntax) override {
        syntax.required("TRACE", path_, kTraceHelp);
        syntax.optional("--kind", kind_, "only these: error, warning, missed, analysis or passed");
        syntax.optional("--pass", filter_.pass, "only those of passes with this in their name");
        syntax.optional("--function", function_, "only those about this function");
        syntax.flag("--json", json_, kJsonHelp);
        trust_.declare(syntax);
    }

    Result<ExitStatus> execute() override {
        const Trace trace = TRY(Trace::open(path_));
        if (!kind_.isEmpty() && !remarkKinds().contains(kind_))
            return fail("there is no kind of remark '" + kind_ + u'\'', didYouMean(kind_, remarkKinds()));
        if (!kind_.isEmpty())
            filter_.kind = static_cast<Remark::Kind>(remarkKinds().indexOf(kind_));
        if (!function_.isEmpty())
            filter_.functions = {TRY(findFunction(trace.timeline(), function_))};
        if (const Result<> fetched = FullRemarks().fetch(trace, {.permit = trust_.permitFor(trace)});
            !fetched)
            printWarning("only the recorded remarks are listed: " + toSentences(fetched.error()));

        const std::shared_ptr<const ShortNames> names = shortNamesOf(trace.timeline());
        QJsonArray json;
        for (const Remark& remark : TRY(remarksOf(trace))) {
            if (!filter_.accepts(remark))
                continue;
            const QString& kind = remarkKinds()[static_cast<int>(remark.kind)];
            json << QJsonObject{
                {"step", remark.step},         {"pass", remark.pass},        {"kind", kind},
                {"function", remark.function}, {"location", remark.place()}, {"message", remark.message},
                {"count", remark.count}};
            if (!json_)
                printLine((remark.location ? remark.place() + ": " : QString()) + kind + ": " +
                          remark.readableMessage(*names) + " [" + remark.pass +
                          (remark.function.isEmpty() ? QString() : " on " + (*names)(remark.function)) +
                          ", step " + QString::number(remark.step) +
                          (remark.count > 1 ? QString(", %1 times]").arg(remark.count) : "]"));
        }
        if (json_)
            print(QJsonDocument(json));
        return Success;
    }

private:
    QString path_, kind_, function_;
    RemarkFilter filter_;
    bool json_ = false;
    Trust trust_;
};

} // namespace

std::unique_ptr<Command> remarksCommand() {
    return std::make_unique<RemarksCommand>();
}

} // namespace irscope::cli

#include "core/analysis/StepReport.h"

#include "core/engines/Registry.h"
#include "core/support/Text.h"
#include "core/trace/StepNames.h"

#include <QLocale>

namespace irscope {
namespace {

QString paragraph(const QString& title, const std::string& text) {
    const QString body = toQString(text).trimmed();
    return body.isEmpty() ? QString() : u'\n' + title + ":\n  " + QString(body).replace(u'\n', "\n  ");
}

QString describeRemarks(const std::vector<protocol::Remark>& remarks, const Timeline& timeline) {
    if (remarks.empty())
        return {};
    const std::shared_ptr<const ShortNames> names = shortNamesOf(timeline);
    QString text = "\nRemarks:";
    for (const protocol::Remark& remark : remarks)
        text += "\n  " + describeRemark(remark, *names);
    return text;
}

} // namespace

QString describeRemark(const protocol::Remark& remark, const ShortNames& names) {
    const char* kind = remark.kind == protocol::RemarkKind::Passed   ? "done"
                       : remark.kind == protocol::RemarkKind::Missed ? "missed"
                                                                     : "analysis";
    QString message = toQString(remark.message);
    for (const std::string* symbol : {&remark.callee, &remark.caller})
        if (!symbol->empty())
            message.replace(u'\'' + toQString(*symbol) + u'\'', u'\'' + names(toQString(*symbol)) + u'\'');
    return (remark.location.empty() ? names(toQString(remark.function)) : toQString(remark.location)) + ": " +
           kind + ": " + message;
}

QString formatDuration(std::int64_t nanoseconds) {
    if (nanoseconds == 0)
        return {};
    const double milliseconds = static_cast<double>(nanoseconds) / 1e6;
    if (milliseconds >= 1000)
        return QString::number(milliseconds / 1000, 'f', 1) + " s";
    return QString::number(milliseconds, 'f', milliseconds < 0.995 ? 2 : milliseconds < 9.95 ? 1 : 0) + " ms";
}

QString describeChoice(const Trace& trace) {
    const Job& job = trace.job();
    const QString target = job.plan.target.vendor != nullptr ? job.plan.target.toString()
                           : capabilitiesOf(job).imports     ? "no target"
                                                             : "optimiser alone";
    return target + (job.plan.vectorCompiler ? " (vector compiler)" : "") +
           (trace.run().tools.empty() ? "" : ", ") + trace.run().compiler();
}

QString describeOutcome(const RunInfo& run) {
    const QString time = QString::number(run.seconds, 'f', 1) + " s";
    switch (run.outcome) {
    case Outcome::Succeeded: return "recorded in " + time;
    case Outcome::Failed: return "failed after " + time;
    case Outcome::Cancelled: return "cancelled after " + time;
    case Outcome::Unfinished: return "unfinished";
    }
    return {};
}

QString describeRun(const Trace& trace) {
    return QLocale(QLocale::English).toString(trace.timeline().stepCount()) +
           (trace.timeline().stepCount() == 1 ? " step, " : " steps, ") + describeChoice(trace) + ", " +
           describeOutcome(trace.run());
}

QStringList notesOn(const Trace& trace) {
    const Timeline& timeline = trace.timeline();
    QStringList notes = trace.job().input.notes + QStringList{trace.run().warning};
    for (int step = 0; step < timeline.stepCount() && timeline.passOf(step).stageKind == StageKind::Input;
         ++step)
        if (timeline.passOf(step).kind == StepKind::Link)
            notes << toQString(trace.log(step).value_or(protocol::StepLog()).output).trimmed();
    if (const QStringList& only = trace.job().options.only; !only.empty())
        notes << "Only the steps of " + only.join(", ") + " are kept; the assembly is that of all functions.";
    notes << trace.run().advice;
    notes.removeAll(QString());
    return notes;
}

Result<QString> describeFailure(const Trace& trace, int step) {
    const protocol::StepLog log = TRY(trace.log(step));
    const Timeline& timeline = trace.timeline();
    const Pass& pass = timeline.passOf(step);
    const QString alias = pass.name != pass.key() ? ", " + pass.name : "";
    return "Step " + QString::number(step) + " failed: " + describeStep(timeline, step) + " (" + pass.stage +
           alias + "): " + toQString(log.failure) + paragraph("Compiler output", log.output) +
           paragraph("Backtrace", log.backtrace);
}

Result<QString> describeLog(const Trace& trace, int step) {
    const protocol::StepLog log = TRY(trace.log(step));
    if (trace.timeline().steps()[step].failed())
        return TRY(describeFailure(trace, step)) + describeRemarks(log.remarks, trace.timeline());
    const QString output =
        paragraph("Compiler output", log.output) + describeRemarks(log.remarks, trace.timeline());
    return output.isEmpty()
               ? output
               : "Step " + QString::number(step) + ": " + describeStep(trace.timeline(), step) + output;
}

} // namespace irscope

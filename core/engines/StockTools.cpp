#include "core/engines/StockTools.h"

#include "core/engines/Registry.h"
#include "passes/schema/BuiltInPasses.h"

#include <QRegularExpression>

namespace irscope {

std::vector<ToolCall> stockCallsFor(const Job& job, HeadersAt headers) {
    return compilerOf(job).stockCalls(job, headers);
}

int llvmOfTools(const Job& job, const RunInfo& run) {
    return compilerOf(job).toolsVersion(job, run);
}

bool needsIgcOpt(const Job& job) {
    static const QRegularExpression separator(R"([,()\s])");
    return job.plan.asIgcOpt || job.runsPassesAlone() ||
           std::ranges::any_of(job.options.passes.value_or(QString()).split(separator),
                               [](const QString& pass) { return schema::isBuiltInPass(pass.toStdString()); });
}

ToolCall igcOptCall(const Job& job, QStringList arguments) {
    if (job.plan.vectorCompiler)
        arguments << "-march=genx64";
    if (job.options.verifyEach)
        arguments << "-verify-each";
    arguments << job.options.compilerOptions;
    arguments.removeAll("-vc-codegen");
    const QString passes = job.options.passes.value_or(QString()).trimmed();
    if (passes.contains(u'('))
        arguments << "-passes=" + passes;
    else
        for (const QString& pass : passes.split(u',', Qt::SkipEmptyParts))
            arguments << u'-' + pass.trimmed();
    return {.tool = "igc_opt", .arguments = arguments << "-S"};
}

QString optProgramOf(const Job& job) {
    const OptStandIn* standIn = compilerOf(job).optStandIn();
    return standIn != nullptr ? standIn->program() : "igc_opt";
}

} // namespace irscope

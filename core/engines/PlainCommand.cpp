#include "core/engines/PlainCommand.h"

#include "core/engines/Registry.h"
#include "core/engines/clang/Build.h"

#include <QDir>

namespace irscope {

QString joinCalls(const std::vector<ToolCall>& calls, const QString& input, const QStringList& environment,
                  const std::function<QString(const ToolCall&)>& nameOf, const QString& scratchStem) {
    // ocloc reads only files; all others go through pipes.
    const bool usesFiles = calls.back().tool == "ocloc";
    const QString prefix = environment.empty() ? QString() : "env " + shellQuoted(environment) + u' ';
    QStringList commands;
    QString source = input;
    for (const ToolCall& call : calls) {
        const QString output = usesFiles ? scratchStem + call.suffix() : "-";
        ToolCall quoted = call;
        for (QString& argument : quoted.arguments)
            argument = shellQuoted(argument);
        QStringList words = quoted.argumentsFor(source, output);
        if (output == "-" && call.tool != "llc" && call.tool != "clang" && call.tool != "llvm-dis" &&
            call.tool != "sed")
            words.resize(words.size() - 2); // it writes to the pipe unasked
        if (source == "-")
            words.removeOne("-");
        const QString command = prefix + nameOf(call) + u' ' + words.join(u' ');
        commands << (call.directory.isEmpty()
                         ? command
                         : "(cd " + shellQuoted(call.directory) + " && " + command + u')');
        source = output;
    }
    return commands.join(usesFiles ? " && " : " | ");
}

QString plainCommand(const Job& job, const RunInfo& run, HeadersAt headers) {
    const std::vector<ToolCall> calls = stockCallsFor(job, headers);
    if (calls.empty())
        return "# no stock tool does what this engine does";
    QString input = QDir::isAbsolutePath(calls.back().directory) ? job.input.fileName() : job.input.path;
    input.prepend(input.startsWith(u'-') ? "./" : "");
    QString text = joinCalls(calls, shellQuoted(input), job.options.environment, [&](const ToolCall& call) {
        return !call.path.isEmpty()     ? shellQuoted(call.path)
               : call.isOfLlvm()        ? call.tool + u'-' + QString::number(llvmOfTools(job, run))
               : call.tool == "igc_opt" ? optProgramOf(job)
                                        : call.tool;
    });
    if (job.isBuild() && headers == HeadersAt::Home)
        text = commandOf(job).toString();
    if (!job.isBuild() && !compilerOf(job).stockToolsTakeInputOf(job))
        text +=
            "\n# in place of the input, give it the module that `irscope show` prints after the stage Input";
    if (job.isBuild() && job.options.launchBound != 0)
        text +=
            QString("\n# irscope also gave each kernel __launch_bounds__(%1)").arg(job.options.launchBound);
    if (!job.options.skips.empty())
        text += "\n# irscope also skipped: " + job.options.skips.join(", ").simplified();
    if (job.plan.hasFixedPipeline && !job.options.codegen)
        text += "\n# irscope stopped before code generation";
    return text;
}

} // namespace irscope

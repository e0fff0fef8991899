#include "core/engine/PlainCommand.h"

#include "core/engine/JobRequest.h"
#include "core/engine/Program.h"
#include "core/input/Spirv.h"
#include "passes/schema/BuiltInPasses.h"

#include <QFileInfo>
#include <QProcess>
#include <QRegularExpression>

namespace irscope {
namespace {

QString command(const QStringList& words) {
    QStringList quoted;
    for (const QString& word : words)
        quoted << shellQuoted(word);
    return quoted.join(u' ');
}

QString withEnvironment(const Job& job, const QStringList& words) {
    return command(job.options.environment.empty() ? words
                                                   : QStringList{"env"} + job.options.environment + words);
}

QString inputPath(const Job& job) {
    return job.input.path.startsWith(u'-') ? "./" + job.input.path : job.input.path;
}

QString oclocCommand(const Job& job, const RunInfo& run) {
    const Input& input = job.input;
    QString file = inputPath(job);
    QStringList commands;
    const QString llvm = run.versionOf("LLVM").section(u'.', 0, 0);
    if (input.isLlvm() && job.options.debugify) {
        file = "debugified.bc";
        commands << command({"opt-" + llvm, "-passes=debugify", inputPath(job), "-o", file});
    } else if (input.format == Format::LlvmText) {
        file = "input.bc";
        commands << command({"llvm-as-" + llvm, inputPath(job), "-o", file});
    } else if (input.format == Format::SpirvText) {
        file = "input.spv";
        commands << command(
            {"spirv-as", "--target-env", "spv" + spirvVersionOf(input.bytes), inputPath(job), "-o", file});
    }

    QStringList ocloc{"ocloc", "compile", "-file", file, "-device", job.target.device};
    QString options = igcOptions(job);
    if (input.format != Format::OpenClC)
        ocloc << (input.isSpirv() ? "-spirv_input" : "-llvm_input");
    else if (const QString folder = QFileInfo(file).path(); !input.headers.empty())
        options += folder.contains(u' ') ? " -I \"" + folder + '"' : " -I " + folder;
    if (!options.isEmpty())
        ocloc << "-options" << options.trimmed();
    commands << withEnvironment(job, ocloc);
    return commands.join(" && ");
}

QString llvmCommand(const Job& job) {
    const JobOptions& options = job.options;
    const auto tool = [&](const char* name) { return QString("%1-%2").arg(name).arg(job.llvm); };
    const QString level = "-O" + QString::number(options.optLevel);
    QStringList common = QProcess::splitCommand(options.compilerOptions);
    if (job.overridesTriple)
        common.prepend("-mtriple=" + job.triple);
    if (job.typedPointers)
        common.prepend("-opaque-pointers=0");

    // The first command of the pipe reads the file.
    QStringList pipe;
    const auto source = [&] { return pipe.empty() ? QStringList{inputPath(job)} : QStringList(); };
    if (job.retargets) {
        if (!job.input.isText())
            pipe << command({tool("llvm-dis"), inputPath(job), "-o", "-"});
        pipe << command(QStringList{"sed", "-E",
                                    R"(s/"target-cpu"="[^"]*"/"target-cpu"=")" + job.target.device +
                                        R"("/; s/ "target-features"="[^"]*"//)"} +
                        source());
    }
    if (options.debugify)
        pipe << command(QStringList{tool("opt"), "-passes=debugify"} + common + source());
    const bool optimizes = !options.passes || !options.passes->trimmed().isEmpty();
    if (needsIgcOpt(job)) {
        pipe << withEnvironment(job, QStringList{optProgramName(job.llvm)} + igcOptArguments(job) + source() +
                                         QStringList{"-S"});
    } else if (optimizes || !job.generatesCode()) {
        QStringList opt{tool("opt")};
        if (optimizes)
            opt << (options.passes ? "-passes=" + *options.passes : level);
        pipe << withEnvironment(job, opt + common + source() +
                                         (job.generatesCode() ? QStringList() : QStringList{"-S"}));
    }
    if (job.generatesCode()) {
        QStringList llc{tool("llc"), level};
        if (!job.target.device.isEmpty())
            llc << "-mcpu=" + job.target.device;
        pipe << withEnvironment(job, llc + common + source() + QStringList{"-o", "-"});
    }
    return pipe.join(" | ");
}

} // namespace

QString plainCommand(const Job& job, const RunInfo& run) {
    QString text = job.namesPassesOfIgc()
                       ? withEnvironment(job, QStringList{optProgramName(0)} + igcOptArguments(job) +
                                                  QStringList{inputPath(job), "-S"})
                   : job.target.usesIgc() ? oclocCommand(job, run)
                                          : llvmCommand(job);
    if (!job.options.skips.empty())
        text += "\n# irscope also skipped: " + job.options.skips.join(", ").simplified();
    if (job.target.usesIgc() && !job.options.codegen)
        text += "\n# irscope stopped before code generation";
    return text;
}

QString joinOptions(const QStringList& options) {
    QStringList quoted;
    for (QString option : options)
        quoted << (option.replace(u'"', R"(""")").contains(u' ') ? u'"' + option + u'"' : option);
    return quoted.join(u' ');
}

bool needsIgcOpt(const Job& job) {
    static const QRegularExpression separator(R"([,()\s])");
    return job.asIgcOpt || job.namesPassesOfIgc() ||
           std::ranges::any_of(job.options.passes.value_or(QString()).split(separator),
                               [](const QString& pass) { return schema::isBuiltInPass(pass.toStdString()); });
}

QStringList igcOptArguments(const Job& job) {
    QStringList arguments;
    if (job.target.usesIgc())
        arguments << "--platform" + QString(job.target.device).remove(u'-');
    else if (job.llvm <= kTypedPointerLlvm)
        arguments << (job.typedPointers ? "--typed-pointers" : "--opaque-pointers");
    if (job.vectorCompiler)
        arguments << "-march=genx64";
    arguments << QProcess::splitCommand(job.options.compilerOptions);
    arguments.removeAll("-vc-codegen");
    const QString passes = job.options.passes.value_or(QString()).trimmed();
    if (passes.contains(u'('))
        return arguments << "-passes=" + passes;
    for (const QString& pass : passes.split(u',', Qt::SkipEmptyParts))
        arguments << u'-' + pass.trimmed();
    return arguments;
}

QString shellQuoted(const QString& word) {
    static const QRegularExpression harmless(R"(\A[\w@%+=:,./-]+\z)");
    return word.contains(harmless) ? word : u'\'' + QString(word).replace(u'\'', R"('\'')") + u'\'';
}

} // namespace irscope

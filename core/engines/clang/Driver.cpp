#include "core/engines/clang/Driver.h"

#include "core/job/Headers.h"
#include "core/job/Target.h"
#include "core/support/LlvmTools.h"
#include "core/support/ScratchFolder.h"
#include "core/support/Text.h"
#include "core/support/Toolkits.h"
#include "core/support/Words.h"

#include <QDir>
#include <QRegularExpression>
#include <QStandardPaths>

#include <ranges>

namespace irscope {
namespace {

constexpr const char* kWhichCommands =
    "irscope records commands of clang, amdclang++ and hipcc that compile HIP, "
    "CUDA or OpenCL C for a GPU.";

Result<QString> findProgram(const CompileCommand& command) {
    const QString name = command.program();
    QString path = QStandardPaths::findExecutable(
        name.contains(u'/') ? QDir(command.directory).absoluteFilePath(name) : name);
    if (path.isEmpty())
        return fail("cannot find the program " + name, "Install it, or give its whole path.");
    return path;
}

/// -save-temps would cut each compilation into three.
QStringList withoutSavedTemps(QStringList arguments) {
    static const QRegularExpression savesTemps(R"(\A--?save-temps(=.*)?\z)");
    arguments.removeIf([](const QString& argument) { return argument.contains(savesTemps); });
    return arguments;
}

/// The driver quotes each word of each program that it would run.
Result<std::vector<QStringList>> jobsOf(const CompileCommand& command, const Limits& limits) {
    const QString program = TRY(findProgram(command));
    if (command.arguments().value(0) == "-cc1")
        return std::vector{QStringList{QFileInfo(program).canonicalFilePath()} + command.arguments()};

    const ScratchFolder scratch;
    TRY(scratch.check());
    const Captured run = TRY(captureProgram(
        {.program = program,
         .arguments = withoutSavedTemps(command.arguments()) << "-###",
         .directory = command.directory,
         .environment = command.environment() << "TMPDIR=" + scratch.path() << "CCACHE_DISABLE=1",
         .confinedTo = scratch.path(),
         .limits = limits}));
    if (run.exit.wasStopped())
        return fail(command.program() + u' ' + run.exit.describe());
    const QString output = toQString(run.errors + run.output).trimmed();
    const QStringList lines = output.split(u'\n');
    if (!output.contains("clang version"))
        return fail(
            command.program() + " is no compiler that irscope can record" +
                (output.isEmpty() ? QString() : ". Asked what it would do, it said: " + lines.front()),
            kWhichCommands);
    if (const QStringList errors = lines.filter(QRegularExpression(R"(\A\S+: (fatal )?error: )"));
        !errors.empty())
        return fail("the command fails: " + errors.join(u'\n'),
                    "Correct it; it has to work by itself, in " + command.directory + u'.');

    std::vector<QStringList> jobs;
    for (const QString& line : lines)
        if (line.startsWith(" \""))
            jobs.push_back(splitShellWords(line).value_or(QStringList()));
    return jobs;
}

QStringList firstFlagsForNvcc() {
    return {"-x", "cuda", "-O3", "-c"};
}

} // namespace

Result<std::vector<DeviceCompilation>> askDriver(const CompileCommand& command, const Limits& limits) {
    std::vector<DeviceCompilation> found;
    for (const QStringList& job : TRY(jobsOf(command, limits))) {
        if (job.value(0).endsWith("ptxas") && !found.empty())
            found.back().ptxasOptions = job.mid(1).filter(QRegularExpression(R"(\A[^/]*\z)"));
        const Cc1Line line(job);
        if (job.value(1) == "-cc1" && line.language() != "ir" &&
            vendorOf(line.triple().section(u'-', 0, 0)) != nullptr)
            found.push_back(
                {.line = line, .source = realPathOf(QDir(command.directory).filePath(line.source()))});
    }
    if (found.empty())
        return fail(
            "the command compiles no device code",
            "It needs a source in HIP, CUDA or OpenCL C, and a GPU, as in `-x hip --offload-arch=gfx90a`.");
    return found;
}

bool isNvcc(const CompileCommand& command) {
    return QFileInfo(command.program()).fileName() == "nvcc";
}

bool standsInForNvcc(const QStringList& command) {
    return command.mid(1, firstFlagsForNvcc().size()) == firstFlagsForNvcc();
}

Result<CompileCommand> throughClang(const CompileCommand& nvcc) {
    static const QRegularExpression takesValue(
        R"(\A--?(I|D|U|include-path|define-macro|undefine-macro|isystem|include|std|arch|gpu-architecture|gencode|generate-code|o|x|MT|MF|Xcompiler|Xptxas|ccbin|options-file)\z)");
    static const QRegularExpression shared(R"(\A-([IDU].|O\d\z|-?std=))");
    static const QRegularExpression device(
        R"(\A--?(arch|gpu-architecture|gencode|generate-code)=.*?(sm|compute)_(\w+))");
    static const QHash<QString, QString> letters{
        {"--include-path", "-I"}, {"--define-macro", "-D"}, {"--undefine-macro", "-U"}};

    QStringList words = QStringList{TRY(findDefaultClang())} + firstFlagsForNvcc();
    if (const QString cuda = findCuda(); !cuda.isEmpty())
        words << "--cuda-path=" + cuda;
    const QStringList arguments = nvcc.arguments();
    for (qsizetype at = 0; at < arguments.size(); ++at) {
        QString word = arguments[at];
        if (word.contains(takesValue))
            word += (word.size() == 2 ? "" : "=") + arguments.value(++at);
        const QString name = word.section(u'=', 0, 0);
        const QString value = word.section(u'=', 1);
        // nvcc's -O is for the host alone.
        if (word.contains(shared) ? !word.startsWith("-O") : word.endsWith(".cu"))
            words << word;
        else if (name == "-isystem" || name == "-include")
            words << name << value;
        else if (const QString letter = letters.value(name); !letter.isEmpty())
            words << letter + value;
        else if (name == "--options-file")
            words << u'@' + value;
        else if (name.endsWith("use_fast_math"))
            words << "-ffast-math";
        else if (const QRegularExpressionMatch match = device.match(word); match.hasMatch())
            words << "--offload-arch=sm_" + match.captured(3);
    }
    return CompileCommand{.words = words, .directory = nvcc.directory}.spelledOut();
}

Result<QString> findDefaultClang() {
    for (const QList<int> versions = llvmToolFolders().keys();
         const int version : versions | std::views::reverse)
        if (Result<QString> clang = findLlvmTool("clang++", version))
            return clang;
    if (QString any = QStandardPaths::findExecutable("clang++"); !any.isEmpty())
        return any;
    return fail("this needs clang, which is not installed", "Install the package clang-22.");
}

} // namespace irscope

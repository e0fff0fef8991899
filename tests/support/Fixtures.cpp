#include "tests/support/Fixtures.h"

#include "core/engines/Planner.h"
#include "core/engines/Registry.h"
#include "core/trace/StepNames.h"

#include <QProcess>

namespace irscope::test {

std::string missingEngines(std::initializer_list<int> engines) {
    for (const int llvm : engines) {
        const Engine& engine = engineNamed(llvm == kIntel ? "igc" : "llvm-" + QString::number(llvm));
        if (engine.isInstalled())
            continue;
        std::string absence = toString(engine.explainAbsence()).toStdString();
        if (qEnvironmentVariableIsSet("CI"))
            ADD_FAILURE() << absence;
        return absence;
    }
    return {};
}

QString optProgram(int llvm) {
    return findOwnProgram("irscope-opt-" + (llvm == kIntel ? "intel" : QString::number(llvm)));
}

QString irscopeProgram() {
    return findOwnProgram("irscope");
}

QString example(const QString& name) {
    return IRSCOPE_SOURCE_DIR "/resources/examples/" + name;
}

QString testInput(const QString& name) {
    return IRSCOPE_SOURCE_DIR "/tests/inputs/" + name;
}

std::string readFile(const QString& path) {
    QFile file(path);
    return file.open(QFile::ReadOnly) ? file.readAll().toStdString() : std::string();
}

QString WithFiles::write(const QString& name, std::string_view bytes) const {
    QDir().mkpath(QFileInfo(path(name)).path());
    QFile file(path(name));
    EXPECT_TRUE(file.open(QFile::WriteOnly));
    file.write(QByteArrayView(bytes).toByteArray());
    return path(name);
}

Result<Trace> WithFiles::tryRecord(const QString& input, const JobOptions& options,
                                   const RecordingOptions& how) {
    const QString trace = path(QString("run%1.irscope").arg(++traces_));
    TRY(irscope::record(TRY(planJob(TRY(loadInput(input, options.forLoading())), options)), trace, how));
    return Trace::open(trace);
}

QString WithFiles::unpack(const QString& archive, const QString& folder) const {
    QDir().mkpath(path(folder));
    execute("tar", {"-xf", archive, "-C", folder});
    return path(folder);
}

Finished WithFiles::execute(const QString& program, const QStringList& arguments) const {
    QProcess process;
    process.setWorkingDirectory(folder_.path());
    process.start(program, arguments);
    process.closeWriteChannel();
    // The limit only ends a hang. The longest command builds a worker, which takes minutes on a busy machine.
    if (!process.waitForFinished(600'000))
        return {.err = (program + ": " + process.errorString()).toStdString()};
    return {.status = process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1,
            .out = process.readAllStandardOutput().toStdString(),
            .err = process.readAllStandardError().toStdString()};
}

Finished WithFiles::run(const QString& command) const {
    return execute("sh", {"-c", R"(irscope() { "$0" "$@"; }; )" + command, irscopeProgram()});
}

int stepOf(const Trace& trace, const QString& pass, const QString& function) {
    return must(findStep(trace.timeline(), pass, function));
}

int lineWith(std::string_view text, std::string_view part) {
    if (!contains(text, part))
        throw std::runtime_error("no line has " + std::string(part));
    return static_cast<int>(std::ranges::count(text.substr(0, text.find(part)), '\n'));
}

std::vector<qint64> childrenOf(qint64 parent) {
    std::vector<qint64> children;
    for (const QString& process : QDir("/proc").entryList({"[0-9]*"}, QDir::Dirs)) {
        const QString afterName = toQString(readFile("/proc/" + process + "/stat")).section(u')', -1);
        if (afterName.section(u' ', 2, 2).toLongLong() == parent)
            children.push_back(process.toLongLong());
    }
    return children;
}

} // namespace irscope::test

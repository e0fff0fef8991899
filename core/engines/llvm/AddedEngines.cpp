#include "core/engines/llvm/AddedEngines.h"

#include "core/engines/AddedList.h"
#include "core/engines/llvm/LlvmEngine.h"
#include "core/engines/llvm/WorkerBuild.h"
#include "core/support/Files.h"
#include "core/support/LlvmTools.h"
#include "core/support/Text.h"

#include <QDir>
#include <QRegularExpression>
#include <QStandardPaths>

#include <mutex>

namespace irscope {
namespace {

struct Installation {
    QString tools;      ///< the folder with its programs
    QString llvmConfig; ///< empty if it has none
    int version = 0;
    QString problem; ///< why it has no worker

    QString id() const { return "llvm:" + (tools.endsWith("/bin") ? tools.chopped(4) : tools); }
    QJsonObject toJson() const {
        return {{"tools", tools}, {"llvmConfig", llvmConfig}, {"version", version}, {"problem", problem}};
    }
    static Installation from(const QJsonValue& json) {
        return {.tools = json["tools"].toString(),
                .llvmConfig = json["llvmConfig"].toString(),
                .version = json["version"].toInt(),
                .problem = json["problem"].toString()};
    }
};

class AddedLlvmEngine final : public LlvmEngine {
public:
    explicit AddedLlvmEngine(Installation installation)
        : LlvmEngine(installation.version, WorkerBuild(installation.llvmConfig).program()),
          installation_(std::move(installation)) {}

    QString id() const override { return installation_.id(); }
    QString name() const override { return LlvmEngine::name() + " in " + id().section(u':', 1); }
    Capabilities capabilities() const override {
        Capabilities all = LlvmEngine::capabilities();
        all.isAdded = true;
        return all;
    }

    std::vector<Finding> checkup() const override {
        if (installation_.problem.isEmpty())
            return {findingOnItself("that LLVM's own passes, with --engine " + id())};
        return {{.name = name() + " engine",
                 .available = true,
                 .versions = LlvmEngine::name(),
                 .allows = "that LLVM's own passes, through its log, with --engine " + id(),
                 .problem = installation_.problem}};
    }

    bool readsBitcode(bool typedPointers) const override {
        return installation_.problem.isEmpty() && LlvmEngine::readsBitcode(typedPointers);
    }

    /// An LLVM that has drifted too far is no error, since its log is still there.
    Result<> update(const ActivityReporter& report, const std::stop_token& stop) const override {
        if (!QFileInfo(installation_.tools).isDir())
            return fail(installation_.tools + " is gone",
                        "Put it back, or run `irscope engines remove " + id() + "`.");
        const Result<> built = installation_.problem.isEmpty()
                                   ? WorkerBuild(installation_.llvmConfig).update(report, stop)
                                   : fail(installation_.problem);
        const std::scoped_lock lock(mutex_);
        problem_ = built ? QString() : built.error().cause;
        return stop.stop_requested() ? built : Result<>();
    }

    /// Unasked, it gets only the jobs of its own clang.
    int suitability(const Job& job, const IrFacts& /*facts*/) const override {
        return ownsClangOf(job) && !job.options.llvm ? kOwnClang : 0;
    }

    void forget() const override { WorkerBuild(installation_.llvmConfig).remove(); }

    QString toolFolder() const override { return installation_.tools; }
    Result<QString> findTool(const QString& name) const override {
        QString found =
            QStandardPaths::findExecutable(name, {toolFolder(), toolFolder() + "/../libexec/llvm"});
        if (found.isEmpty())
            return fail(toolFolder() + " has no " + name, "Build that program too.");
        return found;
    }
    std::optional<int> llvmVersion() const override { return std::nullopt; }
    const OptStandIn* optStandIn() const override { return nullptr; }

private:
    /// More than any engine that comes with irscope claims.
    static constexpr int kOwnClang = 1000;

    QString whyOnlyLog(const Job& job) const override {
        const std::scoped_lock lock(mutex_);
        return problem_.isEmpty() ? LlvmEngine::whyOnlyLog(job) : problem_;
    }

    Installation installation_;
    mutable std::mutex mutex_;
    mutable QString problem_; ///< at the last update
};

QString answerOf(const QString& program, const QString& question, const std::stop_token& stop) {
    const Result<Captured> run = captureProgram({.program = program,
                                                 .arguments = {question},
                                                 .limits = {.time = std::chrono::seconds(30), .stop = stop}});
    return toQString(run.value_or(Captured()).output).trimmed();
}

Result<Installation> findInstallation(const QString& given, const std::stop_token& stop) {
    constexpr const char* kWhatToName = "Name an LLVM's build folder, its install folder or its llvm-config, "
                                        "an ocloc, or a Mesa's libvulkan_radeon.so.";
    const QFileInfo place(realPathOf(QFile::exists(given) ? given : QStandardPaths::findExecutable(given)));
    if (!QFile::exists(given) && QStandardPaths::findExecutable(given).isEmpty())
        return fail(given + " does not exist", kWhatToName);
    const QStringList folders = place.isDir() ? QStringList{place.filePath() + "/bin",
                                                            place.filePath() + "/llvm/bin", place.filePath()}
                                              : QStringList{place.path()};
    if (const QString config = place.fileName().contains("llvm-config") && place.isFile()
                                   ? place.filePath()
                                   : QStandardPaths::findExecutable("llvm-config", folders);
        !config.isEmpty())
        if (const int version = answerOf(config, "--version", stop).section(u'.', 0, 0).toInt(); version > 0)
            return Installation{.tools = realPathOf(answerOf(config, "--bindir", stop)),
                                .llvmConfig = config,
                                .version = version};

    static const QRegularExpression version(R"((?:LLVM|clang) version (\d+))");
    for (const char* name : {"opt", "llc", "clang"})
        if (const QString tool = QStandardPaths::findExecutable(name, folders); !tool.isEmpty())
            return Installation{.tools = QFileInfo(realPathOf(tool)).path(),
                                .version =
                                    version.match(answerOf(tool, "--version", stop)).captured(1).toInt(),
                                .problem = "it has no llvm-config, and so no headers to build a worker with"};
    return fail(given + " is no LLVM: it has no llvm-config, opt, llc or clang", kWhatToName);
}

} // namespace

std::vector<const Engine*> addedLlvmEngines() {
    return addedEngines("llvm:", [](const QJsonObject& entry) -> std::unique_ptr<Engine> {
        return std::make_unique<AddedLlvmEngine>(Installation::from(entry));
    });
}

Result<AddedEngine> addLlvmEngine(const QString& path, const ActivityReporter& report,
                                  const std::stop_token& stop) {
    Installation installation = TRY(findInstallation(path, stop));
    QString remedy;
    if (installation.problem.isEmpty() && installation.version < kTypedPointerLlvm)
        installation.problem = QString("workers need LLVM %1 or later").arg(kTypedPointerLlvm);
    if (const Result<> built = installation.problem.isEmpty()
                                   ? WorkerBuild(installation.llvmConfig).update(report, stop)
                                   : Result<>();
        !built) {
        if (stop.stop_requested())
            return fail(built.error());
        installation.problem = built.error().cause;
        remedy = u' ' + built.error().remedy + " Add it again once that is mended.";
    }
    TRY(setAddedEntry(installation.id(), installation.toJson()));
    return AddedEngine{.id = installation.id(),
                       .note = installation.problem.isEmpty()
                                   ? QString()
                                   : "It records through its -print-changed log, because " +
                                         installation.problem + u'.' + remedy,
                       .use = "a command with its clang"};
}

} // namespace irscope

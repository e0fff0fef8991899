#include "core/repro/ShaderExport.h"

#include "core/assembly/Listings.h"
#include "core/engines/Events.h"
#include "core/engines/mesa/MesaEngine.h"
#include "core/job/Spirv.h"
#include "core/repro/Markdown.h"
#include "core/repro/Script.h"
#include "core/support/Files.h"
#include "core/support/ScratchFolder.h"
#include "core/support/Words.h"

#include <QDir>
#include <QResource>
#include <QStandardPaths>

namespace irscope::repro {
namespace {

const char* const kScriptOfShaders = R"sh(#!/bin/sh
# Has a Vulkan driver of Mesa compile the pipeline in this folder. It needs no GPU.
#
# usage: run.sh [STAGE.spv FILE]    FILE takes the place of that shader
# Exit status: 0 the same happens, 1 it does not, 2 a tool is missing.
# DRIVER=PATH picks another build of the driver. KEEP=FOLDER keeps the log, the output and the program there.

here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd) || exit 2
work=${KEEP:-$(mktemp -d)} && mkdir -p -- "$work" && work=$(CDPATH='' cd -- "$work" && pwd) || exit 2
[ -n "$KEEP" ] || trap 'rm -rf -- "$work"' EXIT
trap 'exit 2' HUP INT TERM

cp -- "$here"/*.spv "$here/pipeline.txt" "$work" || exit 2
[ $# -ne 2 ] || cp -- "$2" "$work/$1" || exit 1
cd -- "$work" || exit 2
if [ ! -x compile-pipeline ] && ! "${CXX:-c++}" -std=c++20 -w -rdynamic -I/usr/include/libdrm %5 -o compile-pipeline; then
    echo "run.sh: this needs a C++ compiler, and the packages libvulkan-dev and libdrm-dev" >&2
    exit 2
fi

driver=${DRIVER:-%1}
timeout --kill-after=1 "${LIMIT:-%2}" env %3 ./compile-pipeline "$driver" pipeline.txt >output 2>log
status=$?
tail -n 20 log
if %4; then
    echo "run.sh: reproduced"
else
    echo "run.sh: not reproduced; the driver ended with status $status"
    exit 1
fi
)sh";

class ShaderExporter {
public:
    ShaderExporter(const Trace& trace, const ExportOptions& options, const QString& folder)
        : trace_(trace), options_(options), folder_(folder) {}

    Result<Exported> write() {
        pipeline_ = TRY(mesa::optimizedPipelineOf(trace_.job(), options_.stop));
        TRY(writeFiles(TRY(mesa::driverOf(trace_.job()))));
        options_.onActivity("Building the program, and running the driver");
        TRY(work_.check());
        const Captured run = TRY(captureProgram({.program = "/bin/sh",
                                                 .arguments = {folder_.absoluteFilePath(kScriptFile)},
                                                 .environment = environment(),
                                                 .limits = {.stop = options_.stop}}));
        if (run.exit.wasStopped())
            return fail("cancelled");
        Exported exported{.reproduced = run.exit.succeeded(),
                          .verdict =
                              run.exit.succeeded()
                                  ? "run.sh was run, and it reproduces this with the whole pipeline."
                                  : "run.sh was run, and it did NOT reproduce this: " +
                                        toQString(run.output + run.errors).trimmed().section(u'\n', -1)};
        for (mesa::Shader& shader : pipeline_.shaders)
            if (options_.reduces && exported.reproduced && !shader.isStandIn())
                exported.notes << TRY(reduce(shader));
        TRY(saveFile(folder_.filePath("README.md"), toBytes(TRY(report(exported)))));
        return exported;
    }

private:
    QStringList environment() const { return {"KEEP=" + work_.path(), "LIMIT", "DRIVER"}; }

    /// What the script takes for the same.
    Result<QString> condition() const {
        const std::optional<int> failed = trace_.timeline().failedStep();
        if (!failed)
            return R"([ "$status" -eq 0 ] && )" + (options_.testCommand.isEmpty()
                                                       ? R"(grep -q '^\*\*\* executable' output)"
                                                       : conditionThatTestFails(options_.testCommand));
        const Status status = trace_.timeline().steps()[*failed].status;
        const QString message = toQString(TRY(trace_.log(*failed)).failure).section(" (the last stage", 0, 0);
        return status == Status::Timeout   ? R"([ "$status" -eq 124 ] || [ "$status" -eq 137 ])"
               : status == Status::Crashed ? R"([ "$status" -gt 128 ] && [ "$status" -ne 137 ])"
                                           : "grep -Fq -e " + shellQuoted(message) + " log";
    }

    Result<> writeFiles(const mesa::Driver& driver) const {
        const Job& job = trace_.job();
        const mesa::Driver::Recipe recipe =
            TRY(driver.recipeFor(job.plan.target.device, job.options.environment));
        TRY(pipeline_.writeTo(folder_.path()));
        for (const mesa::Shader& shader : pipeline_.shaders)
            if (!shader.source.empty())
                TRY(saveFile(folder_.filePath((shader.isStandIn() ? "stand-in." : "source.") +
                                              QString(shader.stage().suffix)),
                             shader.source));
        QStringList sources{"CompilePipeline.cpp"};
        if (!driver.isRadv())
            sources << "StandInI915.cpp";
        for (const QString& source : sources)
            TRY(saveFile(folder_.filePath(source),
                         QResource(":/mesa/" + source).uncompressedData().toStdString()));
        const QString script =
            QString(kScriptOfShaders)
                .arg(shellQuoted(driver.library()),
                     QString::number(
                         std::min(job.options.timeoutSeconds, 60 + static_cast<int>(trace_.run().seconds))),
                     shellQuoted(recipe.variables + recipe.loader), TRY(condition()),
                     "\"$here\"/" + sources.join(" \"$here\"/"));
        return saveScript(folder_.filePath(kScriptFile), toBytes(script));
    }

    static int linesOf(const std::string& spirv) {
        return static_cast<int>(
            splitLines(Input{.format = Format::SpirvBinary, .bytes = spirv}.readableText()).size());
    }

    /// spirv-reduce keeps each candidate valid. Every one that reproduces becomes the reproducer's at once.
    Result<QString> reduce(mesa::Shader& shader) const {
        const QString reducer = QStandardPaths::findExecutable("spirv-reduce");
        if (reducer.isEmpty())
            return "Nothing was reduced, since spirv-reduce is not installed.";
        const QString best = folder_.absoluteFilePath(shader.spirvFile());
        const int before = linesOf(shader.spirv);
        TRY(saveFile(folder_.filePath(shader.spirvFile() + ".original"), shader.spirv));
        TRY(saveFile(work_.filePath("given"), shader.spirv));
        TRY(saveFile(
            work_.filePath("test.sh"),
            toBytes("sh " +
                    shellQuoted(QStringList{folder_.absoluteFilePath(kScriptFile), shader.spirvFile()}) +
                    R"( "$1" && cp -- "$1" )" + shellQuoted(best + ".new") + " && mv -- " +
                    shellQuoted(QStringList{best + ".new", best}) + u'\n')));
        options_.onActivity("Reducing " + shader.spirvFile());
        options_.onSize(before);
        std::stop_source stop;
        const std::stop_callback onFinishing(options_.stopReduction, [&] { stop.request_stop(); });
        const std::stop_callback onAbandoning(options_.stop, [&] { stop.request_stop(); });
        const auto report = [&]() -> Result<> {
            if (std::string now = contentOf(best); now != shader.spirv && linesOf(now) > 0)
                options_.onSize(linesOf(shader.spirv = std::move(now)));
            return {};
        };
        TRY(runProgram({.program = reducer,
                        .arguments = {"given", "-o", "reduced", "--scalar-block-layout", "--step-limit=5000",
                                      "--", "/bin/sh", "test.sh"},
                        .directory = work_.path(),
                        .environment = environment(),
                        .limits = {.stop = stop.get_token()},
                        .onTick = report}));
        TRY(report());
        QFile::remove(best + ".new");
        TRY(saveFile(best, shader.spirv));
        return QString("%1 was reduced from %2 to %3 lines.")
            .arg(shader.spirvFile())
            .arg(before)
            .arg(linesOf(shader.spirv));
    }

    Result<QString> report(const Exported& exported) const {
        const std::optional<int> failed = trace_.timeline().failedStep();
        const QString failure = failed ? toQString(TRY(trace_.log(*failed)).failure) : QString();
        const QString outcome = failed ? "Failure: " + failure : "It compiles.";
        return "# " + QString(failed ? "The driver fails on this pipeline" : "A pipeline") + "\n\n" +
               block((QStringList{"Driver: " + trace_.run().compiler(),
                                  "Device: " + trace_.job().plan.target.toString(), outcome} +
                      trace_.job().input.notes)
                         .join(u'\n')) +
               "\n\n`sh run.sh` builds a small program, and has the driver compile `pipeline.txt` with it. "
               "It needs no GPU.\n\n" +
               (QStringList{exported.verdict} + exported.notes).join(u' ') + u'\n';
    }

    const Trace& trace_;
    const ExportOptions& options_;
    QDir folder_;
    ScratchFolder work_;
    mesa::ShaderPipeline pipeline_;
};

} // namespace

Result<Exported> exportShaders(const Trace& trace, const ExportOptions& options, const QString& folder) {
    return ShaderExporter(trace, options, folder).write();
}

} // namespace irscope::repro

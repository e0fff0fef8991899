#include "core/repro/Reduction.h"

#include "core/engines/Events.h"
#include "core/engines/Registry.h"
#include "core/engines/StockTools.h"
#include "core/job/IrFacts.h"
#include "core/job/Spirv.h"
#include "core/repro/ModuleText.h"
#include "core/repro/PassPipeline.h"
#include "core/support/Files.h"
#include "core/support/LlvmTools.h"
#include "core/support/ScratchFolder.h"
#include "core/support/Text.h"

#include <QDir>
#include <QSet>
#include <QStandardPaths>
#include <QThread>

#include <numeric>

namespace irscope::repro {
namespace {

/// It keeps each input that still fails, so that nothing depends on the reducer's own orderly end. An input
/// has to keep its triple, without which a reader could not tell what it is for.
const char* const kInterestingness = R"sh(#!/bin/sh
grep -qF -- "$IRSCOPE_TRIPLE" "$1" || exit 1
sh "$IRSCOPE_SCRIPT" "$1" >/dev/null 2>&1 || exit 1
copy=$(mktemp "$IRSCOPE_FOUND/XXXXXX") && cp -- "$1" "$copy" && mv -- "$copy" "$copy.done"
exit 0
)sh";

int sizeOf(const Input& input) {
    return countLines(input.isSpirv() ? readSpirv(input).value_or(SpirvModule()).text : input.bytes);
}

class Reducer {
public:
    Reducer(Reproduction& best, Laboratory& laboratory, const Trace& trace, const ReplayOptions& options,
            const ReductionListener& listener)
        : best_(best), laboratory_(laboratory), trace_(trace), options_(options), listener_(listener) {}

    Result<QStringList> run() {
        const Result<> result = reducePipeline().and_then([this] { return reduceInput(); });
        if (options_.stop.stop_requested())
            notes_ << "The reduction was stopped early.";
        else if (!result)
            notes_ << "The reduction ended early: " + toSentences(result.error());
        return notes_;
    }

private:
    Job& job() { return best_.recipe.job; }

    /// The time limit of a trial. It is short for a hang, because each trial that still hangs runs until the
    /// limit.
    QString timeLimit() const {
        const bool hangs = best_.expectation.kind == Expectation::Kind::Hang;
        const int untilHang = std::max(best_.expectation.timeLimitSeconds - 10, 0);
        return "LIMIT=" +
               QString::number(hangs ? 2 + untilHang : 5 + static_cast<int>(5 * best_.observation.seconds));
    }

    /// Takes the job if it still fails.
    Result<bool> tryJob(Job candidate) {
        Recipe recipe{.scope = best_.recipe.scope, .job = std::move(candidate)};
        const bool stillFails = TRY(laboratory_.run(recipe, best_.expectation, {timeLimit()})).verdict == 0;
        if (stillFails)
            best_.recipe = std::move(recipe);
        return stillFails;
    }

    /// Tries to do without ever smaller runs of passes.
    Result<> reducePipeline() {
        if (job().runsFixedPipeline())
            return {};
        const PassPipeline pipeline(compilerOf(job()).expandedPipeline(job(), options_.stop));
        QList<int> kept(pipeline.passes().size());
        std::iota(kept.begin(), kept.end(), 0);
        for (qsizetype run = best_.recipe.scope == Recipe::Scope::OnePass ? 0 : kept.size(); run > 0;
             run = std::min(run / 2, kept.size())) {
            for (qsizetype start = 0; start < kept.size();) {
                listener_.onActivity(QString("Reducing the pipeline: %1 passes").arg(kept.size()));
                const QList<int> fewer = kept.first(start) + kept.mid(start + run);
                Job candidate = job();
                candidate.options.passes = pipeline.keeping([&](int pass) { return fewer.contains(pass); });
                if (TRY(tryJob(std::move(candidate))))
                    kept = fewer;
                else
                    start += run;
            }
        }
        if (kept.size() < pipeline.passes().size())
            best_.recipe.scope = kept.size() == 1 && !job().generatesCode() ? Recipe::Scope::OnePass
                                                                            : Recipe::Scope::ShortPipeline;
        return {};
    }

    /// The first module that the compiler had.
    Result<Input> irOfInput() {
        const int step = job().input.isLlvm() || trace_.timeline().stepCount() < 2 ? 0 : 1;
        std::string module = TRY(moduleAt(trace_, step, options_)).text;
        return Input{.path = "reduced.ll", .bytes = std::move(module)};
    }

    Result<Input> spirvOfSource() {
        const ScratchFolder folder;
        TRY(folder.check());
        TRY(writeInput(job().input, folder.path()));
        const ToolCall ocloc = stockCallsFor(job(), HeadersAt::Copy).back();
        TRY(runProgram({.program = ocloc.path.isEmpty() ? ocloc.tool : ocloc.path,
                        .arguments = ocloc.argumentsFor(job().input.path, {}) +
                                     QStringList{"-spv_only", "-output_no_suffix", "-output", "source",
                                                 "-out_dir", folder.path()},
                        .directory = folder.filePath(ocloc.directory),
                        .limits = limitsOf(job().options, options_.stop)}));
        return Input{.path = "reduced.spv",
                     .format = Format::SpirvBinary,
                     .bytes = contentOf(folder.filePath("source.spv"))};
    }

    /// The reducers take IR as text, and SPIR-V as a binary.
    Result<bool> convertInput() {
        const auto tryInput = [&](const Result<Input>& input) -> Result<bool> {
            Job candidate = job();
            candidate.input = input.value_or(Input());
            return !candidate.input.bytes.empty() && TRY(tryJob(std::move(candidate)));
        };
        const Input input = job().input;
        if (input.format == Format::LlvmText)
            return tryInput(Input{.path = "reduced.ll", .bytes = input.bytes});
        if (input.isSpirv())
            return tryInput(Input{
                .path = "reduced.spv", .format = Format::SpirvBinary, .bytes = TRY(readSpirv(input)).binary});
        return TRY(tryInput(irOfInput())) ||
               (input.format == Format::OpenClC && TRY(tryInput(spirvOfSource())));
    }

    Result<> reduceInput() {
        listener_.onActivity("Preparing the input");
        TRY(work_.check());
        if (!TRY(convertInput()))
            return fail(
                "the input no longer fails once it is LLVM IR or SPIR-V, which is all that can be reduced");
        TRY(listener_.onBest(job().input, sizeOf(job().input)));
        TRY(saveScript(work_.filePath("interesting.sh"), kInterestingness));
        QDir(work_.path()).mkdir("found");

        for (std::size_t size = SIZE_MAX;
             job().input.bytes.size() < size && !options_.stop.stop_requested();) {
            size = job().input.bytes.size();
            TRY(job().input.isSpirv() ? runSpirvReduce() : runLlvmReduce());
        }
        return {};
    }

    Result<> runSpirvReduce() {
        const QString program = QStandardPaths::findExecutable("spirv-reduce");
        if (program.isEmpty())
            return fail("spirv-reduce is not installed", "Install the package spirv-tools.");
        listener_.onActivity("Reducing the input with spirv-reduce");
        if (!TRY(runReducer(program, {job().input.path, "-o", "result.spv", "--step-limit=100000", "--",
                                      work_.filePath("interesting.sh")})))
            noteOnce("spirv-reduce gave up: " +
                     toQString(contentOf(work_.filePath("messages"))).trimmed().section(u'\n', -1));
        return {};
    }

    Result<> runLlvmReduce() {
        const QString program = TRY(compilerOf(job()).findTool("llvm-reduce").or_else([&](const Error&) {
            return findLlvmTool("llvm-reduce", llvmOfTools(job(), trace_.run()));
        }));
        QStringList arguments{job().input.path, "--test=" + work_.filePath("interesting.sh"), "-j",
                              QString::number(QThread::idealThreadCount()), "--max-pass-iterations=1"};
        if (job().plan.typedPointers && !job().plan.hasFixedPipeline)
            arguments << "-opaque-pointers=0";
        listener_.onActivity("Reducing the input with llvm-reduce");
        // Most of a large module goes with its functions, and the other strategies are slow until then.
        for (const char* strategies : {"function-bodies", "functions"})
            TRY(runReducer(program, arguments + QStringList{QString("--delta-passes=") + strategies}));
        if (TRY(runReducer(program, arguments)))
            return {};

        noteOnce("llvm-reduce crashed, so its strategies were run one by one.");
        TRY(runReducer(program, arguments + QStringList{"--print-delta-passes"}));
        for (const QString& line :
             toQString(contentOf(work_.filePath("messages"))).section("MIR:", 0, 0).split(u'\n'))
            if (line.startsWith("  "))
                TRY(runReducer(program, arguments + QStringList{"--delta-passes=" + line.trimmed()}));
        return {};
    }

    /// Whether it came to an orderly end.
    Result<bool> runReducer(const QString& program, const QStringList& arguments) {
        if (options_.stop.stop_requested())
            return true;
        TRY(saveFile(work_.filePath(job().input.path), job().input.bytes));
        QFile::remove(work_.filePath("messages"));
        const QString triple = job().input.isSpirv() ? QString() : scanIr(job().input.bytes).triple;
        const Exit exit = TRY(runProgram(
            {.program = program,
             .arguments = arguments,
             .directory = work_.path(),
             .output = work_.filePath("messages"),
             .errors = work_.filePath("messages"),
             .environment = {pathForScripts(), timeLimit(), "KEEP=", "TMPDIR=" + work_.path(),
                             "LLVM_DISABLE_SYMBOLIZATION=1",
                             "IRSCOPE_SCRIPT=" + QDir(laboratory_.folder()).filePath(kScriptFile),
                             "IRSCOPE_TRIPLE=" + (triple.isEmpty() ? "" : "target triple = \"" + triple),
                             "IRSCOPE_FOUND=" + work_.filePath("found")},
             .limits = {.stop = options_.stop}, // each trial has the job's limits
             .onTick = [this] { return takeBest(); }}));
        TRY(takeBest());
        return exit.succeeded() || exit.kind == Exit::Kind::Cancelled;
    }

    Result<> takeBest() {
        bool improved = false;
        for (const QFileInfo& found : QDir(work_.filePath("found")).entryInfoList({"*.done"}, QDir::Files)) {
            std::string bytes = job().input.isSpirv() ? contentOf(found.filePath())
                                                      : withoutFileNames(contentOf(found.filePath()));
            if (bytes.size() < job().input.bytes.size()) {
                job().input.bytes = std::move(bytes);
                improved = true;
            }
            QFile::remove(found.filePath());
        }
        return improved ? listener_.onBest(job().input, sizeOf(job().input)) : Result<>();
    }

    /// The reducer names its own temporary files in these.
    static std::string withoutFileNames(const std::string& module) {
        std::string text;
        for (const std::string_view line : splitLines(module))
            if (!line.starts_with("; ModuleID") && !line.starts_with("source_filename") &&
                !(line.empty() && text.empty()))
                text.append(line).push_back('\n');
        return text;
    }

    void noteOnce(const QString& note) {
        if (!notes_.contains(note))
            notes_ << note;
    }

    Reproduction& best_;
    Laboratory& laboratory_;
    const Trace& trace_;
    const ReplayOptions& options_;
    const ReductionListener& listener_;
    ScratchFolder work_;
    QStringList notes_;
};

} // namespace

Result<QStringList> reduce(Reproduction& reproduction, Laboratory& laboratory, const Trace& trace,
                           const ReplayOptions& options, const ReductionListener& listener) {
    return Reducer(reproduction, laboratory, trace, options, listener).run();
}

} // namespace irscope::repro

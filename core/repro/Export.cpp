#include "core/repro/Export.h"

#include "core/engines/PlainCommand.h"
#include "core/job/Spirv.h"
#include "core/repro/Archive.h"
#include "core/repro/LitTest.h"
#include "core/repro/ModuleText.h"
#include "core/repro/Reduction.h"
#include "core/repro/Report.h"
#include "core/repro/Sameness.h"
#include "core/repro/ShaderExport.h"
#include "core/repro/WrongCode.h"
#include "core/support/Files.h"
#include "core/support/Text.h"

#include <QDir>
#include <QRegularExpression>

namespace irscope::repro {
namespace {

using Scope = Recipe::Scope;

constexpr const char* kTraceFile = "trace.irscope";
constexpr const char* kAfterFile = "after.ll";
constexpr const char* kDumpFolder = "dumps";

bool isNarrow(const Recipe& recipe) {
    return recipe.scope == Scope::OnePass || recipe.scope == Scope::ShortPipeline;
}

bool readsIr(const Recipe& recipe) {
    return !isMir(recipe.job.input.bytes) && !recipe.job.isBuild();
}

/// Only what an earlier export wrote. The trace may be the very one that is open, and is replaced in one
/// move.
void removeEarlierExport(const QDir& folder) {
    for (const QString& name :
         folder.entryList({"input.*", "before.*", "prepared.ll", "optimized.ll", "reduced.*", kExpectedFile,
                           kAfterFile, kComparisonFile, kLaunchFile, kHarnessFile, kValuesFile},
                          QDir::Files))
        if (folder.exists(kScriptFile) && folder.exists(kReportFile))
            QFile::remove(folder.filePath(name));
}

Result<std::optional<validate::Validation>> alarmAt(const Trace& trace, int step,
                                                    const ExportOptions& options) {
    for (validate::Validation& alarm : TRY(alarmsToExport(trace, options)))
        if (alarm.stepOfFinding() == step)
            return std::move(alarm);
    return std::nullopt;
}

class Exporter {
public:
    Exporter(const Trace& trace, int step, const ExportOptions& options, const QString& folder)
        : trace_(trace), step_(step), options_(options), folder_(folder) {}

    /// Writes nothing to the folder.
    Result<> findReproduction() {
        options_.onActivity("Fetching the module before the step");
        materials_ = TRY(gatherMaterials(trace_, step_, replay_));
        options_.onActivity("Looking for the narrowest command");
        if (std::optional<validate::Validation> alarm = TRY(alarmAt(trace_, step_, options_)))
            return findWrongCode(*std::move(alarm));
        const std::optional<Reproduction> found =
            TRY(laboratory_.firstOf(materials_.recipes, [&](const Recipe& recipe) {
                // A test is about the final output, and there is no reducer for machine code.
                return options_.testCommand.isEmpty()
                           ? !options_.reduces || readsIr(recipe) || materials_.recipes.size() == 1
                           : recipe.scope == Scope::WholeJob && (!options_.reduces || !recipe.job.isBuild());
            }));
        isFound_ = found.has_value();
        if (found) {
            best_ = *found;
            return {};
        }
        // The script is still worth having: it shows what the stock tools do instead.
        best_.recipe = *std::ranges::find(materials_.recipes, Scope::WholeJob, &Recipe::scope);
        best_.expectation = TRY(limitsFor(trace_, step_));
        best_.expectation.kind = !options_.testCommand.isEmpty() ? Expectation::Kind::TestFails
                                 : hasFailed()                   ? Expectation::Kind::Error
                                                                 : Expectation::Kind::SameOutput;
        best_.expectation.testCommand = options_.testCommand;
        if (best_.expectation.kind == Expectation::Kind::Error)
            best_.expectation.patterns << patternOf(toQString(TRY(trace_.log(step_)).failure));
        return {};
    }

    Result<Exported> write() {
        removeEarlierExport(folder_);
        TRY(writeInput(materials_.original, folder_.path()));
        if (materials_.before)
            TRY(writeInput(*materials_.before, folder_.path()));
        TRY(writeScript());
        TRY(writeDumps());
        TRY(writeLineOfClang());
        TRY(trace_.saveAs(folder_.filePath(kTraceFile)));
        if (options_.reduces && best_.recipe.job.isBuild())
            notes_ << "It was not reduced: only clang on the source repeats it, and irscope reduces only IR.";
        else if (options_.reduces && isFound_)
            TRY(reduceIt());
        if (wrongCode_)
            TRY(finishWrongCode(*wrongCode_));

        options_.onActivity("Writing the test");
        ReportFacts facts{.step = step_,
                          .recipe = best_.recipe,
                          .expectation = best_.expectation,
                          .wrongCode = wrongCode_ ? wrongCode_->expectedAndActual() : QString()};
        TRY(tryIgcOpt(facts));
        const LitTest test = TRY(makeTest(facts));
        TRY(saveFile(folder_.filePath(kTestFile), test.text));
        TRY(saveFile(folder_.filePath(kLitConfigurationFile), litConfiguration(trace_.job(), trace_.run())));
        if (!test.note.isEmpty())
            notes_ << test.note;

        options_.onActivity("Running the script");
        const Observation check = TRY(runScript(folder_.path(), options_.stop));
        facts.verdict = verdictOn(check);
        facts.notes = notes_;
        facts.files =
            folder_.entryList(QDir::AllEntries | QDir::NoDotAndDotDot)
                .filter(QRegularExpression(
                    R"(\A(input|before|after|compare|launch|harness|values|prepared|optimized|reduced|expected|run|test|trace|include|dumps)\b)"));
        TRY(saveFile(folder_.filePath(kReportFile), TRY(reportFor(trace_, facts)).toStdString()));
        return Exported{.reproduced = check.verdict == 0, .verdict = facts.verdict, .notes = notes_};
    }

private:
    bool hasFailed() const { return trace_.timeline().steps()[step_].failed(); }
    bool usesOcloc() const { return best_.recipe.job.runsFixedPipeline(); }
    QString title() const {
        return headlineOf(trace_, step_, wrongCode_.has_value()) + ", with " + trace_.run().compiler() + u'.';
    }

    Result<> findWrongCode(validate::Validation alarm) {
        const std::vector<Recipe> recipes = TRY(recipesFromIrToIr(trace_, step_, materials_, replay_));
        const std::optional<Reproduction> found =
            TRY(wrongCode_.emplace(trace_, std::move(alarm), laboratory_, options_.stop).find(recipes));
        if (!found)
            return fail("no tool that runs this pass by itself gives the wrong code again",
                        "Send the trace, which holds the validation, or export the step before it.");
        best_ = *found;
        isFound_ = true;
        return {};
    }

    Result<> finishWrongCode(WrongCode& wrongCode) {
        options_.onActivity("Trying the kernel under lli");
        TRY(wrongCode.finish(best_));
        notes_ << wrongCode.note();
        TRY(saveFile(folder_.filePath(kAfterFile), wrongCode.after()));
        return writeScript();
    }

    Result<> writeScript() {
        if (best_.expectation.kind == Expectation::Kind::SameOutput) {
            static const QRegularExpression comment("//.*");
            const std::string& output = best_.observation.output;
            TRY(saveFile(folder_.filePath(kExpectedFile),
                         usesOcloc() ? toQString(output).remove(comment).toStdString() : output));
        }
        return repro::writeScript(best_.recipe, best_.expectation, trace_.run(), title(), folder_.path());
    }

    /// LLVM's maintainers ask for this, whatever narrower command there is.
    Result<> writeLineOfClang() {
        if (!materials_.ofClang)
            return {};
        const QString line = plainCommand(materials_.ofClang->job, trace_.run(), HeadersAt::Copy);
        return saveFile(
            folder_.filePath("input.sh"),
            toBytes("#!/bin/sh\n# The whole compilation for the device, from the preprocessed source.\n" +
                    line + u'\n'));
    }

    /// IGC's maintainers ask for these, of the original input.
    Result<> writeDumps() {
        if (!trace_.job().runsFixedPipeline())
            return {};
        options_.onActivity("Making IGC's shader dumps");
        const QString kept = QDir(laboratory_.folder()).filePath("kept");
        TRY(laboratory_.run(materials_.recipes.front(), TRY(limitsFor(trace_, step_)),
                            {"IGC_ShaderDumpEnable=1", "KEEP=" + kept}));
        folder_.mkpath(kDumpFolder);
        for (const QFileInfo& dump : QDir(kept + u'/' + kDumpFolder).entryInfoList(QDir::Files))
            TRY(saveFile(folder_.filePath(kDumpFolder) + u'/' + dump.fileName(), contentOf(dump.filePath())));
        return {};
    }

    Result<> reduceIt() {
        const auto onBest = [&](const Input& input, int lines) -> Result<> {
            options_.onSize(lines);
            if (input.isSpirv())
                TRY(saveFile(folder_.filePath("reduced.spvasm"),
                             readSpirv(input).value_or(SpirvModule()).text));
            return writeScript();
        };
        std::stop_source either;
        const std::stop_callback abandoned(options_.stop, [&] { either.request_stop(); });
        const std::stop_callback finished(options_.stopReduction, [&] { either.request_stop(); });
        const ReplayOptions replay{.permit = options_.permit, .stop = either.get_token()};
        Laboratory laboratory(trace_, step_, replay);
        notes_ << TRY(
            reduce(best_, laboratory, trace_, replay, {.onActivity = options_.onActivity, .onBest = onBest}));
        return writeScript();
    }

    Result<> tryIgcOpt(ReportFacts& facts) {
        const auto alone = std::ranges::find(materials_.recipes, Scope::OnePass, &Recipe::scope);
        if (!usesOcloc() || alone == materials_.recipes.end())
            return {};
        facts.igcOpt = *alone;
        TRY(writeInput(alone->job.input, folder_.path()));
        if (!options_.testCommand.isEmpty()) // a test is about the final output, which one pass does not give
            return {};
        alone_ = TRY(laboratory_.attempt(*alone));
        if (laboratory_.hasTried())
            facts.igcOptRepeatsIt = alone_.has_value();
        return {};
    }

    Result<LitTest> makeTest(const ReportFacts& facts) {
        if (wrongCode_)
            return testOfWrongCode(best_.recipe, title() + " It fails until that is fixed.");
        if (hasFailed() || !options_.testCommand.isEmpty()) {
            const bool prefersPass = facts.igcOptRepeatsIt == true && !options_.reduces;
            Recipe recipe = prefersPass && facts.igcOpt ? *facts.igcOpt : best_.recipe;
            if (!readsIr(recipe))
                recipe = TRY(laboratory_.firstOf(materials_.recipes, readsIr))
                             .value_or(Reproduction{.recipe = materials_.recipes.back()})
                             .recipe;
            return testOfFailure(recipe, title() + " It fails until that is fixed.");
        }
        std::optional<Reproduction> narrow =
            isFound_ && isNarrow(best_.recipe) && readsIr(best_.recipe) ? std::optional(best_) : alone_;
        if (!narrow && !usesOcloc())
            narrow = TRY(laboratory_.firstOf(materials_.recipes, [](const Recipe& recipe) {
                return isNarrow(recipe) && readsIr(recipe);
            }));
        if (!narrow)
            narrow = TRY(anyOutputOfThePass());
        if (!narrow || !materials_.before)
            return LitTest{.text = testOfFailure(best_.recipe, title()).text,
                           .note = "test.ll has no CHECK lines, because no tool runs this step by itself."};
        return testOfOutput(*narrow, materials_.before->bytes, trace_.timeline().unitOf(step_).functions,
                            title(), options_.stop);
    }

    /// A pass may do otherwise by itself than among others, as when it runs on one loop and not on all.
    Result<std::optional<Reproduction>> anyOutputOfThePass() {
        const Expectation limits = TRY(limitsFor(trace_, step_));
        for (const Recipe& recipe : materials_.recipes) {
            const Observation seen =
                isNarrow(recipe) && readsIr(recipe) ? TRY(laboratory_.run(recipe, limits)) : Observation();
            if (seen.status != 0 || seen.output.empty())
                continue;
            notes_ << "By itself the pass does not do quite what the step did. test.ll checks what it does "
                      "by itself.";
            return Reproduction{.recipe = recipe, .observation = seen};
        }
        return std::nullopt;
    }

    QString verdictOn(const Observation& check) const {
        if (check.verdict == 0)
            return "run.sh was run, and it reproduces this with " + describe(best_.recipe.scope) + u'.';
        if (check.verdict == 2)
            return "run.sh could not be checked: " + check.messages.section(u'\n', -1).section(": ", 1) +
                   u'.';
        return QString("run.sh was run, and it did NOT reproduce this: the stock tools ended with status %1")
                   .arg(check.status) +
               (trace_.job().options.skips.empty() ? "."
                                                   : ", and they cannot skip all passes that irscope can.");
    }

    const Trace& trace_;
    int step_;
    const ExportOptions& options_;
    QDir folder_;
    ReplayOptions replay_{.permit = options_.permit, .stop = options_.stop};
    Laboratory laboratory_{trace_, step_, replay_, options_.testCommand};
    Materials materials_;
    Reproduction best_;
    std::optional<Reproduction> alone_; ///< of IGC's pass through igc_opt
    std::optional<WrongCode> wrongCode_;
    bool isFound_ = false;
    QStringList notes_;
};

Result<> checkRequest(const Trace& trace, int step, const ExportOptions& options) {
    const QFileInfo destination(options.destination);
    TRY(options.permit.check(trace, "a reproducer has to be run"));
    if ((trace.job().input.isImport() && trace.job().input.format != Format::Log) ||
        (trace.job().plan.isShader && !trace.job().input.translation))
        return fail("there is nothing to reproduce: the run has no input that a compiler takes");
    if (trace.timeline().passOf(step).isLate())
        return fail("a pass of the finalizer cannot be run by itself",
                    "Export the step that holds it, EmitPass.");
    if (options.reduces && options.testCommand.isEmpty() && !trace.timeline().steps()[step].failed() &&
        !TRY(alarmAt(trace, step, options)))
        return fail(
            "there is nothing to reduce: this step did not fail",
            "Say with --test COMMAND what is wrong with the output, or let `irscope validate` find that.");
    if (const std::optional<TestChoice>& test = trace.job().test;
        test && trace.timeline().passOf(0).unitKind == UnitKind::None)
        return fail("there is nothing to reproduce: the test's RUN line has no steps",
                    "The test is a reproducer as it is.");
    if (options.destination.isEmpty() ||
        (destination.exists() && destination.isDir() == isArchiveName(options.destination)))
        return fail("cannot export to '" + options.destination + "'",
                    "Name a folder, or an archive that ends in .zip or .tar.gz.");
    if (isTaken(options.destination) && !options.overwrites)
        return fail(options.destination + " exists already",
                    "Choose another name, or add --force to overwrite it.");
    return {};
}

} // namespace

bool isTaken(const QString& destination) {
    const QFileInfo existing(destination);
    return existing.exists() &&
           (!existing.isDir() ||
            !QDir(destination).isEmpty(QDir::AllEntries | QDir::NoDotAndDotDot | QDir::Hidden));
}

Result<Exported> exportReproducer(const Trace& trace, int step, const ExportOptions& options) {
    TRY(checkRequest(trace, step, options));
    // Beside the archive, where a reduction's best result is found even if irscope is killed.
    std::optional<QTemporaryDir> staging;
    QDir().mkpath(QFileInfo(options.destination).absolutePath());
    if (isArchiveName(options.destination))
        staging.emplace(options.destination + ".XXXXXX");
    const QString folder = staging ? staging->path() : options.destination;

    std::optional<Exporter> exporter;
    if (!trace.job().plan.isShader)
        TRY(exporter.emplace(trace, step, options, folder).findReproduction());
    if (folder.isEmpty() || !QDir().mkpath(folder))
        return fail("cannot make a folder for " + options.destination,
                    "Choose a place that you may write to.");
    Result<Exported> exported = exporter ? exporter->write() : exportShaders(trace, options, folder);
    if (staging && exported)
        exported = packFolder(folder, options.destination).map([&] { return *exported; });
    if (staging && !exported && options.reduces) {
        staging->setAutoRemove(false);
        exported.error().remedy += " What there is so far is in " + folder + u'.';
    }
    return exported;
}

} // namespace irscope::repro

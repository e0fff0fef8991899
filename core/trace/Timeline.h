// The index of a trace, in memory: which passes ran, on what, and which parts each step changed.
#pragma once

#include "core/ir/Dialects.h"
#include "core/job/Input.h"
#include "core/protocol/Facts.h"
#include "core/trace/Contents.h"

#include <QHash>
#include <QStringList>

#include <span>

namespace irscope {

using protocol::PartKind;
using protocol::StageKind;
using protocol::Status;
using protocol::StepKind;
using protocol::UnitKind;

/// One place in the pipeline.
struct Pass {
    QString stage;
    QString name;
    QString argument; ///< the command-line name, if it has one
    int occurrence = 1;
    UnitKind unitKind = UnitKind::Module;
    bool builtIn = false;
    StageKind stageKind = StageKind::Optimization;
    StepKind kind = StepKind::Pass;

    bool isInterlude() const { return kind == StepKind::Interlude; }
    bool isLate() const { return kind == StepKind::Late; }
    bool isReload() const { return kind == StepKind::Reload; }

    /// It is a pass that a pipeline could do without, and not the reading of the input or the like.
    bool isOfPipeline() const {
        return kind == StepKind::Pass && stageKind != StageKind::Input && unitKind != UnitKind::None;
    }

    /// What users call it.
    const QString& key() const { return argument.isEmpty() ? name : argument; }
    /// "sroa#2"
    QString numberedKey() const { return key() + u'#' + QString::number(occurrence); }
};

/// With no functions, the whole module.
struct Unit {
    QStringList functions;
    QString loop;

    QString name() const { return functions.empty() ? "[module]" : functions.join(", "); }
};

struct Step {
    int pass = 0;
    int unit = 0;
    Status status = Status::Ok;
    /// It left the module's text alone, but a replay has shown that it changed what IGC keeps in memory.
    bool changesIgcMetadata = false;
    int delta = 0; ///< in instructions
    int firstChange = 0;
    int changeCount = 0;
    std::int64_t nanoseconds = 0;
    ContentId definitions = 0;
    ContentId log = 0;

    /// Whether it changed the text of any part.
    bool changed() const { return changeCount > 0; }
    bool failed() const { return protocol::isFailure(status); }
};

/// A version of a part. One without text is its removal.
struct Change {
    int step = 0;
    int part = 0;
    int instructions = 0;
    ContentId text = 0;
    ContentId layout = 0;
    ContentId calls = 0;
};

struct Part {
    PartKind kind = PartKind::Function;
    QString name;
    const Dialect* dialect = &llvmIr();
    std::vector<int> changes; ///< by step

    bool isCode() const { return kind == PartKind::Function || kind == PartKind::MachineFunction; }
};

class Timeline {
public:
    /// Reads the rows that have been added since the last call.
    Result<> readNewRows(Database& database, int formatVersion, Format input);

    /// They come after all others. Their contents have negative ids, which `lateContentName` resolves.
    void appendLateSteps(const QString& function, const protocol::LateSteps& late);
    const QString& lateContentName(ContentId content) const { return lateContents_[-content - 1]; }

    void noteChangeOfIgcMetadata(int step) { steps_[step].changesIgcMetadata = true; }

    const std::vector<Pass>& passes() const { return passes_; }
    const std::vector<Step>& steps() const { return steps_; }
    const std::vector<Part>& parts() const { return parts_; }
    int stepCount() const { return static_cast<int>(steps_.size()); }

    /// The last of those that read and prepare the input, before the compiler's own passes.
    int lastInputStep() const {
        int step = 0;
        while (step + 1 < stepCount() && passOf(step + 1).stageKind == StageKind::Input)
            ++step;
        return step;
    }

    /// The last that is not a late one.
    int lastRecordedStep() const { return stepCount() - 1 - lateStepCount_; }

    const Pass& passOf(int step) const { return passes_[steps_[step].pass]; }
    const Unit& unitOf(int step) const { return units_[steps_[step].unit]; }
    std::span<const Change> changesOf(int step) const;
    const Change& change(int index) const { return changes_[index]; }

    /// The last step, if the run ended in a failure.
    std::optional<int> failedStep() const;

    /// A function has a part for each dialect that it passes through. These are they, in that order.
    std::vector<int> formsOf(const QString& function) const;
    const Dialect& dialectOf(const Change& version) const { return *parts_[version.part].dialect; }

    /// If a function has several of that kind, the first.
    std::optional<int> findPart(PartKind kind, const QString& name) const;

    /// The part as it is after the step; null if it does not exist then.
    const Change* versionAt(int part, int step) const;
    const Change* versionAt(PartKind kind, const QString& name, int step) const;

    const Change* versionAt(const QString& function, const Dialect& dialect, int step) const;
    /// The function in the latest dialect that it has reached by then.
    const Change* codeAt(const QString& function, int step) const;
    int instructionsAt(const QString& function, int step) const;

    /// The parts that exist after the step, in the order of a module's text.
    std::vector<int> partsAt(int step) const;

    /// All functions that have a body at some step, in order of appearance.
    QStringList definedFunctions() const;

    /// These three speak of the whole module if `function` is empty.
    bool changes(int step, const QString& function) const;
    int deltaOf(int step, const QString& function) const;
    /// Whether the step changed the function, or ran on a unit that holds it.
    bool concerns(int step, const QString& function) const;

private:
    bool readPasses(Database& database, int formatVersion);
    bool readParts(Database& database, int formatVersion, Format input);
    bool addChange(const Change& change);

    std::vector<Pass> passes_;
    std::vector<Unit> units_;
    std::vector<Part> parts_;
    std::vector<Step> steps_;
    std::vector<Change> changes_;
    QHash<std::pair<int, QString>, std::vector<int>> partsByName_;
    int lateStepCount_ = 0;
    QStringList lateContents_;
};

/// The id of the dialect of a part whose engine names none.
const char* usualDialectOf(PartKind kind, Format input);

/// The words of `steps --json`.
QString toString(Status status);
QString toString(UnitKind kind);

} // namespace irscope

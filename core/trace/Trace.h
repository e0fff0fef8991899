// A recorded compilation, as it stood when it was opened or last refreshed.
//
// A `Trace` is a cheap, immutable value: hand copies to other threads freely, also while the file still
// grows.
#pragma once

#include "core/trace/Artifact.h"
#include "core/trace/Definitions.h"
#include "core/trace/Properties.h"
#include "core/trace/Timeline.h"

#include <functional>

namespace irscope {

class Trace {
public:
    /// Looks only at the file's first bytes.
    static bool isTraceFile(const QString& path);

    /// Never starts a compiler.
    static Result<Trace> open(const QString& path);

    /// With the steps that have been recorded since, and with what replays have since shown them to change.
    Result<Trace> refreshed() const;

    /// Without its late steps, which only some runs of the same job may have fetched.
    Trace asRecorded() const { return {file_, snapshot_->recorded ? snapshot_->recorded : snapshot_}; }

    const QString& path() const;
    const Job& job() const;
    /// The job as the file has it, which is what its signature covers.
    const QString& jobText() const;
    const RunInfo& run() const { return snapshot_->run; }
    const Timeline& timeline() const { return snapshot_->timeline; }

    /// Whether both are snapshots of one file.
    bool isSameRun(const Trace& other) const { return file_ == other.file_; }

    Result<std::string> text(const Change& version) const;
    Result<SharedBytes> sharedText(const Change& version) const;
    /// For versions of one part that are not late, oldest first. It is faster than to ask for each.
    Result<> readEach(std::span<const Change* const> versions,
                      const std::function<void(const Change&, const std::string&)>& use) const;
    Result<protocol::Layout> layout(const Change& version) const;
    Result<protocol::Calls> calls(const Change& version) const;
    Result<protocol::StepLog> log(int step) const;

    /// Gives the line that defines a reference, or nothing. The views stay valid while any snapshot lives.
    Result<DefinitionLookup> definitionsAt(int step) const;
    /// The last step, up to this one, that redefined an existing `!N` or `#N`; 0 if none did. Call
    /// `definitionsAt` first.
    int lastAlterationUpTo(int step) const;

    /// Without a name, any of that kind.
    bool hasArtifact(const QString& kind, const std::optional<QString>& name = {}) const;
    Result<QStringList> artifactNames(const QString& kind) const;
    /// By name. Equal hashes mean equal texts.
    Result<QHash<QString, std::string>> artifactHashes(const QString& kind) const;
    /// In the order in which they were made.
    Result<std::vector<Artifact>> artifacts(const QString& kind) const;
    Result<std::optional<Artifact>> artifact(const QString& kind, const QString& name) const;

    /// Keeps what a replay fetched: in the file, or in memory if that cannot be written.
    void keep(const std::vector<Artifact>& fetched) const;

    /// Breakpoints, bookmarks and notes, as JSON. Keeping them gives false if they are only in memory.
    QString marks() const;
    bool keepMarks(const QString& json) const;

    /// Writes a copy with all that has been kept. A file at `path` is replaced only by a complete one. Other
    /// threads can go on reading meanwhile.
    Result<> saveAs(const QString& path) const;

private:
    struct File;
    struct Snapshot {
        RunInfo run;
        Timeline timeline;
        std::shared_ptr<const Snapshot> recorded; ///< set if this one has late steps
    };

    Trace(std::shared_ptr<File> file, std::shared_ptr<const Snapshot> snapshot)
        : file_(std::move(file)), snapshot_(std::move(snapshot)) {}

    Result<Trace> withLateSteps() const;
    Result<SharedBytes> load(ContentId content) const;

    template <typename T>
    Result<T> decode(ContentId content) const;

    std::shared_ptr<File> file_;
    std::shared_ptr<const Snapshot> snapshot_;
};

} // namespace irscope

// Writes a trace while it is being recorded. After each `commit` the file opens, up to its last whole step.
#pragma once

#include "core/trace/Artifact.h"
#include "core/trace/Contents.h"
#include "core/trace/Properties.h"

#include <map>

namespace irscope {

class TraceWriter {
public:
    /// The file must be empty, or not exist.
    TraceWriter(const QString& path, const Job& job);

    void setRunInfo(const RunInfo& run);
    void addPass(const protocol::PassDeclared& pass);
    void addStep(const protocol::StepStarted& started, protocol::StepFinished&& finished);
    void addArtifact(const Artifact& artifact);

    Result<> commit();

private:
    using Units = std::map<std::tuple<std::vector<std::string>, std::string>, std::int64_t, std::less<>>;

    void insertSteps();
    std::int64_t unitId(const protocol::StepStarted& started);
    void addChange(protocol::Change change);

    Database database_;
    ContentWriter contents_;
    Format format_; ///< of the input
    std::int64_t passCount_ = 0;
    std::int64_t stepCount_ = 0;
    std::int64_t changeCount_ = 0;
    std::vector<std::int64_t> unwrittenSteps_; ///< the columns of one after another
    Units units_;
    Units::iterator lastUnit_ = units_.end();
    std::map<std::tuple<protocol::PartKind, std::string, std::string>, std::int64_t> parts_;
};

/// Adds an artifact to a trace's database, in place of one of the same kind and name.
void insertArtifact(Database& database, ContentWriter& contents, const Artifact& artifact);

} // namespace irscope

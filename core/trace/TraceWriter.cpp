#include "core/trace/TraceWriter.h"

#include "core/protocol/Wire.h"
#include "core/support/Text.h"
#include "core/trace/RelativeLayout.h"
#include "core/trace/Schema.h"
#include "core/trace/Timeline.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace irscope {
namespace {

constexpr std::size_t kLargeInputBytes = 64 << 10;
constexpr std::size_t kColumnsOfStep = 6;
constexpr std::size_t kStepsAtOnce = 16;

/// Their ids follow on from the last. There may be millions of steps, and SQLite takes longer over a
/// statement than over a row.
template <std::size_t Count>
void insertRows(Database& database, std::span<const std::int64_t> columns) {
    static const std::string sql =
        ("INSERT INTO steps(pass, unit, status, nanoseconds, definitions, log) VALUES " +
         QStringList(Count, "(?, ?, ?, ?, ?, ?)").join(u','))
            .toStdString();
    [&]<std::size_t... Index>(std::index_sequence<Index...>) {
        database.run(sql.c_str(), columns[Index]...);
    }(std::make_index_sequence<Count * kColumnsOfStep>());
}

} // namespace

TraceWriter::TraceWriter(const QString& path, const Job& job)
    : database_(path, Database::Mode::Create), contents_(database_), format_(job.input.format) {
    // A row of `contents` has a kilobyte or so, which leaves a fifth of each small page empty.
    if (job.input.bytes.size() + (job.input.translation ? job.input.translation->bitcode.size() : 0) >=
        kLargeInputBytes)
        database_.runScript("PRAGMA page_size = 16384");
    // The journal guards against a killed process. A trace is not worth waiting for the disk, and without
    // spilling, readers are locked out only while a commit lasts.
    database_.runScript("PRAGMA synchronous = OFF; PRAGMA cache_spill = OFF; BEGIN");
    database_.runScript(qPrintable(QString("PRAGMA application_id = %1; PRAGMA user_version = %2")
                                       .arg(schema::kApplicationId)
                                       .arg(schema::kVersion)));
    database_.runScript(schema::kTables);
    database_.run("INSERT INTO properties VALUES ('job', ?)", toJson(job));

    const char* const addFile = "INSERT INTO files(name, content) VALUES (?, ?)";
    database_.run(addFile, job.input.fileName(), contents_.store(job.input.bytes));
    for (const protocol::File& header : job.input.headers.files)
        database_.run(addFile, std::string_view(header.name), contents_.store(header.bytes));
    if (job.input.translation)
        database_.run(addFile, std::string_view(schema::kTranslationFile),
                      contents_.store(job.input.translation->bitcode));
    if (!job.input.provenance.empty())
        database_.run(addFile, std::string_view(schema::kProvenanceFile),
                      contents_.store(job.input.provenance.toJson()));
}

void TraceWriter::setRunInfo(const RunInfo& run) {
    database_.run("INSERT OR REPLACE INTO properties VALUES ('run', ?)", toJson(run));
}

void TraceWriter::addPass(const protocol::PassDeclared& pass) {
    database_.run("INSERT INTO passes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", passCount_++,
                  std::string_view(pass.stage), std::string_view(pass.name), std::string_view(pass.argument),
                  pass.occurrence, pass.unitKind, pass.builtIn, pass.stageKind, pass.kind);
}

std::int64_t TraceWriter::unitId(const protocol::StepStarted& started) {
    const auto key = std::tie(started.functions, started.loop);
    if (lastUnit_ == units_.end() || lastUnit_->first != key)
        lastUnit_ = units_.find(key);
    if (lastUnit_ == units_.end()) {
        lastUnit_ = units_.emplace(key, std::ssize(units_)).first;
        QJsonArray functions;
        for (const std::string& function : started.functions)
            functions.append(toQString(function));
        database_.run("INSERT INTO units VALUES (?, ?, ?)", lastUnit_->second,
                      QString::fromUtf8(QJsonDocument(functions).toJson(QJsonDocument::Compact)),
                      std::string_view(started.loop));
    }
    return lastUnit_->second;
}

void TraceWriter::addStep(const protocol::StepStarted& started, protocol::StepFinished&& finished) {
    for (protocol::Change& change : finished.changes)
        addChange(std::move(change));
    unwrittenSteps_.insert(unwrittenSteps_.end(),
                           {started.pass, unitId(started), static_cast<std::int64_t>(finished.status),
                            static_cast<std::int64_t>(finished.nanoseconds),
                            contents_.store(finished.definitions),
                            finished.log.empty() ? 0 : contents_.store(protocol::encode(finished.log))});
    if (++stepCount_ == 1) { // SQLite would start the ids at 1
        insertSteps();
        database_.runScript("UPDATE steps SET id = 0");
    } else if (unwrittenSteps_.size() == kStepsAtOnce * kColumnsOfStep) {
        insertRows<kStepsAtOnce>(database_, unwrittenSteps_);
        unwrittenSteps_.clear();
    }
}

void TraceWriter::insertSteps() {
    for (std::size_t first = 0; first < unwrittenSteps_.size(); first += kColumnsOfStep)
        insertRows<1>(database_, std::span(unwrittenSteps_).subspan(first));
    unwrittenSteps_.clear();
}

void TraceWriter::addChange(protocol::Change change) {
    // A part is removed by its name alone.
    if (const auto known = parts_.lower_bound({change.kind, change.name, {}});
        change.text.empty() && change.dialect.empty() && change.kind == protocol::PartKind::Source &&
        known != parts_.end() && std::get<1>(known->first) == change.name)
        change.dialect = std::get<2>(known->first);
    if (change.dialect.empty())
        change.dialect = usualDialectOf(change.kind, format_);
    const auto [entry, isNew] =
        parts_.try_emplace({change.kind, change.name, change.dialect}, std::ssize(parts_));
    const std::int64_t part = entry->second;
    if (isNew)
        database_.run("INSERT INTO parts VALUES (?, ?, ?, ?)", part, change.kind,
                      std::string_view(change.name), std::string_view(change.dialect));

    enum Column : std::uint8_t { Text, Layout, Calls, Count };
    const auto store = [&](Column column, std::string bytes) {
        return contents_.storeVersion(std::move(bytes), part * Count + column);
    };
    database_.run("INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?, ?)", changeCount_++, stepCount_, part,
                  store(Text, std::move(change.text)),
                  change.layout ? store(Layout, protocol::encode(toRelative(*change.layout))) : 0,
                  change.calls ? store(Calls, protocol::encode(*change.calls)) : 0, change.instructions);
}

void TraceWriter::addArtifact(const Artifact& artifact) {
    insertArtifact(database_, contents_, artifact);
}

Result<> TraceWriter::commit() {
    insertSteps();
    database_.runScript("COMMIT; BEGIN");
    return database_.status();
}

void insertArtifact(Database& database, ContentWriter& contents, const Artifact& artifact) {
    database.run("INSERT OR REPLACE INTO artifacts(kind, name, content, warning) VALUES (?, ?, ?, ?)",
                 artifact.kind, artifact.name, contents.store(artifact.text), artifact.warning);
}

} // namespace irscope

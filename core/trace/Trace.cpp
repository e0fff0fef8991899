#include "core/trace/Trace.h"

#include "core/protocol/Wire.h"
#include "core/trace/Schema.h"
#include "core/trace/TraceWriter.h"

#include <QFileInfo>
#include <QTemporaryFile>
#include <QtEndian>

#include <filesystem>
#include <mutex>

namespace irscope {
namespace {

constexpr std::string_view kSqliteMagic = "SQLite format 3";

std::int64_t integerOf(Database& database, const char* sql) {
    Query row = database.query(sql);
    return row.next() ? row.integer(0) : 0;
}

QString property(Database& database, std::string_view name) {
    Query row = database.query("SELECT value FROM properties WHERE name = ?", name);
    return row.next() ? row.text(0) : QString();
}

Result<> checkVersion(Database& database) {
    const std::int64_t application = integerOf(database, "PRAGMA application_id");
    const std::int64_t version = integerOf(database, "PRAGMA user_version");
    TRY(database.status());
    const Place place{.file = database.path()};
    if (application != schema::kApplicationId)
        return fail({.cause = "this database is not an irscope trace",
                     .remedy = "`irscope run` makes one.",
                     .place = place});
    if (version > schema::kVersion)
        return fail({.cause = QString("the trace has format version %1, and this irscope reads up to %2")
                                  .arg(version)
                                  .arg(schema::kVersion),
                     .remedy = "Open it with a newer irscope.",
                     .place = place});
    return {};
}

auto isArtifact(const QString& kind, const std::optional<QString>& name) {
    return
        [=](const Artifact& artifact) { return artifact.kind == kind && (!name || artifact.name == *name); };
}

Result<> writeArtifacts(Database& database, const std::vector<Artifact>& artifacts) {
    ContentWriter contents(database);
    database.runScript("BEGIN IMMEDIATE");
    for (const Artifact& artifact : artifacts)
        insertArtifact(database, contents, artifact);
    database.runScript("COMMIT");
    return database.status();
}

Result<> writeMarks(Database& database, const QString& json) {
    database.run("INSERT OR REPLACE INTO properties VALUES('marks', ?)", json);
    return database.status();
}

} // namespace

struct Trace::File {
    explicit File(const QString& path) : database(path, Database::Mode::Existing) {}

    Result<> readJob();
    Result<std::vector<Artifact>> artifacts(const QString& kind, const std::optional<QString>& name);

    Job job;

    std::mutex mutex; ///< guards all below
    Database database;
    ContentReader contents{database};
    Definitions definitions;
    int stepsDefined = 0;
    std::vector<Artifact> unsaved;
    std::optional<QString> unsavedMarks;
};

Result<> Trace::File::readJob() {
    const std::optional<Job> stored = jobFromJson(property(database, "job"));
    std::vector<std::pair<std::string, ContentId>> files;
    for (Query row = database.query("SELECT name, content FROM files ORDER BY id"); row.next();)
        files.emplace_back(row.bytes(0), row.integer(1));
    TRY(database.status());
    if (!stored || files.empty())
        return damagedTrace(database.path());

    job = *stored;
    job.input.bytes = TRY(contents.load(files.front().second));
    for (const auto& [name, content] : std::span(files).subspan(1)) {
        std::string bytes = TRY(contents.load(content));
        job.input.headers.push_back({.name = name, .bytes = std::move(bytes)});
    }
    return {};
}

Result<std::vector<Artifact>> Trace::File::artifacts(const QString& kind,
                                                     const std::optional<QString>& name) {
    const std::scoped_lock lock(mutex);
    std::vector<Artifact> found;
    for (Query row =
             database.query("SELECT name, content, warning FROM artifacts WHERE kind = ? AND (? OR name = ?) "
                            "ORDER BY id",
                            kind, !name, name.value_or(QString()));
         row.next();) {
        std::string text = TRY(contents.load(row.integer(1)));
        found.push_back({.kind = kind, .name = row.text(0), .text = std::move(text), .warning = row.text(2)});
    }
    TRY(database.status());
    std::ranges::copy_if(unsaved, std::back_inserter(found), isArtifact(kind, name));
    return found;
}

bool Trace::isTraceFile(const QString& path) {
    QFile file(path);
    return QFileInfo(path).isFile() && file.open(QFile::ReadOnly) &&
           file.read(kSqliteMagic.size()) == kSqliteMagic.data();
}

Result<Trace> Trace::open(const QString& path) {
    if (QFile probe(path); !probe.open(QFile::ReadOnly))
        return fail({.cause = "cannot read the trace: " + probe.errorString(),
                     .remedy = "Check its path and its permissions.",
                     .place = Place{.file = path}});
    if (!isTraceFile(path))
        return fail({.cause = "this is not an irscope trace",
                     .remedy = "Record one first: irscope run INPUT -o TRACE",
                     .place = Place{.file = path}});

    auto file = std::make_shared<File>(path);
    TRY(checkVersion(file->database));
    TRY(file->readJob());
    return Trace(std::move(file), std::make_shared<Snapshot>()).refreshed();
}

Result<Trace> Trace::refreshed() const {
    auto snapshot = std::make_shared<Snapshot>(*snapshot_);
    const std::scoped_lock lock(file_->mutex);
    Database& database = file_->database;
    database.runScript("BEGIN"); // so that all tables are read as of one commit
    snapshot->run = runFromJson(property(database, "run"));
    const Result<> read = snapshot->timeline.readNewRows(database);
    if (read)
        database.runScript("COMMIT");
    TRY(read);
    if (snapshot->timeline.stepCount() == 0)
        return damagedTrace(path());
    return Trace(file_, std::move(snapshot));
}

const QString& Trace::path() const {
    return file_->database.path();
}

const Job& Trace::job() const {
    return file_->job;
}

Result<std::string> Trace::text(const Change& version) const {
    const std::scoped_lock lock(file_->mutex);
    return file_->contents.load(version.text);
}

Result<SharedBytes> Trace::sharedText(const Change& version) const {
    const std::scoped_lock lock(file_->mutex);
    return file_->contents.share(version.text);
}

template <typename T>
Result<T> Trace::decode(ContentId content) const {
    if (content == 0)
        return T();
    const std::scoped_lock lock(file_->mutex);
    std::optional<T> value = protocol::decode<T>(TRY(file_->contents.load(content)));
    if (!value)
        return damagedTrace(path());
    return *std::move(value);
}

Result<protocol::Layout> Trace::layout(const Change& version) const {
    return decode<protocol::Layout>(version.layout);
}

Result<protocol::Calls> Trace::calls(const Change& version) const {
    return decode<protocol::Calls>(version.calls);
}

Result<protocol::StepLog> Trace::log(int step) const {
    return decode<protocol::StepLog>(timeline().steps()[step].log);
}

Result<DefinitionLookup> Trace::definitionsAt(int step) const {
    const std::scoped_lock lock(file_->mutex);
    for (int& next = file_->stepsDefined; next <= step; ++next)
        if (const ContentId content = timeline().steps()[next].definitions; content != 0)
            file_->definitions.add(next, TRY(file_->contents.load(content)));
    return [file = file_, step](Reference reference) {
        const std::scoped_lock lookupLock(file->mutex);
        return file->definitions.find(reference, step);
    };
}

int Trace::lastAlterationUpTo(int step) const {
    const std::scoped_lock lock(file_->mutex);
    return file_->definitions.lastAlterationUpTo(step);
}

bool Trace::hasArtifact(const QString& kind, const std::optional<QString>& name) const {
    const std::scoped_lock lock(file_->mutex);
    const char* const sql = "SELECT 1 FROM artifacts WHERE kind = ? AND (? OR name = ?)";
    return file_->database.query(sql, kind, !name, name.value_or(QString())).next() ||
           std::ranges::any_of(file_->unsaved, isArtifact(kind, name));
}

Result<QStringList> Trace::artifactNames(const QString& kind) const {
    const std::scoped_lock lock(file_->mutex);
    QStringList names;
    for (Query row = file_->database.query("SELECT name FROM artifacts WHERE kind = ?", kind); row.next();)
        names << row.text(0);
    TRY(file_->database.status());
    for (const Artifact& artifact : file_->unsaved)
        if (artifact.kind == kind)
            names << artifact.name;
    return names;
}

Result<std::vector<Artifact>> Trace::artifacts(const QString& kind) const {
    return file_->artifacts(kind, std::nullopt);
}

Result<std::optional<Artifact>> Trace::artifact(const QString& kind, const QString& name) const {
    std::vector<Artifact> found = TRY(file_->artifacts(kind, name));
    return found.empty() ? std::nullopt : std::optional(std::move(found.back()));
}

void Trace::keep(const std::vector<Artifact>& fetched) const {
    const std::scoped_lock lock(file_->mutex);
    // While a recorder writes to the file, it has the lock nearly all the time.
    if (run().outcome == Outcome::Unfinished || !writeArtifacts(file_->database, fetched))
        file_->unsaved.insert(file_->unsaved.end(), fetched.begin(), fetched.end());
}

QString Trace::marks() const {
    const std::scoped_lock lock(file_->mutex);
    return file_->unsavedMarks ? *file_->unsavedMarks : property(file_->database, "marks");
}

bool Trace::keepMarks(const QString& json) const {
    const std::scoped_lock lock(file_->mutex);
    const bool isWritten = run().outcome != Outcome::Unfinished && writeMarks(file_->database, json);
    file_->unsavedMarks = isWritten ? std::nullopt : std::optional(json);
    return isWritten;
}

Result<> Trace::saveAs(const QString& path) const {
    const auto cannotSave = [&](const QString& why) {
        return fail({.cause = "cannot save the trace: " + why,
                     .remedy = "Choose a folder that you may write to.",
                     .place = Place{.file = path}});
    };
    QTemporaryFile copy(path + ".XXXXXX");
    if (!copy.open())
        return cannotSave(copy.errorString());
    {
        const std::scoped_lock lock(file_->mutex);
        file_->database.run("VACUUM INTO ?", QFileInfo(copy).absoluteFilePath());
        TRY(file_->database.status());
        Database saved(copy.fileName(), Database::Mode::Existing);
        TRY(writeArtifacts(saved, file_->unsaved));
        if (const std::optional<QString>& marks = file_->unsavedMarks)
            TRY(writeMarks(saved, *marks));
    }
    copy.setPermissions(QFile::permissions(this->path()) | QFile::WriteOwner);
    std::error_code error;
    std::filesystem::rename(copy.filesystemFileName(), QFileInfo(path).filesystemFilePath(), error);
    if (error)
        return cannotSave(QString::fromStdString(error.message()));
    return {};
}

} // namespace irscope

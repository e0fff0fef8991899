#include "core/trace/Trace.h"

#include "core/protocol/Wire.h"
#include "core/support/Files.h"
#include "core/trace/MetadataChanges.h"
#include "core/trace/RecorderLock.h"
#include "core/trace/RelativeLayout.h"
#include "core/trace/Schema.h"
#include "core/trace/TraceWriter.h"

#include <QFileInfo>
#include <QScopeGuard>
#include <QTemporaryFile>
#include <QtEndian>

#include <filesystem>
#include <mutex>
#include <ranges>
#include <unistd.h>

namespace irscope {
namespace {

constexpr std::string_view kSqliteMagic = "SQLite format 3";
constexpr int kOffsetOfApplicationId = 68;

/// Empty if the file is no SQLite database. A pipe is not read, since that would empty it.
QByteArray sqliteHeaderOf(const QString& path) {
    QFile file;
    std::error_code ignored;
    const bool isOpen =
        std::filesystem::is_regular_file(toBytes(path), ignored) && openForReading(file, path);
    const QByteArray header = isOpen ? file.read(kOffsetOfApplicationId + sizeof(quint32)) : QByteArray();
    return header.startsWith(kSqliteMagic) ? header : QByteArray();
}

std::int64_t integerOf(Database& database, const char* sql) {
    Query row = database.query(sql);
    return row.next() ? row.integer(0) : 0;
}

QString property(Database& database, std::string_view name) {
    Query row = database.query("SELECT value FROM properties WHERE name = ?", name);
    return row.next() ? row.text(0) : QString();
}

Result<int> formatVersionOf(Database& database) {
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
    return static_cast<int>(version);
}

auto isArtifact(const QString& kind, const std::optional<QString>& name) {
    return
        [=](const Artifact& artifact) { return artifact.kind == kind && (!name || artifact.name == *name); };
}

/// What has been kept, and is not in the file.
struct Unsaved {
    std::vector<Artifact> artifacts;
    std::optional<QString> marks;

    Result<> writeTo(Database& database) const {
        ContentWriter contents(database);
        database.runScript("BEGIN IMMEDIATE");
        for (const Artifact& artifact : artifacts)
            insertArtifact(database, contents, artifact);
        if (marks)
            database.run("INSERT OR REPLACE INTO properties VALUES('marks', ?)", *marks);
        database.runScript("COMMIT");
        return database.status();
    }
};

} // namespace

struct Trace::File {
    explicit File(const QString& path)
        : database(path, Database::Mode::Existing), writer(path, Database::Mode::Existing) {
        writer.runScript(
            "PRAGMA cache_spill = OFF"); // so that readers are locked out only while a commit lasts
    }

    Result<> readJob();
    Result<std::vector<Artifact>> artifacts(const QString& kind, const std::optional<QString>& name);

    /// These two need `writerMutex`, and return whether they have written all that was unsaved.
    bool writeArtifacts();
    bool writeMarks();

    /// Writes the marks, unless another thread is using the writer. Each thread calls it when it is done with
    /// that.
    bool writeMarksUnlessBusy();

    int formatVersion = 0;
    Job job;
    QString jobText;

    /// It guards these, and is never held for long, since the UI thread reads under it.
    std::recursive_mutex mutex;
    Database database;
    ContentReader contents{database, mutex};
    Definitions definitions;
    int stepsDefined = 0;
    Unsaved unsaved;
    MetadataVerdicts metadataVerdicts;

    std::mutex writerMutex; ///< taken before `mutex`
    Database writer;        ///< a second connection, for writes and copies
};

bool Trace::File::writeArtifacts() {
    std::unique_lock lock(mutex);
    const Unsaved batch{.artifacts = unsaved.artifacts};
    lock.unlock();
    if (!batch.writeTo(writer))
        return false;
    lock.lock();
    unsaved.artifacts.erase(unsaved.artifacts.begin(),
                            unsaved.artifacts.begin() + std::ssize(batch.artifacts));
    return true;
}

bool Trace::File::writeMarks() {
    std::unique_lock lock(mutex);
    while (unsaved.marks) {
        const Unsaved batch{.marks = unsaved.marks};
        lock.unlock();
        // While a recorder writes to the file, it has SQLite's lock nearly all the time.
        if (RecorderLock::isHeld(writer.path()) || !batch.writeTo(writer))
            return false;
        lock.lock();
        if (unsaved.marks == batch.marks)
            unsaved.marks.reset();
    }
    return true;
}

bool Trace::File::writeMarksUnlessBusy() {
    const std::unique_lock lock(writerMutex, std::try_to_lock);
    return !lock || writeMarks();
}

Result<> Trace::File::readJob() {
    jobText = property(database, "job");
    const std::optional<Job> stored = jobFromJson(jobText);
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
        if (name == schema::kTranslationFile)
            job.input.translation = {.bitcode = std::move(bytes)};
        else if (name == schema::kProvenanceFile)
            job.input.provenance = Provenance::fromJson(bytes);
        else
            job.input.headers.files.push_back({.name = name, .bytes = std::move(bytes)});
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
    for (const Artifact& artifact : unsaved.artifacts | std::views::filter(isArtifact(kind, name))) {
        std::erase_if(found, isArtifact(kind, artifact.name)); // it may have been written a moment ago
        found.push_back(artifact);
    }
    return found;
}

bool Trace::isTraceFile(const QString& path) {
    const QByteArray header = sqliteHeaderOf(path);
    return std::cmp_equal(header.size(), kOffsetOfApplicationId + sizeof(quint32)) &&
           qFromBigEndian<quint32>(header.constData() + kOffsetOfApplicationId) == schema::kApplicationId;
}

Result<Trace> Trace::open(const QString& path) {
    if (access(toBytes(path).c_str(), R_OK) != 0)
        return fail({.cause = "cannot read the trace: " + qt_error_string(),
                     .remedy = "Check its path and its permissions.",
                     .place = Place{.file = path}});
    if (sqliteHeaderOf(path).isEmpty())
        return fail({.cause = "this is not an irscope trace",
                     .remedy = "Record one first: irscope run INPUT -o TRACE",
                     .place = Place{.file = path}});

    auto file = std::make_shared<File>(path);
    file->formatVersion = TRY(formatVersionOf(file->database));
    TRY(file->readJob());
    return Trace(std::move(file), std::make_shared<Snapshot>()).refreshed();
}

Result<Trace> Trace::refreshed() const {
    auto snapshot = std::make_shared<Snapshot>(*asRecorded().snapshot_);
    std::unique_lock lock(file_->mutex);
    Database& database = file_->database;
    database.runScript("BEGIN"); // so that all tables are read as of one commit
    snapshot->run = runFromJson(property(database, "run"));
    const Result<> read = snapshot->timeline.readNewRows(database, file_->formatVersion, job().input.format);
    if (read)
        database.runScript("COMMIT");
    TRY(read);
    if (snapshot->timeline.stepCount() == 0)
        return damagedTrace(path());

    Trace trace(file_, snapshot);
    MetadataVerdicts verdicts = file_->metadataVerdicts;
    lock.unlock();
    TRY(judgeTrueMetadata(trace, verdicts));
    for (const auto& [step, isChanged] : verdicts)
        if (isChanged && step < snapshot->timeline.stepCount())
            snapshot->timeline.noteChangeOfIgcMetadata(step);
    lock.lock();
    file_->metadataVerdicts.merge(verdicts);
    lock.unlock();
    return snapshot->run.outcome == Outcome::Succeeded ? trace.withLateSteps() : trace;
}

/// They are numbered in the order in which they were fetched.
Result<Trace> Trace::withLateSteps() const {
    const std::vector<Artifact> all = TRY(artifacts(toString(protocol::ListingKind::LateSteps)));
    if (all.empty())
        return *this;
    const auto snapshot = std::make_shared<Snapshot>(run(), timeline(), snapshot_);
    for (const Artifact& artifact : all) {
        const std::optional<protocol::LateSteps> late = protocol::decode<protocol::LateSteps>(artifact.text);
        if (!late)
            return damagedTrace(path());
        snapshot->timeline.appendLateSteps(artifact.name, *late);
    }
    return Trace(file_, snapshot);
}

Result<SharedBytes> Trace::load(ContentId content) const {
    if (content < 0) {
        std::optional<Artifact> late =
            TRY(artifact(toString(protocol::ListingKind::LateContent), timeline().lateContentName(content)));
        return std::make_shared<const std::string>(late ? std::move(late->text) : std::string());
    }
    return file_->contents.share(content);
}

const QString& Trace::path() const {
    return file_->database.path();
}

const Job& Trace::job() const {
    return file_->job;
}

const QString& Trace::jobText() const {
    return file_->jobText;
}

Result<std::string> Trace::text(const Change& version) const {
    return *TRY(load(version.text));
}

Result<SharedBytes> Trace::sharedText(const Change& version) const {
    return load(version.text);
}

Result<> Trace::readEach(std::span<const Change* const> versions,
                         const std::function<void(const Change&, const std::string&)>& use) const {
    std::vector<ContentId> texts;
    for (const Change* version : versions)
        texts.push_back(version->text);
    auto next = versions.begin();
    return file_->contents.readEach(texts, [&](const std::string& text) { use(**next++, text); });
}

template <typename T>
Result<T> Trace::decode(ContentId content) const {
    if (content == 0)
        return T();
    std::optional<T> value = protocol::decode<T>(*TRY(load(content)));
    if (!value)
        return damagedTrace(path());
    return *std::move(value);
}

Result<protocol::Layout> Trace::layout(const Change& version) const {
    protocol::Layout stored = TRY(decode<protocol::Layout>(version.layout));
    const bool isRelative = version.layout > 0 && file_->formatVersion >= schema::kFirstWithRelativeLayouts;
    return isRelative ? fromRelative(std::move(stored)) : stored;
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
           std::ranges::any_of(file_->unsaved.artifacts, isArtifact(kind, name));
}

Result<QStringList> Trace::artifactNames(const QString& kind) const {
    const std::scoped_lock lock(file_->mutex);
    QStringList names;
    for (Query row = file_->database.query("SELECT name FROM artifacts WHERE kind = ?", kind); row.next();)
        names << row.text(0);
    TRY(file_->database.status());
    for (const Artifact& artifact : file_->unsaved.artifacts)
        if (artifact.kind == kind && !names.contains(artifact.name))
            names << artifact.name;
    return names;
}

Result<QHash<QString, std::string>> Trace::artifactHashes(const QString& kind) const {
    const std::scoped_lock lock(file_->mutex);
    QHash<QString, std::string> hashes;
    for (Query row = file_->database.query(
             "SELECT name, hash FROM artifacts JOIN contents ON contents.id = content WHERE kind = ?", kind);
         row.next();)
        hashes[row.text(0)] = row.bytes(1);
    TRY(file_->database.status());
    for (const Artifact& artifact : file_->unsaved.artifacts)
        if (artifact.kind == kind)
            hashes[artifact.name] = hashOf(artifact.text);
    return hashes;
}

Result<std::vector<Artifact>> Trace::artifacts(const QString& kind) const {
    return file_->artifacts(kind, std::nullopt);
}

Result<std::optional<Artifact>> Trace::artifact(const QString& kind, const QString& name) const {
    std::vector<Artifact> found = TRY(file_->artifacts(kind, name));
    return found.empty() ? std::nullopt : std::optional(std::move(found.back()));
}

void Trace::keep(const std::vector<Artifact>& fetched) const {
    std::vector<Artifact> copies = fetched;
    {
        const std::scoped_lock lock(file_->mutex);
        std::ranges::move(copies, std::back_inserter(file_->unsaved.artifacts));
    }
    if (const std::scoped_lock lock(file_->writerMutex); !RecorderLock::isHeld(path()))
        file_->writeArtifacts();
    file_->writeMarksUnlessBusy();
}

QString Trace::marks() const {
    const std::scoped_lock lock(file_->mutex);
    return file_->unsaved.marks ? *file_->unsaved.marks : property(file_->database, "marks");
}

bool Trace::keepMarks(const QString& json) const {
    {
        const std::scoped_lock lock(file_->mutex);
        file_->unsaved.marks = json;
    }
    return file_->writeMarksUnlessBusy();
}

Result<> Trace::saveAs(const QString& path) const {
    const auto cannotSave = [&](const QString& why) {
        return fail({.cause = "cannot save the trace: " + why,
                     .remedy = "Choose a folder that you may write to.",
                     .place = Place{.file = path}});
    };
    if (RecorderLock::isHeld(path))
        return cannotSave("another irscope is writing that file");
    QTemporaryFile copy(path + ".XXXXXX");
    if (!copy.open())
        return cannotSave(copy.errorString());
    const auto writeMarksMadeMeanwhile = qScopeGuard([this] { file_->writeMarksUnlessBusy(); });
    {
        const std::scoped_lock writing(file_->writerMutex);
        file_->writer.run("VACUUM INTO ?", QFileInfo(copy).absoluteFilePath());
        TRY(file_->writer.status());
        std::unique_lock lock(file_->mutex);
        const Unsaved unsaved = file_->unsaved;
        lock.unlock();
        Database saved(copy.fileName(), Database::Mode::Existing);
        TRY(unsaved.writeTo(saved));
    }
    copy.setPermissions(QFile::permissions(this->path()) | QFile::WriteOwner);
    std::error_code error;
    std::filesystem::rename(copy.filesystemFileName(), QFileInfo(path).filesystemFilePath(), error);
    if (error)
        return cannotSave(QString::fromStdString(error.message()));
    return {};
}

} // namespace irscope

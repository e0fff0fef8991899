#include "core/trace/Database.h"

#include "core/support/Text.h"

#include <filesystem>
#include <sqlite3.h>

namespace irscope {
namespace {

/// A reader and the recorder take turns at the file.
constexpr int kBusyTimeoutMs = 10'000;

QString remedyFor(int code) {
    switch (code & 0xff) {
    case SQLITE_FULL:
    case SQLITE_IOERR: return "Check that the disk has room.";
    case SQLITE_CANTOPEN:
    case SQLITE_READONLY:
    case SQLITE_PERM: return "Check that the folder exists, and that you may use it.";
    case SQLITE_BUSY: return "Another program holds the trace; try again when it has finished.";
    default: return "The trace is damaged. Record it again.";
    }
}

} // namespace

Query::~Query() {
    sqlite3_reset(statement_);
}

bool Query::next() {
    if (database_.error_)
        return false;
    const int code = sqlite3_step(statement_);
    if (code != SQLITE_ROW && code != SQLITE_DONE)
        database_.check(code);
    return code == SQLITE_ROW;
}

std::int64_t Query::integer(int column) const {
    return sqlite3_column_int64(statement_, column);
}

std::string_view Query::bytes(int column) const {
    const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_, column));
    return {data, static_cast<std::size_t>(sqlite3_column_bytes(statement_, column))};
}

QString Query::text(int column) const {
    return toQString(bytes(column));
}

void Query::bind(int position, std::int64_t value) {
    if (statement_ != nullptr)
        database_.check(sqlite3_bind_int64(statement_, position, value));
}

void Query::bind(int position, std::string_view text) {
    if (statement_ != nullptr)
        database_.check(sqlite3_bind_text64(statement_, position, text.empty() ? "" : text.data(),
                                            text.size(), SQLITE_TRANSIENT, SQLITE_UTF8));
}

void Query::bind(int position, Blob blob) {
    if (statement_ != nullptr)
        database_.check(sqlite3_bind_blob64(statement_, position, blob.bytes.data(), blob.bytes.size(),
                                            SQLITE_TRANSIENT));
}

Database::Database(const QString& path, Mode mode) : path_(path) {
    // An absolute path cannot be mistaken for one of SQLite's special names.
    std::error_code ignored;
    const std::filesystem::path name = std::filesystem::absolute(toBytes(path), ignored);
    const int flags =
        SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (mode == Mode::Create ? SQLITE_OPEN_CREATE : 0);
    check(sqlite3_open_v2(name.c_str(), &connection_, flags, nullptr));
    sqlite3_busy_timeout(connection_, kBusyTimeoutMs);
    // As SQLite advises for files from others: nothing that a file's schema holds may run.
    sqlite3_db_config(connection_, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
    for (const int feature :
         {SQLITE_DBCONFIG_TRUSTED_SCHEMA, SQLITE_DBCONFIG_ENABLE_VIEW, SQLITE_DBCONFIG_ENABLE_TRIGGER})
        sqlite3_db_config(connection_, feature, 0, nullptr);
    sqlite3_drop_modules(connection_, nullptr);
    runScript("PRAGMA cell_size_check = ON; PRAGMA mmap_size = 0");
}

Database::~Database() {
    for (const auto& [sql, statement] : statements_)
        sqlite3_finalize(statement);
    sqlite3_close(connection_);
}

sqlite3_stmt* Database::prepare(const char* sql) {
    sqlite3_stmt*& statement = statements_[sql];
    if (statement == nullptr && !error_)
        check(sqlite3_prepare_v3(connection_, sql, -1, SQLITE_PREPARE_PERSISTENT, &statement, nullptr));
    return statement;
}

void Database::runScript(const char* sql) {
    if (!error_)
        check(sqlite3_exec(connection_, sql, nullptr, nullptr, nullptr));
}

std::int64_t Database::lastRowId() const {
    return sqlite3_last_insert_rowid(connection_);
}

void Database::check(int code) {
    if (code != SQLITE_OK && !error_)
        error_ = {.cause = QString("cannot use the trace: ") + sqlite3_errmsg(connection_),
                  .remedy = remedyFor(code),
                  .place = Place{.file = path_}};
}

Result<> Database::status() {
    if (!error_)
        return {};
    if (sqlite3_get_autocommit(connection_) == 0)
        sqlite3_exec(connection_, "ROLLBACK", nullptr, nullptr, nullptr);
    const Error error = *error_;
    error_.reset();
    return fail(error);
}

tl::unexpected<Error> damagedTrace(const QString& path) {
    return fail(
        {.cause = "the trace is damaged", .remedy = "Record it again.", .place = Place{.file = path}});
}

} // namespace irscope

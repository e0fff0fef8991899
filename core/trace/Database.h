// A thin owner of an SQLite connection and its statements.
//
// The first error sticks, and makes all that follows do nothing. Callers check `status` once, after a batch.
#pragma once

#include "core/support/Result.h"
#include "core/support/Text.h"

#include <memory>
#include <string_view>
#include <unordered_map>

struct sqlite3;
struct sqlite3_stmt;

namespace irscope {

struct Blob {
    std::string_view bytes;
};

class Database;

/// One execution of a statement.
class Query {
public:
    Query(const Query&) = delete;
    Query& operator=(const Query&) = delete;
    ~Query();

    /// Moves to the next row; false after the last.
    bool next();

    std::int64_t integer(int column) const;
    std::string_view bytes(int column) const;
    QString text(int column) const;

private:
    friend Database;

    template <typename... Values>
    Query(Database& database, sqlite3_stmt* statement, const Values&... values)
        : database_(database), statement_(statement) {
        [[maybe_unused]] int position = 0;
        (bind(++position, values), ...);
    }

    void bind(int position, std::int64_t value);
    void bind(int position, std::string_view text);
    void bind(int position, Blob blob);
    void bind(int position, const QString& text) { bind(position, std::string_view(toBytes(text))); }

    template <typename Enum>
        requires std::is_enum_v<Enum>
    void bind(int position, Enum value) {
        bind(position, static_cast<std::int64_t>(value));
    }

    Database& database_;
    sqlite3_stmt* statement_;
};

class Database {
public:
    enum class Mode : std::uint8_t { Existing, Create };

    /// An existing file that cannot be written opens for reading.
    Database(const QString& path, Mode mode);
    ~Database();
    Database(const Database&) = delete;
    Database& operator=(const Database&) = delete;

    /// `sql` must be a literal: its statement is kept under its address.
    template <typename... Values>
    Query query(const char* sql, const Values&... values) {
        return Query(*this, prepare(sql), values...);
    }

    template <typename... Values>
    void run(const char* sql, const Values&... values) {
        query(sql, values...).next();
    }

    void runScript(const char* sql);
    std::int64_t lastRowId() const;
    const QString& path() const { return path_; }

    /// Reports the first error since the last call, and rolls back a transaction that it has spoilt.
    Result<> status();

private:
    friend Query;

    sqlite3_stmt* prepare(const char* sql);
    void check(int code);

    QString path_;
    sqlite3* connection_ = nullptr;
    std::unordered_map<const char*, sqlite3_stmt*> statements_;
    std::optional<Error> error_;
};

/// For content that SQLite reads without complaint, but that makes no sense.
tl::unexpected<Error> damagedTrace(const QString& path);

} // namespace irscope

// The tables of a trace. docs/trace-format.md explains them; change both together.
#pragma once

#include <cstdint>

namespace irscope::schema {

inline constexpr std::int64_t kApplicationId = 0x49525343; // "IRSC"
inline constexpr std::int64_t kVersion = 3;
inline constexpr int kFirstWithRelativeLayouts = 3;

/// The row of `files` that holds the input's `Translation`. No header has such a name.
inline constexpr const char* kTranslationFile = "<bitcode>";
/// The same for its `Provenance`.
inline constexpr const char* kProvenanceFile = "<provenance>";

inline constexpr const char* kTables = R"(
    CREATE TABLE properties(name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
    CREATE TABLE contents(id INTEGER PRIMARY KEY, hash BLOB NOT NULL, base INTEGER NOT NULL, data BLOB NOT NULL);
    CREATE TABLE files(id INTEGER PRIMARY KEY, name TEXT NOT NULL, content INTEGER NOT NULL);
    CREATE TABLE passes(id INTEGER PRIMARY KEY, stage TEXT NOT NULL, name TEXT NOT NULL, argument TEXT NOT NULL,
                        occurrence INTEGER NOT NULL, unit_kind INTEGER NOT NULL, built_in INTEGER NOT NULL,
                        stage_kind INTEGER NOT NULL, kind INTEGER NOT NULL);
    CREATE TABLE units(id INTEGER PRIMARY KEY, functions TEXT NOT NULL, loop TEXT NOT NULL);
    CREATE TABLE parts(id INTEGER PRIMARY KEY, kind INTEGER NOT NULL, name TEXT NOT NULL, dialect TEXT NOT NULL);
    CREATE TABLE steps(id INTEGER PRIMARY KEY, pass INTEGER NOT NULL, unit INTEGER NOT NULL,
                       status INTEGER NOT NULL, nanoseconds INTEGER NOT NULL, definitions INTEGER NOT NULL,
                       log INTEGER NOT NULL);
    CREATE TABLE changes(id INTEGER PRIMARY KEY, step INTEGER NOT NULL, part INTEGER NOT NULL,
                         text INTEGER NOT NULL, layout INTEGER NOT NULL, calls INTEGER NOT NULL,
                         instructions INTEGER NOT NULL);
    CREATE TABLE artifacts(id INTEGER PRIMARY KEY, kind TEXT NOT NULL, name TEXT NOT NULL,
                           content INTEGER NOT NULL, warning TEXT NOT NULL, UNIQUE(kind, name));
)";

} // namespace irscope::schema

// A build's compile_commands.json.
#pragma once

#include "core/job/CompileCommand.h"

namespace irscope {

struct CompileDatabase {
    struct Entry {
        QString file; ///< absolute
        CompileCommand command;

        /// Whether its name or its flags say that it has device code.
        bool isForGpu() const;
    };

    QString path;
    std::vector<Entry> entries;

    /// The first for that source; null if there is none.
    const Entry* entryFor(const QString& source) const;

    /// `place` is the file, or the folder that has it.
    static Result<CompileDatabase> read(const QString& place);
};

bool isCompileDatabase(const QString& path);

/// The databases that might list a source: in its folder and those above it, and in their build folders. The
/// nearest comes first.
QStringList databasesNear(const QString& source);

} // namespace irscope

// The files that an OpenCL C source includes, stored so that it compiles the same without them.
#pragma once

#include "core/protocol/Request.h"
#include "core/support/Result.h"

#include <QMap>

namespace irscope {

/// Where a preprocessor looks for headers.
struct HeaderSearch {
    QString sourceFolder; ///< the compiler runs there
    QStringList folders;  ///< those of -I, in order

    /// The -I folders as seen from the source's folder, which is searched last.
    QStringList relativeFolders() const;
};

struct Headers {
    /// Each is named by its real path. In a trace without `search`, the name is that of the directive.
    std::vector<protocol::File> files;
    /// With real paths. It is unset until a preprocessor has been asked, and in traces of irscope 0.1.0.
    std::optional<HeaderSearch> search;
    /// What else the preprocessor's paths went through. A symbolic link maps to its target, and a folder that
    /// a path left by `..` to itself.
    QMap<QString, QString> waypoints;

    bool empty() const { return files.empty(); }

    /// Stores the file that the preprocessor read under this path, if there is one.
    void add(const QString& path);

    /// The stored file that a compiler calls by this path; null if there is none.
    const protocol::File* find(const QString& path) const;

    /// The same search in what `writeHeaders` writes, relative to the folder that it is given.
    HeaderSearch copiedSearch() const;
};

/// The folder that `writeHeaders` makes.
inline constexpr const char* kIncludeFolder = "include";

/// Writes a copy of the headers that lie as they did, relative to one another and to the source.
Result<> writeHeaders(const Headers& headers, const QString& folder);

/// An absolute path without symbolic links and dots, as far as it exists.
QString realPathOf(const QString& path);

} // namespace irscope

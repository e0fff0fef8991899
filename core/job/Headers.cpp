#include "core/job/Headers.h"

#include "core/job/Cleaning.h"
#include "core/support/Files.h"
#include "core/support/Text.h"

#include <QDir>

#include <filesystem>
#include <fstream>

namespace irscope {
namespace {

namespace fs = std::filesystem;

/// Follows a path as the kernel does, one name at a time. `resolve` gives the real path of each place that it
/// reaches, and is told whether the path leaves that place by `..`.
QString follow(const QString& from, const QString& path, auto resolve) {
    QString place = path.startsWith(u'/') ? "/" : from;
    const QStringList names = path.split(u'/', Qt::SkipEmptyParts);
    for (qsizetype index = 0; index < names.size(); ++index)
        place = resolve(QDir::cleanPath(place + u'/' + names[index]), names.value(index + 1) == "..");
    return place;
}

/// Maps real paths to paths in the copy. Those start at the deepest folder that holds everything, so that a
/// reproducer tells little of its author's machine.
class CopyLayout {
public:
    explicit CopyLayout(const Headers& headers) {
        if (!headers.search) {
            // The names are those of directives, so the copy is deep enough for each `../` to stay inside.
            for (const protocol::File& file : headers.files)
                depth_ = std::max(depth_, QDir::cleanPath(toQString(file.name)).split(u'/').count(".."));
            return;
        }
        root_ = namesIn(headers.search->sourceFolder);
        QStringList paths = headers.search->folders + headers.waypoints.values();
        // A path that leaves a folder by `..` needs the one above it too.
        for (const QString& waypoint : headers.waypoints.keys())
            paths << waypoint + "/..";
        for (const protocol::File& file : headers.files)
            paths << toQString(file.name);
        for (const QString& path : paths)
            root_.resize(std::ranges::mismatch(root_, namesIn(path)).in1 - root_.begin());
        isByRealPath_ = true;
    }

    QString pathOf(const QString& name) const {
        const QString below = isByRealPath_ ? namesIn(name).mid(root_.size()).join(u'/')
                                            : QString("up/").repeated(depth_) + QDir::cleanPath(name);
        return QDir::cleanPath(kIncludeFolder + (u'/' + below));
    }

private:
    /// A trace may come from anyone, so no name is left that leads upwards.
    static QStringList namesIn(const QString& path) {
        QStringList names = QDir::cleanPath(u'/' + path).split(u'/', Qt::SkipEmptyParts);
        names.removeAll("..");
        return names;
    }

    bool isByRealPath_ = false;
    QStringList root_;
    qsizetype depth_ = 0;
};

} // namespace

QStringList HeaderSearch::relativeFolders() const {
    QStringList relative;
    for (const QString& folder : folders + QStringList{sourceFolder})
        relative << toQString(fs::path(toBytes(folder)).lexically_relative(toBytes(sourceFolder)).native());
    relative.removeDuplicates();
    return relative;
}

void Headers::add(const QString& path) {
    QMap<QString, QString> passed;
    const QString real = follow(search.value_or(HeaderSearch()).sourceFolder, path,
                                [&](const QString& place, bool isLeftUpwards) {
                                    const QString target = realPathOf(place);
                                    if (target != place || isLeftUpwards)
                                        passed.insert(place, target);
                                    return target;
                                });
    if (std::error_code ignored; !fs::is_regular_file(toBytes(real), ignored))
        return;
    waypoints.insert(passed);
    if (QStringList notes; std::ranges::count(files, toBytes(real), &protocol::File::name) == 0)
        files.push_back({.name = toBytes(real), .bytes = decoded(contentOf(real), notes)});
}

const protocol::File* Headers::find(const QString& path) const {
    const std::string wanted =
        toBytes(search ? follow(search->sourceFolder, path,
                                [&](const QString& place, bool) { return waypoints.value(place, place); })
                       : path);
    const auto found = std::ranges::find_if(files, [&](const protocol::File& file) {
        return file.name == wanted || (!search && wanted.ends_with('/' + file.name));
    });
    return found != files.end() ? &*found : nullptr;
}

HeaderSearch Headers::copiedSearch() const {
    const CopyLayout layout(*this);
    if (!search)
        return {.sourceFolder = ".", .folders = {layout.pathOf({})}};
    HeaderSearch copied{.sourceFolder = layout.pathOf(search->sourceFolder)};
    for (const QString& folder : search->folders)
        copied.folders << layout.pathOf(folder);
    return copied;
}

Result<> writeHeaders(const Headers& headers, const QString& folder) {
    if (headers.empty())
        return {};
    const CopyLayout layout(headers);
    const auto placeOf = [&](const QString& name) {
        return fs::path(toBytes(folder + u'/' + layout.pathOf(name)));
    };
    // What cannot be made shows when a file is written there, or when the compiler misses it.
    std::error_code ignored;
    const HeaderSearch copied = headers.copiedSearch();
    for (const QString& searched : copied.folders + QStringList{copied.sourceFolder})
        fs::create_directories(toBytes(folder + u'/' + searched), ignored);
    for (const protocol::File& header : headers.files) {
        const fs::path place = placeOf(toQString(header.name));
        fs::create_directories(place.parent_path(), ignored);
        if (!(std::ofstream(place, std::ios::binary) << header.bytes << std::flush))
            return fail("cannot save " + toQString(place.native()) + ": " + qt_error_string(),
                        "Choose a folder that you may write to, on a disk that has room.");
    }
    // Links come after all folders, so that nothing is ever made through one.
    for (const auto& [waypoint, target] : headers.waypoints.asKeyValueRange()) {
        fs::create_directories(placeOf(waypoint).parent_path(), ignored);
        fs::create_directories(placeOf(target), ignored);
    }
    for (const auto& [waypoint, target] : headers.waypoints.asKeyValueRange())
        if (waypoint != target)
            fs::create_symlink(placeOf(target).lexically_relative(placeOf(waypoint).parent_path()),
                               placeOf(waypoint), ignored);
    return {};
}

QString realPathOf(const QString& path) {
    std::error_code ignored;
    return QDir::cleanPath(
        toQString(fs::weakly_canonical(fs::absolute(toBytes(path), ignored), ignored).native()));
}

} // namespace irscope

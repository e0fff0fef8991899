#include "core/job/CompileDatabase.h"

#include "core/job/Cleaning.h"
#include "core/job/Headers.h"
#include "core/support/Files.h"
#include "core/support/Words.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

namespace irscope {
namespace {

constexpr const char* kDatabaseName = "compile_commands.json";
constexpr const char* kWriteAgain = "Have the build system write the database again.";

/// Counts the objects that have begun before the offset.
Error explainDamage(const QString& path, std::string_view text, const QJsonParseError& damage) {
    const std::string_view before = text.substr(0, damage.offset);
    int entry = 0;
    bool isInString = false;
    for (std::size_t at = 0; at < before.size(); at += before[at] == '\\' ? 2 : 1) {
        isInString = isInString != (before[at] == '"');
        entry += !isInString && before[at] == '{' ? 1 : 0;
    }
    return {.cause = QString("the database is damaged at its entry %1: %2")
                         .arg(std::max(entry, 1))
                         .arg(damage.errorString()),
            .remedy = kWriteAgain,
            .place = Place{.file = path, .line = static_cast<int>(std::ranges::count(before, '\n')) + 1}};
}

Result<CompileDatabase::Entry> entryFrom(const QJsonObject& json, const QDir& databaseFolder) {
    for (const char* key : {"directory", "file"})
        if (json[key].toString().isEmpty())
            return fail(QString("has no \"%1\"").arg(key));
    const std::optional<QStringList> words = json["arguments"].isArray()
                                                 ? json["arguments"].toVariant().toStringList()
                                                 : splitShellWords(json["command"].toString());
    if (!words || words->empty())
        return fail(words ? R"(has neither "arguments" nor "command")"
                          : "leaves a quote open in its command");
    const QDir directory(databaseFolder.absoluteFilePath(json["directory"].toString()));
    return CompileDatabase::Entry{.file = directory.filePath(json["file"].toString()),
                                  .command = {.words = *words, .directory = directory.path()}};
}

} // namespace

bool CompileDatabase::Entry::isForGpu() const {
    static const QRegularExpression sign(
        R"(\.(hip|cu|cl)\z|\b(hipcc|nvcc) | -x ?(hip|cuda|cu|cl) | --(offload-arch|cuda-gpu-arch)=|[ =](amdgcn|nvptx64)-)");
    return (command.words.join(u' ') + u' ' + file).contains(sign);
}

const CompileDatabase::Entry* CompileDatabase::entryFor(const QString& source) const {
    const QString real = realPathOf(source);
    const QStringList names{QFileInfo(source).fileName(), QFileInfo(real).fileName()};
    const auto found = std::ranges::find_if(entries, [&](const Entry& entry) {
        return names.contains(entry.file.section(u'/', -1)) && realPathOf(entry.file) == real;
    });
    return found != entries.end() ? &*found : nullptr;
}

Result<CompileDatabase> CompileDatabase::read(const QString& place) {
    CompileDatabase database{.path = QFileInfo(place).isDir() ? QDir(place).filePath(kDatabaseName) : place};
    if (!QFileInfo(database.path).isFile())
        return fail("there is no " + database.path,
                    "CMake writes it with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON.");
    QFile file;
    TRY(openForReading(file, database.path));
    QStringList notes;
    const std::string text = decoded(file.readAll().toStdString(), notes);
    QJsonParseError damage;
    const QJsonDocument json = QJsonDocument::fromJson(QByteArray::fromStdString(text), &damage);
    if (damage.error != QJsonParseError::NoError)
        return fail(explainDamage(database.path, text, damage));
    if (!json.isArray())
        return fail(database.path + " is no list of compile commands", kWriteAgain);

    const QDir folder = QFileInfo(database.path).dir();
    for (const QJsonArray entries = json.array(); const QJsonValue each : entries) {
        Result<Entry> entry = entryFrom(each.toObject(), folder);
        const QString name = each["file"].toString();
        if (!entry)
            return fail({.cause = QString("entry %1").arg(database.entries.size() + 1) +
                                  (name.isEmpty() ? " " : ", for " + name + ", ") + entry.error().cause,
                         .remedy = kWriteAgain,
                         .place = Place{.file = database.path}});
        database.entries.push_back(*std::move(entry));
    }
    return database;
}

bool isCompileDatabase(const QString& path) {
    return path.endsWith(kDatabaseName, Qt::CaseInsensitive);
}

QStringList databasesNear(const QString& source) {
    QStringList found;
    QDir folder = QFileInfo(source).absoluteDir();
    do {
        for (const QString& below :
             QStringList{"."} + folder.entryList({"build*", "cmake-build-*", "out"}, QDir::Dirs))
            if (const QString path = QDir::cleanPath(folder.filePath(below + u'/' + kDatabaseName));
                QFile::exists(path))
                found << path;
    } while (folder.cdUp());
    return found;
}

} // namespace irscope

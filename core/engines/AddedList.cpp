#include "core/engines/AddedList.h"

#include "core/support/Files.h"

#include <QDir>
#include <QJsonDocument>
#include <QStandardPaths>

#include <mutex>

namespace irscope {
namespace {

QString listFile() {
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/irscope/engines.json";
}

} // namespace

QJsonObject readAddedList() {
    return QJsonDocument::fromJson(QByteArray::fromStdString(contentOf(listFile()))).object();
}

Result<> setAddedEntry(const QString& id, const QJsonObject& entry) {
    QJsonObject list = readAddedList();
    list.insert(id, entry.empty() ? QJsonValue(QJsonValue::Undefined) : entry);
    QDir().mkpath(QFileInfo(listFile()).path());
    return saveFile(listFile(), QJsonDocument(list).toJson().toStdString());
}

std::vector<const Engine*> addedEngines(const QString& prefix,
                                        std::unique_ptr<Engine> (*make)(const QJsonObject& entry)) {
    static std::mutex mutex;
    static std::map<QByteArray, std::unique_ptr<Engine>> known;
    const std::scoped_lock lock(mutex);
    std::vector<const Engine*> engines;
    const QJsonObject list = readAddedList();
    for (const QString& id : list.keys()) {
        if (!id.startsWith(prefix))
            continue;
        const QJsonObject entry = list[id].toObject();
        std::unique_ptr<Engine>& engine = known[QJsonDocument(entry).toJson() + (id + listFile()).toUtf8()];
        if (!engine)
            engine = make(entry);
        engines.push_back(engine.get());
    }
    return engines;
}

} // namespace irscope

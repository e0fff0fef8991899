#include "core/job/Provenance.h"

#include "core/support/Text.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace irscope {

std::string Provenance::toJson() const {
    QJsonArray forms;
    for (const protocol::Ancestor& ancestor : ancestors)
        forms << QJsonObject{{"text", toQString(ancestor.text)},
                             {"dialect", toQString(ancestor.dialect)},
                             {"pass", toQString(ancestor.pass)}};
    return QJsonDocument(QJsonObject{{"ancestors", forms},
                                     {"maker", maker},
                                     {"assembly", toQString(assembly)},
                                     {"isOptimized", isOptimized},
                                     {"contractsFloats", contractsFloats},
                                     {"device", device},
                                     {"ptxVersion", ptxVersion},
                                     {"deviceFile", deviceFile}})
        .toJson(QJsonDocument::Compact)
        .toStdString();
}

Provenance Provenance::fromJson(const std::string& json) {
    const QJsonDocument read = QJsonDocument::fromJson(QByteArray::fromStdString(json));
    Provenance provenance{.maker = read["maker"].toString(),
                          .assembly = toBytes(read["assembly"].toString()),
                          .isOptimized = read["isOptimized"].toBool(),
                          .contractsFloats = read["contractsFloats"].toBool(),
                          .device = read["device"].toString(),
                          .ptxVersion = read["ptxVersion"].toInt(),
                          .deviceFile = read["deviceFile"].toString()};
    for (const QJsonArray forms = read["ancestors"].toArray(); const QJsonValue form : forms)
        provenance.ancestors.push_back({.text = toBytes(form["text"].toString()),
                                        .dialect = toBytes(form["dialect"].toString()),
                                        .pass = toBytes(form["pass"].toString())});
    return provenance;
}

} // namespace irscope

#include "core/validate/Launch.h"

#include "core/support/Files.h"
#include "core/support/NearestName.h"
#include "core/validate/ArrayFile.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>

#include <numeric>

namespace irscope::validate {
namespace {

using protocol::Argument;
using protocol::Fill;

constexpr const char* kLaunchArtifact = "launch";
constexpr QLatin1StringView kBase64("base64:");
constexpr qint64 kMostBytesOfLaunchFile = 8 * protocol::kMostBytesOfBuffer;

QStringList namesOf(std::span<const std::string_view> names) {
    QStringList list;
    std::ranges::transform(names, std::back_inserter(list), toQString);
    return list;
}

Result<> setOption(Argument& argument, const QString& key, const QString& value) {
    if (key == "shape") {
        argument.shape = TRY(parseSize(value));
    } else if (key == "type") {
        // Integers have no sign in IR.
        const qsizetype index =
            namesOf(protocol::kElementTypeNames).indexOf(QString(value).replace(u'u', u'i'));
        if (index < 0)
            return fail("there is no type '" + value + "'",
                        "The types are " + namesOf(protocol::kElementTypeNames).join(", ") + '.');
        argument.type = static_cast<protocol::ElementType>(index);
    } else {
        bool isNumber = false;
        (key == "count" ? argument.count : argument.offset) = value.toULongLong(&isNumber);
        if (!isNumber || (key == "count" && argument.count == 0))
            return fail(QString("'%1' is no %2").arg(value, key), "Give a number of elements.");
    }
    return {};
}

Result<> setContents(Argument& argument, const QString& contents, const Folder& folder) {
    static const QRegularExpression number(
        R"(^[-+]?(\d+\.?\d*(e[-+]?\d+)?|\.\d+(e[-+]?\d+)?|0x[0-9a-f]+|inf|nan)$|^(true|false)$)");
    const QStringList fills = namesOf(protocol::kFillNames);
    QStringList numbers = contents.toLower().split(u',');
    std::ranges::for_each(numbers, [](QString& each) { each = each.trimmed(); });
    if (const qsizetype fill = fills.indexOf(contents); fill >= static_cast<int>(Fill::Zero)) {
        argument.fill = static_cast<Fill>(fill);
    } else if (std::ranges::all_of(numbers,
                                   [](const QString& each) { return number.match(each).hasMatch(); })) {
        argument.fill = Fill::Numbers;
        for (const QString& each : numbers)
            argument.numbers.push_back(each.sliced(each.startsWith(u'+') ? 1 : 0).toStdString());
    } else if (contents.startsWith(kBase64)) {
        argument.fill = Fill::Bytes;
        argument.bytes = QByteArray::fromBase64(contents.sliced(kBase64.size()).toLatin1()).toStdString();
    } else if (const QString path = folder ? QDir(*folder).filePath(contents) : QString();
               QFileInfo::exists(path)) {
        TRY(readArrayFile(path, argument));
    } else {
        return fail(QString("the argument '%1' is given '%2', which is no number, fill or file")
                        .arg(toQString(argument.name), contents),
                    "The fills are " + fills.sliced(static_cast<int>(Fill::Zero)).join(", ") + '.');
    }
    return {};
}

QJsonArray arrayOf(const std::vector<std::uint32_t>& numbers) {
    QJsonArray array;
    for (const std::uint32_t number : numbers)
        array << qint64{number};
    return array;
}

/// A number, a string, or an array of numbers, as the command line would have it.
QString textOf(const QJsonValue& value) {
    QStringList elements;
    for (const QJsonValue element : value.toArray())
        elements << textOf(element);
    return value.isArray() ? elements.join(u',') : value.toVariant().toString();
}

Result<std::uint32_t> wholeNumberOf(const QJsonValue& value, const QString& key) {
    bool isNumber = false;
    const std::uint32_t number = textOf(value).toUInt(&isNumber);
    if (!isNumber)
        return fail(QString("the launch has '%1' for \"%2\"").arg(textOf(value), key),
                    "Give a whole number.");
    return number;
}

Result<> setMember(Launch& launch, const QString& key, const QJsonValue& value, const Folder& folder) {
    if (key == "kernel") {
        launch.kernel = toBytes(value.toString());
    } else if (key == "groups" || key == "groupSize") {
        (key == "groups" ? launch.groups : launch.groupSize) = TRY(parseSize(textOf(value)));
    } else if (key == "seed" || key == "seeds") {
        (key == "seed" ? launch.seed : launch.seeds) = TRY(wholeNumberOf(value, key));
    } else if (key == "leftOut") {
        for (const QJsonValue workItem : value.toArray())
            launch.leftOut.push_back(TRY(wholeNumberOf(workItem, key)));
        std::ranges::sort(launch.leftOut);
    } else if (const QJsonObject arguments = value.toObject(); key == "arguments" && value.isObject()) {
        for (auto each = arguments.begin(); each != arguments.end(); ++each)
            launch.arguments.push_back(TRY(parseArgument(each.key(), textOf(each.value()), folder)));
    } else {
        return fail(
            key == "arguments" ? "the launch's \"arguments\" are no object"
                               : "a launch has no \"" + key + '"',
            didYouMean(key, {"kernel", "groups", "groupSize", "seed", "seeds", "arguments", "leftOut"}));
    }
    return {};
}

} // namespace

Result<std::vector<std::uint32_t>> parseSize(const QString& text) {
    static const QRegularExpression separator("[,x×]");
    if (text.trimmed().isEmpty())
        return {};
    std::vector<std::uint32_t> size;
    for (const QString& part : text.split(separator))
        size.push_back(part.toUInt());
    if (size.size() > 3 || std::ranges::count(size, 0U) > 0)
        return fail("'" + text + "' is no size", "Give up to three numbers above 0, as in 16 or 8,8.");
    size.resize(3, 1);
    return size;
}

QString toString(const std::vector<std::uint32_t>& size) {
    QStringList numbers;
    for (const std::uint32_t number : size)
        numbers << QString::number(number);
    while (numbers.size() > 1 && numbers.back() == "1")
        numbers.removeLast();
    return numbers.join(u'x');
}

Result<Argument> parseArgument(const QString& name, const QString& value, const Folder& folder) {
    static const QRegularExpression option(R"((?:^|,)\s*(type|count|offset|shape)=([^,]*)$)");
    Argument argument{.name = toBytes(name.startsWith(u'%') ? name.sliced(1) : name)};
    QString contents = value.trimmed();
    std::vector<std::pair<QString, QString>> options;
    for (QRegularExpressionMatch match; (match = option.match(contents)).hasMatch();
         contents.truncate(match.capturedStart()))
        options.emplace_back(match.captured(1), match.captured(2).trimmed());
    if (!contents.isEmpty())
        TRY(setContents(argument, contents, folder));
    for (const auto& [key, setting] : options)
        TRY(setOption(argument, key, setting));
    return argument;
}

QString toString(const Argument& argument) {
    QStringList words;
    std::ranges::transform(argument.numbers, std::back_inserter(words), toQString);
    if (argument.fill == Fill::Bytes)
        words << kBase64 + QString::fromLatin1(QByteArray::fromStdString(argument.bytes).toBase64());
    else if (argument.fill && argument.fill != Fill::Numbers)
        words << toQString(protocol::kFillNames.at(static_cast<std::size_t>(*argument.fill)));
    if (argument.type)
        words << "type=" + toQString(nameOf(*argument.type));
    if (argument.count != 0)
        words << "count=" + QString::number(argument.count);
    if (argument.offset != 0)
        words << "offset=" + QString::number(argument.offset);
    if (!argument.shape.empty())
        words << "shape=" + toString(argument.shape);
    return words.join(u',');
}

void setArgument(Launch& launch, Argument argument) {
    std::erase_if(launch.arguments, [&](const Argument& each) { return each.name == argument.name; });
    launch.arguments.push_back(std::move(argument));
}

std::uint64_t productOf(const std::vector<std::uint32_t>& size) {
    return std::accumulate(size.begin(), size.end(), std::uint64_t{1},
                           [](std::uint64_t product, std::uint32_t each) {
                               return std::min(product * each, protocol::kMostWorkItems + 1);
                           });
}

Result<> check(const Launch& launch) {
    if (productOf(launch.groupSize) > protocol::kMostWorkItemsOfGroup)
        return fail(QString("a group can have at most %L1 work-items").arg(protocol::kMostWorkItemsOfGroup),
                    "Give a smaller group size.");
    const std::uint64_t items =
        launch.groupSize.empty() ? protocol::kMostWorkItemsOfGroup : productOf(launch.groupSize);
    if (productOf(launch.groups) * items > protocol::kMostWorkItems)
        return fail(QString("the interpreter runs at most %L1 work-items").arg(protocol::kMostWorkItems),
                    launch.groupSize.empty() ? "Give fewer groups, or give their size too."
                                             : "Give fewer groups.");
    return {};
}

QString describeSizes(const Launch& launch) {
    const QString groups = toString(launch.groups).replace(u'x', u'×');
    return groups + (groups == "1" ? " group of " : " groups of ") +
           toString(launch.groupSize).replace(u'x', u'×');
}

QJsonObject toJson(const Launch& launch) {
    QJsonObject arguments;
    for (const Argument& argument : launch.arguments)
        arguments[toQString(argument.name)] = toString(argument);
    QJsonObject json{
        {"kernel", toQString(launch.kernel)}, {"seed", qint64{launch.seed}}, {"arguments", arguments}};
    if (launch.seeds != 0)
        json["seeds"] = qint64{launch.seeds};
    for (const auto& [key, numbers] : {std::pair("groups", &launch.groups),
                                       {"groupSize", &launch.groupSize},
                                       {"leftOut", &launch.leftOut}})
        if (!numbers->empty())
            json[key] = arrayOf(*numbers);
    return json;
}

Result<Launch> parseLaunch(const QByteArray& json, const Folder& folder) {
    QJsonParseError error;
    const QJsonDocument document = QJsonDocument::fromJson(json, &error);
    if (!document.isObject())
        return fail("the launch is no JSON object" +
                        (document.isNull()
                             ? QString(": %1, at byte %2").arg(error.errorString()).arg(error.offset)
                             : ""),
                    "A launch is JSON in UTF-8. --save-launch writes one to start from.");
    Launch launch;
    const QJsonObject members = document.object();
    for (auto member = members.begin(); member != members.end(); ++member)
        TRY(setMember(launch, member.key(), member.value(), folder));
    return launch;
}

Result<Launch> readLaunch(const QString& path) {
    QFile file;
    TRY(openForReading(file, path));
    if (file.size() > kMostBytesOfLaunchFile)
        return fail(QString("%1 is larger than the limit of %2 MB")
                        .arg(path, QString::number(kMostBytesOfLaunchFile >> 20)));
    return parseLaunch(file.read(kMostBytesOfLaunchFile), QFileInfo(path).path()).map_error([&](Error error) {
        error.place = Place{.file = path};
        return error;
    });
}

Result<> saveLaunch(const Launch& launch, const QString& path) {
    return saveFile(path, QJsonDocument(toJson(launch)).toJson().toStdString());
}

void keepLaunch(const Trace& trace, const Launch& launch) {
    trace.keep({{.kind = kLaunchArtifact,
                 .name = toQString(launch.kernel),
                 .text = QJsonDocument(toJson(launch)).toJson().toStdString()}});
}

Result<std::optional<Launch>> keptLaunch(const Trace& trace, const QString& kernel) {
    const std::optional<Artifact> kept = TRY(trace.artifact(kLaunchArtifact, kernel));
    if (!kept)
        return std::nullopt;
    return parseLaunch(QByteArray::fromStdString(kept->text), std::nullopt);
}

} // namespace irscope::validate

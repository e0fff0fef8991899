#include "core/trace/Properties.h"

#include "core/support/Text.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace irscope {
namespace {

// In the order of the enumerators.
QStringList formatNames() {
    return {"llvm-text", "llvm-bitcode", "spirv-binary", "spirv-text", "opencl-c", "mir", "log", "dumps"};
}

QStringList originNames() {
    return {"worker", "ocloc", "dumps", "log"};
}

QStringList frontEndNames() {
    return {"none", "clang", "spirv-translator", "spirv-back-end"};
}

/// The first for a name that is missing.
template <typename Enum>
Enum enumFrom(const QStringList& names, const QJsonValue& json) {
    return static_cast<Enum>(std::max<qsizetype>(names.indexOf(json.toString()), 0));
}

QStringList outcomeNames() {
    return {"unfinished", "succeeded", "failed", "cancelled"};
}

QStringList igcOptNames() {
    return {"automatic", "built-in", "intel"};
}

QString toText(const QJsonObject& object) {
    return QString::fromUtf8(QJsonDocument(object).toJson(QJsonDocument::Compact));
}

QJsonObject toObject(const QString& json) {
    return QJsonDocument::fromJson(json.toUtf8()).object();
}

QJsonObject toObject(const JobOptions& options) {
    return {{"target", options.target},
            {"llvm", options.llvm ? QJsonValue(*options.llvm) : QJsonValue()},
            {"optLevel", options.optLevel},
            {"passes", options.passes ? QJsonValue(*options.passes) : QJsonValue()},
            {"codegen", options.codegen},
            {"debugify", options.debugify},
            {"compilerOptions", options.compilerOptions},
            {"environment", QJsonArray::fromStringList(options.environment)},
            {"skips", QJsonArray::fromStringList(options.skips)},
            {"timeoutSeconds", options.timeoutSeconds},
            {"memoryLimitMb", options.memoryLimitMb},
            {"verifyEach", options.verifyEach},
            {"ocloc", options.ocloc},
            {"program", options.program},
            {"plugins", QJsonArray::fromStringList(options.plugins)},
            {"includeFolders", QJsonArray::fromStringList(options.includeFolders)},
            {"macros", QJsonArray::fromStringList(options.macros)},
            {"runLine", options.runLine},
            {"igcOpt", igcOptNames().at(static_cast<int>(options.igcOpt))},
            {"ignoresRunLines", options.ignoresRunLines}};
}

JobOptions optionsFrom(const QJsonObject& json) {
    return {.target = json["target"].toString(),
            .llvm = json["llvm"].isDouble() ? std::optional(json["llvm"].toInt()) : std::nullopt,
            .optLevel = json["optLevel"].toInt(),
            .passes = json["passes"].isString() ? std::optional(json["passes"].toString()) : std::nullopt,
            .codegen = json["codegen"].toBool(),
            .debugify = json["debugify"].toBool(),
            .verifyEach = json["verifyEach"].toBool(),
            .compilerOptions = json["compilerOptions"].toString(),
            .environment = json["environment"].toVariant().toStringList(),
            .skips = json["skips"].toVariant().toStringList(),
            .timeoutSeconds = json["timeoutSeconds"].toInt(),
            .memoryLimitMb = json["memoryLimitMb"].toInt(),
            .ocloc = json["ocloc"].toString(),
            .program = json["program"].toString(),
            .plugins = json["plugins"].toVariant().toStringList(),
            .includeFolders = json["includeFolders"].toVariant().toStringList(),
            .macros = json["macros"].toVariant().toStringList(),
            .runLine = json["runLine"].toInt(),
            .igcOpt = enumFrom<IgcOpt>(igcOptNames(), json["igcOpt"]),
            .ignoresRunLines = json["ignoresRunLines"].toBool()};
}

QJsonValue toValue(const std::optional<TestChoice>& test) {
    if (!test)
        return {};
    return QJsonObject{
        {"given", toObject(test->given)}, {"runLine", test->runLine}, {"obstacle", test->obstacle}};
}

std::optional<TestChoice> testFrom(const QJsonValue& json) {
    if (!json.isObject())
        return std::nullopt;
    return TestChoice{.given = optionsFrom(json["given"].toObject()),
                      .runLine = json["runLine"].toInt(),
                      .obstacle = json["obstacle"].toString()};
}

QJsonObject toObject(const HeaderSearch& search, const QMap<QString, QString>& waypoints) {
    QJsonObject targets;
    for (const auto& [waypoint, target] : waypoints.asKeyValueRange())
        targets.insert(waypoint, target);
    return {{"sourceFolder", search.sourceFolder},
            {"folders", QJsonArray::fromStringList(search.folders)},
            {"waypoints", targets}};
}

Headers headersFrom(const QJsonValue& json) {
    if (!json.isObject())
        return {};
    Headers headers{.search = HeaderSearch{.sourceFolder = json["sourceFolder"].toString(),
                                           .folders = json["folders"].toVariant().toStringList()}};
    const QJsonObject targets = json["waypoints"].toObject();
    for (const QString& waypoint : targets.keys())
        headers.waypoints.insert(waypoint, targets[waypoint].toString());
    return headers;
}

} // namespace

QString RunInfo::compiler() const {
    return tools.empty() ? QString() : toQString(tools.front().name + ' ' + tools.front().version);
}

QString RunInfo::versionOf(std::string_view tool) const {
    const auto found = std::ranges::find(tools, tool, &protocol::Tool::name);
    return found != tools.end() ? toQString(found->version) : QString();
}

QString toJson(const Job& job) {
    QJsonObject json{{"input", job.input.path},
                     {"format", formatNames().at(static_cast<int>(job.input.format))},
                     {"notes", QJsonArray::fromStringList(job.input.notes)},
                     {"origin", originNames().at(static_cast<int>(job.origin))},
                     {"dumps", job.dumps},
                     {"frontEnd", frontEndNames().at(static_cast<int>(job.frontEnd))},
                     {"needsLibclc", job.needsLibclc},
                     {"isShader", job.isShader},
                     {"options", toObject(job.options)},
                     {"directory", job.directory},
                     {"target", job.target.toString()},
                     {"llvm", job.llvm},
                     {"triple", job.triple},
                     {"overridesTriple", job.overridesTriple},
                     {"retargets", job.retargets},
                     {"typedPointers", job.typedPointers},
                     {"vectorCompiler", job.vectorCompiler},
                     {"asIgcOpt", job.asIgcOpt},
                     {"test", toValue(job.test)},
                     {"reason", job.reason}};
    // A job's signature covers this text, so a job from before these fields existed must not get them.
    if (const Headers& headers = job.input.headers; headers.search)
        json["headers"] = toObject(*headers.search, headers.waypoints);
    if (job.guessedDevice)
        json["guessedDevice"] = true;
    if (job.optimizerKnowsDevice)
        json["optimizerKnowsDevice"] = true;
    if (!job.features.isEmpty())
        json["features"] = job.features;
    return toText(json);
}

std::optional<Job> jobFromJson(const QString& json) {
    const QJsonObject object = toObject(json);
    const qsizetype format = formatNames().indexOf(object["format"].toString());
    const QString targetName = object["target"].toString();
    const Result<Target> target = targetName.isEmpty() ? Target() : Target::parse(targetName);
    if (format < 0 || !target)
        return std::nullopt;
    return Job{.origin = enumFrom<Origin>(originNames(), object["origin"]),
               .dumps = object["dumps"].toString(),
               .frontEnd = enumFrom<FrontEnd>(frontEndNames(), object["frontEnd"]),
               .needsLibclc = object["needsLibclc"].toBool(),
               .isShader = object["isShader"].toBool(),
               .input = {.path = object["input"].toString(),
                         .format = static_cast<Format>(format),
                         .headers = headersFrom(object["headers"]),
                         .notes = object["notes"].toVariant().toStringList()},
               .options = optionsFrom(object["options"].toObject()),
               .directory = object["directory"].toString(),
               .target = *target,
               .guessedDevice = object["guessedDevice"].toBool(),
               .optimizerKnowsDevice = object["optimizerKnowsDevice"].toBool(),
               .features = object["features"].toString(),
               .llvm = object["llvm"].toInt(),
               .triple = object["triple"].toString(),
               .overridesTriple = object["overridesTriple"].toBool(),
               .retargets = object["retargets"].toBool(),
               .typedPointers = object["typedPointers"].toBool(),
               .vectorCompiler = object["vectorCompiler"].toBool(),
               .asIgcOpt = object["asIgcOpt"].toBool(),
               .test = testFrom(object["test"]),
               .reason = object["reason"].toString()};
}

QString toJson(const RunInfo& run) {
    QJsonArray tools;
    for (const protocol::Tool& tool : run.tools)
        tools.append(QJsonObject{{"name", toQString(tool.name)}, {"version", toQString(tool.version)}});
    return toText({{"irscope", IRSCOPE_VERSION},
                   {"tools", tools},
                   {"outcome", outcomeNames().at(static_cast<int>(run.outcome))},
                   {"seconds", run.seconds},
                   {"signature", run.signature},
                   {"advice", run.advice}});
}

RunInfo runFromJson(const QString& json) {
    const QJsonObject object = toObject(json);
    RunInfo run{.outcome = enumFrom<Outcome>(outcomeNames(), object["outcome"]),
                .seconds = object["seconds"].toDouble(),
                .signature = object["signature"].toString(),
                .advice = object["advice"].toString()};
    const QJsonArray tools = object["tools"].toArray();
    for (const QJsonValue tool : tools)
        run.tools.push_back({.name = tool["name"].toString().toStdString(),
                             .version = tool["version"].toString().toStdString()});
    return run;
}

} // namespace irscope

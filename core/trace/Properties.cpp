#include "core/trace/Properties.h"

#include "core/support/Text.h"
#include "core/support/Words.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace irscope {
namespace {

// In the order of the enumerators.
QStringList formatNames() {
    return {"llvm-text", "llvm-bitcode", "spirv-binary", "spirv-text", "opencl-c", "mir",
            "log",       "dumps",        "source",       "mlir",       "listing",  "shader"};
}

QStringList frontEndNames() {
    return {"none", "clang", "spirv-translator", "spirv-back-end", "command"};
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

// Each type that an option or a plan has, to JSON and back.

template <typename T>
QJsonValue toValue(const T& value) {
    return value;
}
template <typename T>
QJsonValue toValue(const std::optional<T>& value) {
    return value ? QJsonValue(*value) : QJsonValue();
}
QJsonValue toValue(const QStringList& values) {
    return QJsonArray::fromStringList(values);
}
QJsonValue toValue(IgcOpt standIn) {
    return igcOptNames().at(static_cast<int>(standIn));
}

template <typename T>
void assign(T& value, const QJsonValue& json) {
    value = json.toVariant().value<T>();
}
template <typename T>
void assign(std::optional<T>& value, const QJsonValue& json) {
    value = json.isDouble() || json.isString() ? std::optional(json.toVariant().value<T>()) : std::nullopt;
}
/// Format 1 has the compiler's options as one text.
void assign(QStringList& values, const QJsonValue& json) {
    values = json.isString() ? splitOptions(json.toString()) : json.toVariant().toStringList();
}
void assign(IgcOpt& standIn, const QJsonValue& json) {
    standIn = enumFrom<IgcOpt>(igcOptNames(), json);
}

QJsonObject toObject(const JobOptions& options) {
    QJsonObject json;
    for (const JobOption& option : kJobOptions)
        json[option.key] = std::visit([&](auto member) { return toValue(options.*member); }, option.member);
    return json;
}

JobOptions optionsFrom(const QJsonObject& json) {
    JobOptions options;
    for (const JobOption& option : kJobOptions)
        if (json.contains(option.key))
            std::visit([&](auto member) { assign(options.*member, json[option.key]); }, option.member);
    return options;
}

/// The members of a plan that need no conversion.
void forEachField(auto& plan, auto visit) {
    visit("engine", plan.engine);
    visit("compiler", plan.compiler);
    visit("dumps", plan.dumps);
    visit("reason", plan.reason);
    visit("guessedDevice", plan.guessedDevice);
    visit("hasFixedPipeline", plan.hasFixedPipeline);
    visit("needsLibclc", plan.needsLibclc);
    visit("isShader", plan.isShader);
    visit("triple", plan.triple);
    visit("overridesTriple", plan.overridesTriple);
    visit("features", plan.features);
    visit("optimizerKnowsDevice", plan.optimizerKnowsDevice);
    visit("retargets", plan.retargets);
    visit("typedPointers", plan.typedPointers);
    visit("vectorCompiler", plan.vectorCompiler);
    visit("asIgcOpt", plan.asIgcOpt);
    visit("needsLibdevice", plan.needsLibdevice);
    visit("cc1", plan.cc1);
    visit("overrides", plan.overrides);
    visit("usesToolkit", plan.usesToolkit);
    visit("impliedOptions", plan.impliedOptions);
    visit("ptxasOptions", plan.ptxasOptions);
    visit("sizeLevel", plan.sizeLevel);
}

/// Format 1 has an origin in place of an engine, and a version of LLVM in which 0 stands for IGC.
void nameEnginesOfFormat1(Plan& plan, const QJsonObject& json) {
    const QString origin = json["origin"].toString("worker");
    plan.compiler = json["llvm"].toInt() != 0 ? "llvm-" + QString::number(json["llvm"].toInt()) : "igc";
    plan.engine = origin == "worker" ? plan.compiler : origin;
    plan.hasFixedPipeline = plan.target.isOf("intel");
}

QJsonValue testToValue(const std::optional<TestChoice>& test) {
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
    QJsonArray listings;
    for (const ListingFormat& listing : job.listings())
        listings << QJsonObject{{"kind", static_cast<int>(listing.kind)}, {"dialect", listing.dialect}};
    QJsonObject json{{"input", job.input.path},
                     {"format", formatNames().at(static_cast<int>(job.input.format))},
                     {"notes", QJsonArray::fromStringList(job.input.notes)},
                     {"options", toObject(job.options)},
                     {"directory", job.directory},
                     {"test", testToValue(job.test)},
                     {"target", job.plan.target.toString()},
                     {"frontEnd", frontEndNames().at(static_cast<int>(job.plan.frontEnd))},
                     {"listings", listings}};
    forEachField(job.plan, [&](const char* key, const auto& value) { json[key] = toValue(value); });
    if (const Headers& headers = job.input.headers; headers.search)
        json["headers"] = toObject(*headers.search, headers.waypoints);
    return toText(json);
}

std::optional<Job> jobFromJson(const QString& json) {
    const QJsonObject object = toObject(json);
    const qsizetype format = formatNames().indexOf(object["format"].toString());
    const QString targetName = object["target"].toString();
    const Result<Target> target = targetName.isEmpty() ? Target() : Target::parse(targetName);
    if (format < 0 || !target)
        return std::nullopt;
    Plan plan{.target = *target, .frontEnd = enumFrom<FrontEnd>(frontEndNames(), object["frontEnd"])};
    forEachField(plan, [&](const char* key, auto& value) { assign(value, object[key]); });
    for (const QJsonArray listings = object["listings"].toArray(); const QJsonValue listing : listings)
        plan.listings.push_back({.kind = static_cast<protocol::ListingKind>(listing["kind"].toInt()),
                                 .dialect = listing["dialect"].toString()});
    if (plan.engine.isEmpty())
        nameEnginesOfFormat1(plan, object);
    return Job{.input = {.path = object["input"].toString(),
                         .format = static_cast<Format>(format),
                         .headers = headersFrom(object["headers"]),
                         .notes = object["notes"].toVariant().toStringList()},
               .options = optionsFrom(object["options"].toObject()),
               .directory = object["directory"].toString(),
               .plan = std::move(plan),
               .test = testFrom(object["test"])};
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
                   {"warning", run.warning},
                   {"advice", run.advice}});
}

RunInfo runFromJson(const QString& json) {
    const QJsonObject object = toObject(json);
    RunInfo run{.outcome = enumFrom<Outcome>(outcomeNames(), object["outcome"]),
                .seconds = object["seconds"].toDouble(),
                .signature = object["signature"].toString(),
                .warning = object["warning"].toString(),
                .advice = object["advice"].toString()};
    const QJsonArray tools = object["tools"].toArray();
    for (const QJsonValue tool : tools)
        run.tools.push_back({.name = tool["name"].toString().toStdString(),
                             .version = tool["version"].toString().toStdString()});
    return run;
}

} // namespace irscope

#include "core/analysis/metadata/IdTable.h"

#include "passes/schema/ImplicitArguments.h"

#include <QVersionNumber>

#include <set>

namespace irscope::metadata {
namespace {

bool hasArgumentListsOfNewIgc(const Module& module) {
    const Module::Root* root = module.root("IGCMetadata");
    if (root == nullptr)
        return false;
    const Nodes& nodes = *root->nodes;
    return std::ranges::any_of(nodes[nodes.find(nodes[root->list.at(0)], "FuncMD")].operands,
                               [&](const Operand& record) {
                                   return nodes.find(nodes[record], "implicitArgInfoList").node ||
                                          nodes.find(nodes[record], "argInfoList").node;
                               });
}

/// Release 2.11 moved most ids up by one. True if the module looks older than that, false if newer.
std::optional<bool> looksOld(const Nodes& nodes, const Node& arguments) {
    std::set<qlonglong> ids;
    for (const Operand& operand : arguments.operands) {
        const Node& argument = nodes[operand];
        const qlonglong id = argument.at(0).integer().value_or(-1);
        const bool ofArgument = nodes.find(argument, "explicit_arg_num").node.has_value();
        const bool inStruct = nodes.find(argument, "struct_arg_offset").node.has_value();
        if (ofArgument && (id == 14 || id == 15 || id == 20))
            return id == 14 || (id == 15) == inStruct;
        ids.insert(id);
    }
    // The three local ids.
    return ids.contains(8) && ids.contains(9) && ids.contains(7) != ids.contains(10)
               ? std::optional(ids.contains(7))
               : std::nullopt;
}

} // namespace

QString IdChoice::describe() const {
    return QString("table %1 (IGC %2), %3")
        .arg(QString(QChar(table)), schema::kIdTables.at(table - 'A').releases, reason);
}

IdChoice chooseIdTable(const Trace& trace, const Module& module, std::optional<char> picked) {
    if (picked)
        return {.table = *picked, .reason = "as picked"};
    if (const QVersionNumber version = QVersionNumber::fromString(trace.run().versionOf("IGC"));
        !version.isNull()) {
        IdChoice choice{.reason = "that of the compiler that ran"};
        for (const schema::IdTable& table : schema::kIdTables)
            if (table.since <=
                std::array{version.majorVersion(), version.minorVersion(), version.microVersion()})
                choice.table = table.name;
        return choice;
    }
    if (hasArgumentListsOfNewIgc(module))
        return {.reason = "since FuncMD has argument lists"};
    if (const Module::Root* functions = module.root("igc.functions")) {
        const Nodes& nodes = *functions->nodes;
        for (const Operand& function : functions->list.operands)
            if (const std::optional<bool> old =
                    looksOld(nodes, nodes[nodes.find(nodes[nodes[function].at(1)], "implicit_arg_desc")]))
                return *old ? IdChoice{.table = 'A',
                                       .reason = "since the ids look older than 2.11; B would fit too"}
                            : IdChoice{.reason =
                                           "since the ids look like 2.11 or later; C to E would fit too"};
    }
    return {.reason = "assumed"};
}

Result<std::optional<char>> parseIdTable(const QString& name) {
    QStringList choices;
    for (const schema::IdTable& table : schema::kIdTables) {
        if (name.isEmpty() || name.toUpper() == QChar(table.name))
            return name.isEmpty() ? std::nullopt : std::optional(table.name);
        choices << QString("%1 (IGC %2)").arg(QString(QChar(table.name)), table.releases);
    }
    return fail("there is no id table '" + name + "'", "There are " + choices.join(", ") + ".");
}

} // namespace irscope::metadata

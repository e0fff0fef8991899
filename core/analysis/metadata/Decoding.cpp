#include "core/analysis/metadata/Decoding.h"

#include "core/analysis/metadata/Schemas.h"
#include "core/support/Text.h"
#include "passes/schema/ImplicitArguments.h"

namespace irscope::metadata {
namespace {

/// IGC's tree is shallow and small. Past these limits it is a cycle, or shares nodes to blow up, and stays
/// raw.
constexpr int kMaxTreeDepth = 24;
constexpr int kMaxTreeEntries = 2'000'000;

std::span<const Operand> after(const Node& node, std::size_t count) {
    return std::span(node.operands).subspan(std::min(count, node.operands.size()));
}

QString joined(std::span<const Operand> operands, QString (*toText)(const Operand&)) {
    QStringList texts;
    std::ranges::transform(operands, std::back_inserter(texts), toText);
    return texts.join(", ");
}

QString plainOf(const Operand& operand) {
    return operand.plain();
}

QString textOf(const Operand& operand) {
    return operand.text;
}

const Field& fieldNamed(std::span<const Field> fields, const QString& name) {
    static const Field unknown;
    const auto found = std::ranges::find(fields, name.toStdString(), &Field::name);
    return found != fields.end() ? *found : unknown;
}

/// Without `!N`, so that the summary is the same whatever the numbers.
QString summaryOf(const Node& node) {
    if (!node.kind.isEmpty())
        return (node.kind + u' ' + node.field(node.kind == "DIFile" ? "filename" : "name").plain()).trimmed();
    const bool isFlat =
        std::ranges::none_of(node.operands, [](const Operand& operand) { return operand.node.has_value(); });
    return isFlat ? joined(node.operands, plainOf) : QString();
}

Entry toEntry(const Nodes& nodes, QString key, const Operand& operand, const Field& field = {}) {
    if (operand.node)
        return {.key = std::move(key), .value = summaryOf(nodes[operand]), .source = operand, .isRaw = true};
    std::string_view meaning;
    if (const std::optional<qlonglong> number = operand.integer(); number && field.isArgumentKind)
        meaning = *number >> 3 != 0 ? nameOf(schema::kArgumentRoles, *number >> 3)
                                    : nameOf(schema::kArgumentCategories, *number);
    else if (number)
        meaning = nameOf(field.meanings, *number);
    return {.key = std::move(key),
            .value = meaning.empty() ? operand.plain() : toQString(meaning),
            .raw = operand.text};
}

/// Turns lists that run along a function's arguments into a row for each argument.
class ArgumentRows {
public:
    ArgumentRows(const Module& module, QString function) : module_(module), function_(std::move(function)) {}

    void add(qsizetype index, Entry entry) {
        while (rows_.size() <= index)
            rows_.push_back({.key = u'[' + QString::number(rows_.size()) + u']'});
        rows_[index].children.push_back(std::move(entry));
    }

    void addList(const Nodes& nodes, const Field& field, std::span<const Operand> values) {
        for (std::size_t index = 0; index < values.size(); ++index)
            add(index, toEntry(nodes, toQString(field.name), values[index], field));
    }

    void moveTo(Entry& parent) {
        for (qlonglong index = 0; Entry& row : rows_) {
            QStringList words;
            for (const Entry& child : row.children)
                if (!child.value.isEmpty() && child.value != "none" && child.value != "normal" &&
                    !words.contains(child.value))
                    words << (child.value.front().isDigit() || child.value.startsWith(u'-')
                                  ? child.key + u' ' + child.value
                                  : child.value);
            const QString name = module_.argumentName(function_, index++);
            words.removeAll(name.mid(1));
            row.value = (name.startsWith(u'%') ? name + ": " : QString()) + words.join(", ");
        }
        if (!rows_.empty())
            parent.children.insert(parent.children.begin(),
                                   {.key = "arguments", .children = std::move(rows_)});
    }

private:
    const Module& module_;
    QString function_;
    QList<Entry> rows_;
};

class Decoder {
public:
    Decoder(const Module& module, const Nodes& nodes, const Schema& schema, char idTable)
        : module_(module), nodes_(nodes), schema_(schema), idTable_(idTable) {}

    Entry decode(const Operand& operand) {
        const Node& node = nodes_[operand];
        if (schema_.shape == Shape::IgcTree)
            return igcTree(operand, {}, 0);
        if (schema_.shape == Shape::Flags) {
            Entry flag = toEntry(nodes_, node.at(1).plain(), node.at(2));
            flag.raw = (flag.raw + " (on conflict: " +
                        toEntry(nodes_, {}, node.at(0), {.meanings = kFlagBehaviours}).value + u')')
                           .trimmed();
            return flag;
        }

        function_ = node.at(0).global().value_or(QString());
        Entry entry{.key = node.at(0).plain(), .source = operand};
        ArgumentRows arguments(module_, function_);
        const std::span<const Operand> rest = after(node, 1);
        if (schema_.shape == Shape::IgcFunctions)
            addIgcFunction(entry, nodes_[node.at(1)]);
        for (std::size_t index = 0; schema_.shape != Shape::IgcFunctions && index < rest.size(); ++index) {
            const Node& list = nodes_[rest[index]];
            const Field field = schema_.shape == Shape::KernelLists
                                    ? fieldNamed(schema_.fields, list.at(0).plain())
                                : index < schema_.fields.size() ? schema_.fields[index]
                                                                : Field();
            if (field.perArgument)
                arguments.addList(nodes_, field, after(list, schema_.shape == Shape::KernelLists ? 1 : 0));
            else if (schema_.shape != Shape::Properties)
                entry.children.push_back(toEntry(
                    nodes_, field.name.empty() ? QString("[%1]").arg(index + 1) : toQString(field.name),
                    rest[index], field));
            else if (index % 2 == 1)
                entry.children.push_back(toEntry(nodes_, rest[index - 1].plain(), rest[index]));
        }
        if (schema_.shape == Shape::Properties && !entry.children.empty())
            entry.value = entry.children.front().key + u' ' + entry.children.front().value;
        arguments.moveTo(entry);
        return entry;
    }

private:
    /// "IMAGE_WIDTH of %img"
    QString implicitArgument(qlonglong id, qlonglong argument, qlonglong offset) const {
        const std::string_view name = schema::implicitArgumentName(idTable_, id);
        QString text = name.empty() ? QString("unknown id %1").arg(id) : toQString(name);
        if (argument >= 0)
            text += name == "INLINE_SAMPLER" ? " " + QString::number(argument)
                                             : " of " + module_.argumentName(function_, argument);
        return offset >= 0 ? text + " at offset " + QString::number(offset) : text;
    }

    void addIgcFunction(Entry& entry, const Node& facts) {
        for (const Operand& operand : facts.operands) {
            const QString key = nodes_[operand].at(0).plain();
            const std::span<const Operand> values = after(nodes_[operand], 1);
            Entry fact{.key = key, .value = joined(values, plainOf), .raw = joined(values, textOf)};
            if (key == "implicit_arg_desc" || key == "arg_desc") {
                fact = {.key = key};
                for (const Operand& argument : values)
                    fact.children.push_back(describedArgument(argument, key != "arg_desc"));
            } else if (values.size() == 1) {
                fact = toEntry(nodes_, key, values.front(), fieldNamed(schema_.fields, key));
            }
            if (key == "function_type" || key == "sub_group_size")
                entry.value += (entry.value.isEmpty() ? "" : ", ") +
                               (key == "function_type" ? fact.value : "sub-group size " + fact.value);
            fact.source = fact.isRaw ? fact.source : operand;
            entry.children.push_back(std::move(fact));
        }
    }

    Entry describedArgument(const Operand& operand, bool isImplicit) const {
        const Node& node = nodes_[operand];
        const auto number = [&](const char* key) {
            return nodes_[nodes_.find(node, key)].at(1).integer().value_or(-1);
        };
        Entry entry{.raw = node.at(0).text, .source = operand};
        entry.key = isImplicit ? implicitArgument(node.at(0).integer().value_or(-1),
                                                  number("explicit_arg_num"), number("struct_arg_offset"))
                               : module_.argumentName(function_, number("explicit_arg_num"));
        for (const Operand& attribute : after(node, 1))
            entry.children.push_back(
                toEntry(nodes_, nodes_[attribute].at(0).plain(), nodes_[attribute].at(1)));
        return entry;
    }

    /// `list` is the name of the list that this node is, or is a field of, an element of.
    Entry igcTree(const Operand& operand, const QString& list, int depth) {
        const Node& node = nodes_[operand];
        const QString name = node.at(0).string().value_or(QString());
        ancestors_.resize(depth);
        const bool isCycle = std::ranges::count(ancestors_, operand.node) > 0;
        ancestors_.push_back(operand.node);
        if (name.isEmpty() || isCycle || depth > kMaxTreeDepth || ++entries_ > kMaxTreeEntries)
            return toEntry(nodes_, name.isEmpty() ? "?" : name, operand);
        const std::span<const Operand> payload = after(node, 1);
        const bool isElement = name.endsWith(u']');
        if (payload.size() == 1 && !payload.front().node) {
            Entry leaf = toEntry(nodes_, name, payload.front(),
                                 fieldNamed(schema_.fields, isElement ? list : list + u'/' + name));
            leaf.source = operand;
            return leaf;
        }

        Entry entry{.key = name, .source = operand};
        for (std::size_t index = 0; index < payload.size(); ++index) {
            const QString childName = nodes_[payload[index]].at(0).plain();
            if (childName.contains("Map[") && index + 1 < payload.size()) {
                entry.children.push_back(mapEntry(payload[index], payload[index + 1], depth));
                ++index;
                continue;
            }
            Entry& child =
                entry.children.emplace_back(igcTree(payload[index], isElement ? list : name, depth + 1));
            // Elements go by their position: the numbers in their names are not to be trusted.
            if (childName.endsWith(u']'))
                child.key = childName.contains("Set[") && !child.value.isEmpty() ? child.value
                                                                                 : QString("[%1]").arg(index);
            describeElement(child, name, index);
        }
        return entry;
    }

    Entry mapEntry(const Operand& key, const Operand& value, int depth) {
        const Operand& subject = nodes_[key].at(1);
        function_ = subject.global().value_or(function_);
        Entry entry = igcTree(value, {}, depth + 1);
        entry.key = subject.node                ? nodes_[value].at(0).plain()
                    : subject.plain() == "null" ? "(deleted)"
                                                : subject.plain();

        ArgumentRows arguments(module_, function_);
        for (const Field& field : schema_.fields) {
            const auto list = std::ranges::find(entry.children, toQString(field.name), &Entry::key);
            for (qsizetype index = 0;
                 field.perArgument && list != entry.children.end() && index < list->children.size();
                 ++index) {
                Entry cell = list->children[index];
                cell.key = list->key;
                arguments.add(index, std::move(cell));
            }
        }
        arguments.moveTo(entry);
        return entry;
    }

    void describeElement(Entry& element, const QString& list, std::size_t index) const {
        const auto valueOf = [&](const char* key) {
            const auto found = std::ranges::find(element.children, key, &Entry::key);
            return found != element.children.end() ? found->value : "-1";
        };
        if (list == "implicitArgInfoList")
            element.key =
                implicitArgument(valueOf("argId").toLongLong(), valueOf("explicitArgNum").toLongLong(),
                                 valueOf("structArgOffset").toLongLong());
        else if (list == "argAllocMDList")
            element.value = module_.argumentName(function_, static_cast<qlonglong>(index)) + ": " +
                            valueOf("type") +
                            (valueOf("indexType") == "-1" ? "" : ", binding " + valueOf("indexType"));
    }

    const Module& module_;
    const Nodes& nodes_;
    const Schema& schema_;
    char idTable_;
    QString function_;
    int entries_ = 0;
    std::vector<std::optional<std::uint32_t>> ancestors_; ///< by depth
};

} // namespace

QList<Entry> rawChildren(const Nodes& nodes, const Node& node) {
    QList<Entry> children;
    for (const Operand& operand : node.operands) {
        // What names an element outlasts its position: a leading string or function, or a debug-info name.
        const Node& element = nodes[operand];
        QString key = operand.label;
        if (key.isEmpty() && (element.at(0).string() || element.at(0).global()) && element.kind.isEmpty() &&
            element.operands.size() > 1)
            key = element.at(0).plain();
        if (key.isEmpty())
            key = element.field("name").plain();
        children.push_back(
            toEntry(nodes, key.isEmpty() ? QString("[%1]").arg(children.size()) : key, operand));
    }
    return children;
}

Entry decodeRoot(const Module& module, const Module::Root& root, char idTable) {
    Entry entry{.key = u'!' + root.name};
    const auto* schema = std::ranges::find(kSchemas, root.name.toStdString(), &Schema::name);
    if (schema == kSchemas.end()) {
        entry.children = rawChildren(*root.nodes, root.list);
        return entry;
    }
    Decoder decoder(module, *root.nodes, *schema, idTable);
    for (const Operand& operand : root.list.operands)
        entry.children.push_back(decoder.decode(operand));
    if (schema->shape == Shape::IgcTree && entry.children.size() == 1 && !entry.children.front().isRaw)
        entry.children = QList<Entry>(entry.children.front().children); // ModuleMD is all there is
    return entry;
}

Entry decodeAttachments(const Module& module, const QString& function, const FunctionHeader& header) {
    Entry entry{.key = u'@' + function};
    ArgumentRows arguments(module, function);
    for (const Field& field : kOpenClFields)
        for (const Operand& attachment : header.attachments)
            if (attachment.label == toQString(field.name))
                arguments.addList(*module.nodes, field, (*module.nodes)[attachment].operands);
    for (const Operand& attachment : header.attachments)
        if (!fieldNamed(kOpenClFields, attachment.label).perArgument)
            entry.children.push_back(toEntry(*module.nodes, u'!' + attachment.label, attachment));
    arguments.moveTo(entry);
    return entry;
}

} // namespace irscope::metadata

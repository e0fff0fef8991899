#include "core/analysis/metadata/Nodes.h"

#include "core/diff/Names.h"
#include "core/support/Text.h"

namespace irscope::metadata {
namespace {

using Tokens = std::span<const Token>;

/// Splits at the commas of the bracket that `tokens` start with, and leaves in `tokens` what follows it.
std::vector<Tokens> takeList(std::string_view line, Tokens& tokens) {
    std::vector<Tokens> items;
    std::size_t start = 1;
    std::size_t index = 0;
    for (int depth = 0; index < tokens.size() && (index == 0 || depth > 0); ++index) {
        const char mark = tokens[index].kind == TokenKind::Punctuation ? line[tokens[index].begin] : ' ';
        depth += contains("([{<", {&mark, 1}) ? 1 : contains(")]}>", {&mark, 1}) ? -1 : 0;
        if (index >= start && (depth == 0 || (depth == 1 && mark == ','))) {
            if (index > start)
                items.push_back(tokens.subspan(start, index - start));
            start = index + 1;
        }
    }
    tokens = tokens.subspan(index);
    return items;
}

Operand toOperand(std::string_view line, Tokens tokens) {
    Operand operand;
    if (tokens.size() > 2 && tokens[1].in(line) == ":") {
        operand.label = toQString(tokens[0].in(line));
        tokens = tokens.subspan(2);
    }
    const std::string_view text =
        line.substr(tokens.front().begin, tokens.back().end() - tokens.front().begin);
    operand.text = toQString(text);
    if (const std::vector<Reference> references = referencesIn(text);
        tokens.size() == 1 && references.size() == 1)
        operand.node = references.front().number;
    return operand;
}

FunctionHeader parseHeader(std::string_view text) {
    const std::string_view line = defineLineOf(text);
    const std::vector<Token> all = llvmIr().tokensOf(line);
    const auto name = std::ranges::find(all, TokenKind::Global, &Token::kind);
    Tokens rest(name == all.end() ? name : name + 1, all.end());

    FunctionHeader header;
    for (const Tokens argument : takeList(line, rest))
        header.arguments << toQString(argument.back().in(line));
    for (std::size_t index = 0; index + 1 < rest.size(); ++index) {
        Operand attachment = toOperand(line, rest.subspan(index + 1, 1));
        attachment.label = toQString(rest[index].in(line).substr(1));
        if (attachment.node && rest[index].kind == TokenKind::Metadata)
            header.attachments.push_back(std::move(attachment));
    }
    header.hash = qHash(header.arguments);
    for (const Operand& attachment : std::as_const(header.attachments))
        header.hash = qHashMulti(header.hash, attachment.label, attachment.text);
    return header;
}

Result<FunctionHeader> headerOf(const Trace& trace, const Change& version, HeaderMemo* memo) {
    if (std::optional<FunctionHeader> known = memo != nullptr ? memo->find(version.calls) : std::nullopt)
        return *std::move(known);
    FunctionHeader header = parseHeader(TRY(trace.calls(version)).header);
    return memo != nullptr ? memo->keep(version.calls, std::move(header)) : header;
}

} // namespace

std::optional<qlonglong> Operand::integer() const {
    bool isNumber = false;
    const qlonglong number =
        text.sliced(text.startsWith(u'i') ? text.indexOf(u' ') + 1 : 0).toLongLong(&isNumber);
    return isNumber ? std::optional(number) : std::nullopt;
}

std::optional<QString> Operand::string() const {
    if (!text.startsWith("!\"") && !text.startsWith(u'"'))
        return std::nullopt;
    return unescapedName((text.startsWith(u'!') ? text : u'!' + text).toStdString());
}

std::optional<QString> Operand::global() const {
    const std::string line = text.contains(u'@') ? text.toStdString() : std::string();
    for (const Token& token : llvmIr().tokensOf(line))
        if (token.kind == TokenKind::Global)
            return unescapedName(token.in(line));
    return std::nullopt;
}

QString Operand::plain() const {
    if (std::optional<QString> value = string())
        return *value;
    if (std::optional<QString> name = global())
        return u'@' + *name;
    const bool isScalar =
        text.count(u' ') == 1 && !text.contains(u'|') && !text.contains(u'(') && !text.endsWith("undef");
    return isScalar ? text.section(u' ', 1) : text;
}

const Operand& Node::at(std::size_t index) const {
    static const Operand none;
    return index < operands.size() ? operands[index] : none;
}

const Operand& Node::field(const QString& label) const {
    return at(std::ranges::find(operands, label, &Operand::label) - operands.begin());
}

Node parseNode(std::string_view line) {
    const std::vector<Token> all = llvmIr().tokensOf(line);
    Tokens rest = Tokens(all).subspan(std::min<std::size_t>(all.size(), 2));
    Node node{.distinct = !rest.empty() && rest.front().in(line) == "distinct"};
    rest = rest.subspan(node.distinct ? 1 : 0);
    if (rest.empty())
        return node;
    node.kind = toQString(rest.front().in(line).substr(1));
    rest = rest.subspan(1);
    for (const Tokens operand : takeList(line, rest))
        node.operands.push_back(toOperand(line, operand));
    return node;
}

const Node& Nodes::operator[](const Operand& operand) const {
    static const Node none;
    if (!operand.node)
        return none;
    const auto [entry, isNew] = parsed_.try_emplace(*operand.node);
    if (isNew)
        entry->second = parseNode(lookup_({.number = *operand.node}));
    return entry->second;
}

const Operand& Nodes::find(const Node& list, const QString& key) const {
    const QString wanted = "!\"" + key + u'"';
    return list.at(std::ranges::find(list.operands, wanted,
                                     [this](const Operand& operand) { return (*this)[operand].at(0).text; }) -
                   list.operands.begin());
}

QString Nodes::definitionOf(const Operand& operand) const {
    return operand.node ? toQString(lookup_({.number = *operand.node})) : operand.text;
}

const Module::Root* Module::root(const QString& name) const {
    const auto found = std::ranges::find(roots, name, &Root::name);
    return found != roots.end() ? &*found : nullptr;
}

const FunctionHeader* Module::function(const QString& name) const {
    const auto found = functionIndices.constFind(name);
    return found != functionIndices.cend() ? &functions[*found].second : nullptr;
}

QString Module::argumentName(const QString& function, qlonglong index) const {
    const FunctionHeader* header = this->function(function);
    const QString argument = header != nullptr ? header->arguments.value(index) : QString();
    return argument.startsWith(u'%') ? argument : "argument " + QString::number(index);
}

void Module::useTrueMetadata(std::string text) {
    Root truth{.name = "IGCMetadata", .list = parseNode(std::string_view(text).substr(0, text.find('\n')))};
    truth.hash = std::hash<std::string>()(text);
    truth.nodes = std::make_shared<Nodes>(definitionsIn(std::move(text)));
    std::erase_if(roots, [&](const Root& root) { return root.name == truth.name; });
    if (!truth.list.operands.empty())
        roots.push_back(std::move(truth));
}

Result<Module> moduleAfter(const Trace& trace, int step, HeaderMemo* headers) {
    const Timeline& timeline = trace.timeline();
    DefinitionLookup definitions = TRY(trace.definitionsAt(step));
    Module module{.nodes = std::make_shared<Nodes>(std::move(definitions)),
                  .lastAlteration = trace.lastAlterationUpTo(step)};
    for (const int index : timeline.partsAt(step)) {
        const Part& part = timeline.parts()[index];
        const Change& version = *timeline.versionAt(index, step);
        if (part.kind == PartKind::NamedMetadata) {
            Node list = parseNode(TRY(trace.text(version)));
            module.roots.push_back({.name = part.name,
                                    .list = std::move(list),
                                    .nodes = module.nodes,
                                    .hash = qHashMulti(0, version.text, module.lastAlteration)});
        } else if (part.kind == PartKind::Function && version.layout != 0) {
            module.functionIndices.insert(part.name, module.functions.size());
            module.functions.emplace_back(part.name, TRY(headerOf(trace, version, headers)));
        }
    }
    return module;
}

} // namespace irscope::metadata

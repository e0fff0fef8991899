#include "core/engines/imports/MlirModule.h"

#include "core/engines/Structure.h"
#include "core/support/Text.h"
#include "core/trace/Splicing.h"

namespace irscope::importing {
namespace {

using LineList = std::vector<std::string_view>;

std::size_t indentOf(std::string_view line) {
    return std::min(line.find_first_not_of(' '), line.size());
}

/// Past the last line of the operation that starts at `first`.
std::size_t endOfOperation(const LineList& lines, std::size_t first) {
    std::size_t last = first;
    while (last + 1 < lines.size() &&
           (lines[last].ends_with('{') || indentOf(lines[last]) > indentOf(lines[first]) ||
            trimmed(lines[last]).starts_with('^')))
        ++last;
    return last + 1;
}

std::string reindented(std::span<const std::string_view> lines, std::size_t from, std::size_t to) {
    std::string text;
    for (const std::string_view line : lines)
        text.append(to, ' ').append(line.substr(std::min(from, indentOf(line)))).push_back('\n');
    return text;
}

/// `container` with `operation` in place of the one of that name inside it. Nothing if it has none.
std::optional<std::string> withNested(std::string_view container, std::string_view operation) {
    const LineList own = splitLines(operation);
    const LineList lines = splitLines(container);
    const auto kindOf = [](std::string_view line) {
        return trimmed(line).substr(0, trimmed(line).find_first_of(" ("));
    };
    for (std::size_t at = 1; at < lines.size(); ++at)
        if (kindOf(lines[at]) == kindOf(own.front()) &&
            mlir::symbolDefinedBy(lines[at]) == mlir::symbolDefinedBy(own.front()))
            return reindented(std::span(lines).first(at), 0, 0) + reindented(own, 0, indentOf(lines[at])) +
                   reindented(std::span(lines).subspan(endOfOperation(lines, at)), 0, 0);
    return std::nullopt;
}

} // namespace

MlirModule::Update MlirModule::take(const mlir::Print& print) {
    Update update;
    const LineList lines = splitLines(print.operation);
    const std::string name(mlir::symbolDefinedBy(lines.front()));
    const bool isModule =
        print.operation.starts_with("module") || print.operation.starts_with("\"builtin.module\"");
    if (name.empty() || (isModule && !functions_.contains(name)) || endOfOperation(lines, 0) < lines.size())
        takeWhole(print, update);
    else
        takePart(print.operation, update);
    return update;
}

void MlirModule::takeWhole(const mlir::Print& print, Update& update) {
    update.isUnseen = !std::exchange(hasSeenWhole_, true);
    const LineList lines = splitLines(print.operation);
    std::string header = print.aliases;
    std::set<std::string> shown;
    for (std::size_t at = 0; at < lines.size();) {
        const std::size_t indent = indentOf(lines[at]);
        const std::string name(indent <= 2 && !lines[at].starts_with("module") && lines[at].ends_with('{')
                                   ? mlir::symbolDefinedBy(lines[at])
                                   : "");
        if (name.empty() || !shown.insert(name).second) {
            header.append(lines[at++]).push_back('\n');
            continue;
        }
        const std::size_t end = endOfOperation(lines, at);
        setFunction(name, reindented(std::span(lines).subspan(at, end - at), indent, 0), update);
        header.append(indent, ' ').append(kFunctionPlaceholder).append(name).push_back('\n');
        at = end;
    }
    std::erase_if(functions_, [&](const auto& entry) {
        if (!shown.contains(entry.first))
            update.changes.push_back({.name = entry.first, .dialect = "mlir"});
        return !shown.contains(entry.first);
    });
    setHeader(std::move(header), update);
}

void MlirModule::takePart(const std::string& text, Update& update) {
    const std::string_view firstLine = std::string_view(text).substr(0, text.find('\n'));
    update.function = mlir::symbolDefinedBy(firstLine);
    if (!firstLine.ends_with('{'))
        return; // a declaration, which is in the header
    const auto known = functions_.find(update.function);
    const bool isItself =
        known != functions_.end() && known->second.text.starts_with(firstLine.substr(0, firstLine.find(' ')));
    for (auto container = functions_.begin(); !isItself && container != functions_.end(); ++container)
        if (std::optional<std::string> spliced = contains(container->second.text, update.function)
                                                     ? withNested(container->second.text, text)
                                                     : std::nullopt) {
            update.function = container->first;
            setFunction(update.function, *std::move(spliced), update);
            return;
        }
    if (known == functions_.end()) {
        update.isUnseen = true;
        setHeader(header_ + std::string(kFunctionPlaceholder) + update.function + '\n', update);
    }
    setFunction(update.function, text, update);
}

void MlirModule::setFunction(const std::string& name, std::string text, Update& update) {
    Version& version = functions_[name];
    if (version.text == text)
        return;
    protocol::Change change{.name = name, .text = std::move(text), .dialect = "mlir"};
    readStructure(change);
    inferIds(change, version.text, version.ids, lastId_);
    version = {.text = change.text, .ids = change.layout.value_or(protocol::Layout()).lineIds};
    update.changes.push_back(std::move(change));
}

void MlirModule::setHeader(std::string text, Update& update) {
    if (std::exchange(header_, text) != text)
        update.changes.push_back(
            {.kind = protocol::PartKind::Header, .text = std::move(text), .dialect = "mlir"});
}

} // namespace irscope::importing

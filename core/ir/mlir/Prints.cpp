#include "core/ir/mlir/Prints.h"

#include "core/support/Text.h"

#include <algorithm>
#include <unordered_map>

namespace irscope::mlir {
namespace {

constexpr int kMaxLocationDepth = 64;

bool isInName(char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '.' || c == '$';
}

/// With the sigil that it starts with.
std::string_view nameAt(std::string_view text) {
    return text.substr(
        0, text.empty() ? 0 : std::find_if_not(text.begin() + 1, text.end(), isInName) - text.begin());
}

/// With its quotes.
std::string_view stringAt(std::string_view text) {
    std::size_t end = 1;
    while (end < text.size() && text[end] != '"')
        end += text[end] == '\\' ? 2 : 1;
    return text.substr(0, end + 1);
}

/// The text starts with `loc(`.
std::string_view locationAt(std::string_view text) {
    std::size_t end = 3;
    for (int depth = 0; end < text.size(); end += text[end] == '"' ? stringAt(text.substr(end)).size() : 1)
        if (depth += text[end] == '(' ? 1 : text[end] == ')' ? -1 : 0; depth == 0)
            break;
    return text.substr(0, end + 1);
}

/// The aliases of one print.
class Aliases {
public:
    std::unordered_map<std::string_view, std::string_view> locations;
    std::unordered_map<std::string_view, std::string> names;

    std::string translate(std::string_view line) {
        std::string result;
        for (std::size_t length = 0; !line.empty(); line.remove_prefix(length)) {
            const bool isLocation = line.starts_with(" loc(");
            const std::string_view piece = isLocation ? line.substr(0, 1 + locationAt(line.substr(1)).size())
                                           : line.front() == '"' ? stringAt(line)
                                           : line.front() == '#' || line.front() == '!'
                                               ? nameAt(line)
                                               : line.substr(0, line.find_first_of(" \"#!", 1));
            length = piece.size();
            if (const std::string_view place = isLocation ? placeIn(piece, 0) : ""; !place.empty())
                result.append(" loc(").append(place).push_back(')');
            else if (const auto renamed = names.find(piece); !isLocation)
                result += renamed != names.end() ? renamed->second : piece;
        }
        return result;
    }

private:
    /// The first `"file":line:column` that a location leads to.
    std::string_view placeIn(std::string_view location, int depth) {
        while (
            !(location = location.substr(std::min(location.find_first_of("\"#"), location.size()))).empty()) {
            const std::string_view piece = location.front() == '"' ? stringAt(location) : nameAt(location);
            if (piece.front() == '"' && location.substr(piece.size()).starts_with(':'))
                return location.substr(0, location.find_first_not_of(":0123456789", piece.size()));
            if (const auto alias = locations.find(piece);
                alias != locations.end() && depth < kMaxLocationDepth) {
                if (places_.try_emplace(piece).second)
                    places_[piece] = placeIn(alias->second, depth + 1);
                if (!places_[piece].empty())
                    return places_[piece];
            }
            location.remove_prefix(piece.size());
        }
        return {};
    }

    std::unordered_map<std::string_view, std::string_view> places_;
};

bool startsOperation(std::string_view line) {
    const std::string_view name = line.starts_with('"') ? stringAt(line) : nameAt(line);
    const bool isNamed =
        name == "module" || (contains(name, ".") && (line.starts_with('"') || isInName(line.front())) &&
                             !line.substr(name.size()).starts_with(':'));
    return isNamed && (line.ends_with('{') || !symbolDefinedBy(line).empty());
}

void replaceEach(std::string& text, std::string_view from, std::string_view to) {
    std::string result;
    std::size_t start = 0;
    for (std::size_t at = 0; (at = text.find(from, start)) != std::string::npos; start = at + from.size())
        result.append(text, start, at - start).append(to);
    if (start > 0)
        text = result.append(text, start);
}

} // namespace

std::string_view symbolDefinedBy(std::string_view line) {
    line = trimmed(line);
    if (const std::string_view name = textAfter(line, "sym_name = ");
        line.starts_with('"') && name.starts_with('"'))
        return name.substr(1, std::max<std::size_t>(stringAt(name).size(), 2) - 2);
    const std::size_t sigil = line.find_first_of("@%(={\"");
    if (sigil == std::string_view::npos || line[sigil] != '@')
        return {};
    const std::string_view name = line.substr(sigil + 1);
    return name.starts_with('"') ? name.substr(1, std::max<std::size_t>(stringAt(name).size(), 2) - 2)
                                 : nameAt(line.substr(sigil)).substr(1);
}

std::string Prints::lastingNameOf(std::string_view name, const std::string& body) {
    const auto [entry, isNew] = namesByBody_.try_emplace(body, name);
    const std::string stem(name.substr(0, name.find_last_not_of("0123456789") + 1));
    for (std::size_t number = takenNames_.size(); isNew && !takenNames_.insert(entry->second).second;
         ++number)
        entry->second = stem + std::to_string(number);
    return entry->second;
}

Print Prints::read(std::string_view text, bool takesAll) {
    Aliases aliases;
    std::vector<std::pair<std::string_view, std::string_view>> definitions;
    std::vector<std::string_view> code;
    bool isInside = false;
    for (std::string_view line : splitLines(text)) {
        line = line.substr(0, line.find_last_not_of(" \t\r") + 1);
        const std::string_view name = nameAt(line);
        if (isInside) {
            if (line.starts_with("  ") || line.starts_with('}') || line.starts_with('^'))
                code.push_back(line);
            isInside = !line.starts_with('}') || line.ends_with('{');
        } else if ((name.starts_with('#') || name.starts_with('!')) &&
                   line.substr(name.size()).starts_with(" = ")) {
            if (const std::string_view body = line.substr(name.size() + 3); body.starts_with("loc("))
                aliases.locations.emplace(name, body);
            else if (code.empty() || takesAll)
                definitions.emplace_back(name, body);
        } else if (!line.empty() && startsOperation(line)) {
            if (!code.empty() && !takesAll)
                break;
            code.push_back(line);
            isInside = line.ends_with('{');
        }
    }
    if (isInside)
        return {};

    Print print;
    if (!definitions.empty())
        latest_.clear();
    for (const auto& [name, written] : definitions) {
        std::string body = aliases.translate(written);
        const std::string& lasting = aliases.names[name] = lastingNameOf(name, body);
        print.aliases.append(lasting).append(" = ").append(body).push_back('\n');
        latest_.emplace_back(lasting, std::move(body));
    }
    for (const std::string_view line : code)
        print.operation
            .append(aliases.translate(trimmed(line).starts_with("} loc(") ? line.substr(0, line.find('}') + 1)
                                                                          : line))
            .push_back('\n');
    if (definitions.empty() && !print.operation.starts_with("module"))
        for (const auto& [name, body] : latest_)
            if (body.ends_with('>'))
                replaceEach(print.operation, body, name);
    return print;
}

} // namespace irscope::mlir

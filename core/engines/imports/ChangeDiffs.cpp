#include "core/engines/imports/ChangeDiffs.h"

#include "core/support/Text.h"
#include "core/trace/Definitions.h"

namespace irscope::importing {
namespace {

constexpr std::string_view kSectionBanner = "*** IR for function ";
constexpr std::string_view kMachineCode = "# Machine code for function ";

bool hasSign(std::string_view line) {
    return line.starts_with(' ') || line.starts_with('+') || line.starts_with('-');
}

std::vector<std::string_view> sectionsOf(std::string_view body) {
    std::vector<std::string_view> sections;
    for (std::size_t at = body.find(kSectionBanner); at != std::string_view::npos;) {
        const std::size_t start = std::min(body.find('\n', at), body.size());
        at = body.find(kSectionBanner, start);
        sections.push_back(body.substr(start, at - start));
    }
    return sections.empty() ? std::vector{body} : sections;
}

/// The lines without a sign, and those with this one. Other output may follow the diff.
std::string sideOf(std::string_view diff, char sign) {
    std::string text;
    for (const std::string_view line : splitLines(diff)) {
        if (!trimmed(line).empty() && !hasSign(line))
            break;
        if (line.starts_with(sign == '+' ? '-' : '+'))
            continue;
        if (!trimmed(line.substr(line.empty() ? 0 : 1)).empty())
            text.append(line.substr(1)).push_back('\n');
        else if (!text.empty() && !text.ends_with("\n\n"))
            text += '\n';
    }
    return text.ends_with("\n\n") ? text.substr(0, text.size() - 1) : text;
}

/// Of the instructions in any order, since a diff has the blocks in the order that they have afterwards.
std::size_t hashOfBody(std::string_view body) {
    std::size_t hash = 0;
    for (const std::string_view line : splitLines(body))
        if (line.starts_with("  "))
            hash += std::hash<std::string>()(withoutReferences(trimmed(line)));
    return hash;
}

} // namespace

bool ChangeDiffs::isDiff(std::string_view body) {
    for (std::size_t end = 0; !body.empty(); body.remove_prefix(std::min(end + 1, body.size()))) {
        end = std::min(body.find('\n'), body.size());
        if (const std::string_view line = body.substr(0, end); !trimmed(line).empty())
            return line.starts_with(kSectionBanner) || (hasSign(line) && !line.starts_with("---"));
    }
    return false;
}

void ChangeDiffs::addModule(const Printout& module) {
    for (const Printout::Piece& piece : module.pieces) {
        if (piece.kind != PartKind::Function || !piece.text.ends_with("\n}\n"))
            continue;
        const std::size_t body = piece.text.find('\n', piece.text.find("define ")) + 1;
        byName_[piece.name] = functions_.size();
        byBody_.emplace(bodies_.emplace_back(hashOfBody(piece.text)), functions_.size());
        functions_.push_back({.name = piece.name, .header = piece.text.substr(0, body)});
    }
}

void ChangeDiffs::addDiff(std::string_view body, const std::string& function) {
    std::vector<Section>& sections = sections_[body.data()];
    if (contains(body, kMachineCode))
        return;
    for (const std::string_view text : sectionsOf(body)) {
        const std::size_t before = hashOfBody(sideOf(text, '-'));
        const std::size_t index = identify(before, contains(body, kSectionBanner) ? "" : function, sections);
        sections.push_back({.function = index, .wasKnown = bodies_[index] == before, .text = text});
        const auto [first, last] = byBody_.equal_range(bodies_[index]);
        if (const auto old =
                std::find_if(first, last, [&](const auto& entry) { return entry.second == index; });
            old != last)
            byBody_.erase(old);
        byBody_.emplace(bodies_[index] = hashOfBody(sideOf(text, '+')), index);
    }
}

/// Of functions with the same body, it is the first in the module that the dump has not shown yet.
std::size_t ChangeDiffs::identify(std::size_t before, const std::string& name,
                                  const std::vector<Section>& others) {
    if (byName_.contains(name))
        return byName_.at(name);
    std::size_t found = functions_.size();
    for (auto [each, last] = byBody_.equal_range(before); before != 0 && each != last; ++each)
        if ((name.empty() || functions_[each->second].name.empty()) &&
            std::ranges::count(others, each->second, &Section::function) == 0)
            found = std::min(found, each->second);
    if (found == functions_.size()) {
        functions_.emplace_back();
        bodies_.push_back(0);
    }
    if (!name.empty()) {
        functions_[found].name = name;
        byName_[name] = found;
    }
    return found;
}

Printout::Piece ChangeDiffs::pieceOf(std::size_t function, const std::string& body) const {
    const Function& known = functions_[function];
    const std::string name =
        known.name.empty() ? "unnamed.in.log." + std::to_string(function + 1) : known.name;
    const std::string header = known.header.empty() ? "define ... @\"" + name + "\"(...) {\n" : known.header;
    return {.name = name, .text = body.empty() ? "" : header + body + "}\n"};
}

ChangeDiffs::Change ChangeDiffs::changeIn(std::string_view body) const {
    if (contains(body, kMachineCode))
        return {.before = Printout::of(sideOf(body, '-')), .after = Printout::of(sideOf(body, '+'))};
    Change change;
    for (const Section& section : sections_.at(body.data())) {
        const std::string before = sideOf(section.text, '-');
        const std::string after = sideOf(section.text, '+');
        if (!section.wasKnown && !before.empty())
            change.before.pieces.push_back(pieceOf(section.function, before));
        if (after.empty() && !before.empty())
            change.after.removedFunctions.push_back(pieceOf(section.function, {}).name);
        else if (after != before)
            change.after.pieces.push_back(pieceOf(section.function, after));
    }
    return change;
}

} // namespace irscope::importing

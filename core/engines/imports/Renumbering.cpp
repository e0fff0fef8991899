#include "core/engines/imports/Renumbering.h"

#include "core/support/Text.h"

#include <charconv>

namespace irscope::importing {
namespace {

constexpr int kMaxDepth = 200;

/// With each reference's number replaced. It finds the same references as `referencesIn`.
std::string rewritten(std::string_view text, auto numberOf) {
    std::string result;
    result.reserve(text.size());
    std::size_t copied = 0;
    bool quoted = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char sigil = text[at];
        if (sigil == '"' || sigil == '\n')
            quoted = sigil == '"' && !quoted;
        if (quoted || (sigil != '!' && (sigil != '#' || at == 0 || text[at - 1] != ' ')))
            continue;
        Reference reference{.sigil = sigil};
        const auto [end, error] =
            std::from_chars(text.data() + at + 1, text.data() + text.size(), reference.number);
        if (error != std::errc())
            continue;
        result.append(text.substr(copied, at + 1 - copied)).append(std::to_string(numberOf(reference)));
        copied = end - text.data();
    }
    return result.append(text.substr(copied));
}

} // namespace

bool Renumbering::read(std::string definitions) {
    if (definitions == text_)
        return false;
    written_ = takeDefinitions(); // it reads the old text
    text_ = std::move(definitions);
    nodes_.clear();
    namesakes_.clear();
    for (const std::string_view line : splitLines(text_))
        if (const std::vector<Reference> defined = referencesIn(line.substr(0, line.find('=')));
            !defined.empty())
            nodes_[defined.front().key()].body = textAfter(line, "= ");
    return true;
}

/// A distinct node shows the nodes that refer to it only its own words, which ends cycles.
Hash Renumbering::contentOf(Reference reference, int depth) {
    const auto found = nodes_.find(reference.key());
    if (found == nodes_.end() || depth > kMaxDepth)
        return 0;
    Node& node = found->second;
    if (depth > 0 && node.body.starts_with("distinct"))
        return hashOfText(withoutReferences(node.body));
    if (!node.content) {
        node.content = 0;
        Hash content = combine(reference.sigil, hashOfText(withoutReferences(node.body)));
        for (const Reference inner : referencesIn(node.body))
            content = combine(content, contentOf(inner, depth + 1));
        node.content = content;
    }
    return node.content.value_or(0);
}

Hash Renumbering::meaningOf(std::string_view text) {
    Hash meaning = 1;
    for (const Reference reference : referencesIn(text))
        meaning = combine(meaning, contentOf(reference, 0));
    return meaning;
}

std::uint32_t Renumbering::numberOf(Reference reference) {
    Node& node = nodes_[reference.key()];
    if (node.number)
        return *node.number;
    // Equal nodes are one node, unless they are distinct or lead to different distinct ones.
    const Hash content = contentOf(reference, 0);
    const auto [entry, isNew] = numbers_.try_emplace(combine(content, namesakes_[content]++), next_);
    if (isNew && !node.body.empty())
        unwritten_.emplace_back(Reference{.sigil = reference.sigil, .number = next_}, node.body);
    next_ += isNew ? 1 : 0;
    node.number = entry->second;
    return entry->second;
}

std::string Renumbering::translate(std::string_view text) {
    return rewritten(text, [this](Reference reference) { return numberOf(reference); });
}

std::string Renumbering::translateLike(std::string_view text, std::string_view earlier) {
    std::unordered_map<std::string, std::string_view> earlierLines;
    for (const std::string_view line : splitLines(earlier))
        if (contains(line, "!") || contains(line, "#") || line.starts_with(';'))
            earlierLines.emplace(withoutReferences(line), line);

    std::unordered_map<std::uint64_t, std::uint32_t> known;
    bool hasNewAttributes = false;
    for (const std::string_view line : splitLines(text)) {
        const std::vector<Reference> own = referencesIn(line);
        const auto same = own.empty() && !line.starts_with(';') ? earlierLines.end()
                                                                : earlierLines.find(withoutReferences(line));
        const bool followsNewAttributes = std::exchange(
            hasNewAttributes, line.starts_with("; Function Attrs") && same == earlierLines.end());
        const std::vector<Reference> old =
            same != earlierLines.end() ? referencesIn(same->second) : std::vector<Reference>();
        for (std::size_t index = 0; own.size() == old.size() && index < own.size(); ++index)
            if (own[index].sigil != '#' || !followsNewAttributes)
                known.try_emplace(own[index].key(), old[index].number);
    }
    return rewritten(text, [&](Reference reference) {
        const auto [entry, isNew] = known.try_emplace(reference.key(), next_);
        if (isNew)
            undefined_.insert(Reference{.sigil = reference.sigil, .number = next_++}.key());
        return entry->second;
    });
}

void Renumbering::resolve(std::string_view stored, std::string_view text) {
    const std::vector<Reference> lasting = referencesIn(stored);
    const std::vector<Reference> own = referencesIn(text);
    for (std::size_t index = 0; index < std::min(lasting.size(), own.size()); ++index)
        if (const std::string_view body = nodes_[own[index].key()].body;
            !body.empty() && undefined_.erase(lasting[index].key()) > 0)
            unwritten_.emplace_back(lasting[index], body);
}

std::string Renumbering::takeDefinitions() {
    while (!unwritten_.empty()) {
        const auto [reference, body] = unwritten_.back();
        unwritten_.pop_back();
        written_ += (reference.sigil == '#' ? "attributes #" : "!") + std::to_string(reference.number) +
                    " = " + translate(body) + '\n';
    }
    return std::exchange(written_, {});
}

} // namespace irscope::importing

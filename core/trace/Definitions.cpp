#include "core/trace/Definitions.h"

#include "core/support/Text.h"

#include <algorithm>
#include <charconv>
#include <memory>
#include <mutex>
#include <ranges>

namespace irscope {

std::vector<Reference> referencesIn(std::string_view text) {
    std::vector<Reference> references;
    bool quoted = false;
    // A table finds the four characters that matter. A test for `<= '#'` would also match spaces, and be
    // mispredicted often.
    static constexpr auto kMatters = [] {
        std::array<bool, 256> matters{};
        for (const unsigned char each : std::string_view("!#\"\n"))
            matters.at(each) = true;
        return matters;
    }();
    if (text.find('!') == std::string_view::npos && text.find('#') == std::string_view::npos)
        return references;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char sigil = text[at];
        if (!kMatters[static_cast<unsigned char>(sigil)])
            continue;
        if (sigil == '"' || sigil == '\n')
            quoted = sigil == '"' && !quoted;
        // Machine code has "fi#0", which is no attribute group.
        const bool isGroup = sigil == '#' && at > 0 && text[at - 1] == ' ';
        Reference reference{.sigil = sigil};
        if (!quoted && (sigil == '!' || isGroup) &&
            std::from_chars(text.data() + at + 1, text.data() + text.size(), reference.number).ec ==
                std::errc())
            references.push_back(reference);
    }
    return references;
}

std::string withoutReferences(std::string_view line) {
    std::string result;
    for (const char c : line)
        if (c < '0' || c > '9' || (!result.ends_with('!') && !result.ends_with('#')))
            result.push_back(c);
    return result;
}

DefinitionLookup definitionsIn(std::string text) {
    struct Lazy {
        std::string text;
        std::once_flag once;
        Definitions definitions;
    };
    const auto lazy = std::make_shared<Lazy>();
    lazy->text = std::move(text);
    return [lazy](Reference reference) {
        std::call_once(lazy->once, [&] { lazy->definitions.add(0, std::move(lazy->text)); });
        return lazy->definitions.find(reference, 0);
    };
}

void Definitions::add(int step, std::string lines) {
    for (const std::string_view line : splitLines(texts_.emplace_back(std::move(lines)))) {
        if (!line.starts_with('!') && !line.starts_with("attributes "))
            continue;
        const std::vector<Reference> defined = referencesIn(line.substr(0, line.find('=')));
        if (defined.empty())
            continue;
        std::vector<Version>& versions = versions_[defined.front().key()];
        if (!versions.empty() && alterations_.back() != step)
            alterations_.push_back(step);
        versions.push_back({.step = step, .line = line});
    }
}

int Definitions::lastAlterationUpTo(int step) const {
    return *std::prev(std::ranges::upper_bound(alterations_, std::max(step, 0)));
}

std::string_view Definitions::find(Reference reference, int step) const {
    if (const auto versions = versions_.find(reference.key()); versions != versions_.end())
        for (const Version& version : versions->second | std::views::reverse)
            if (version.step <= step)
                return version.line;
    return {};
}

} // namespace irscope

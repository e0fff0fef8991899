#include "core/source/Edits.h"

#include "core/diff/LineMatcher.h"
#include "core/ir/names/ShortNames.h"
#include "core/support/Text.h"
#include "core/trace/Properties.h"

#include <QRegularExpression>

namespace irscope {
namespace {

std::vector<Hash> hashesOfLines(std::string_view text) {
    std::vector<Hash> hashes;
    for (const std::string_view line : splitLines(text))
        hashes.push_back(hashOfText(trimmed(line)));
    return hashes;
}

} // namespace

std::optional<int> sameLineIn(std::string_view to, std::string_view from, int line) {
    if (to == from)
        return line;
    const std::vector<Match> matches = matchInOrder(hashesOfLines(from), hashesOfLines(to));
    const auto match = std::ranges::find(matches, line, &Match::before);
    return match != matches.end() ? std::optional(match->after) : std::nullopt;
}

std::optional<int> lineThatDefines(const QString& symbol, std::string_view source) {
    const QString function =
        ShortNames({symbol})(symbol).section(QRegularExpression("[<(]"), 0, 0).section("::", -1);
    const QRegularExpression definition(R"(\A(?![\s/#*]).*\b)" + QRegularExpression::escape(function) +
                                        R"(\s*\((?!.*;\s*\z))");
    const std::string name = toBytes(function);
    for (int number = 0; const std::string_view line : splitLines(source)) {
        if (contains(line, name) && toQString(line).contains(definition))
            return number;
        ++number;
    }
    return std::nullopt;
}

bool isEditOf(const Job& later, const Job& earlier) {
    Job sameText = earlier;
    sameText.input = later.input;
    return later.input.path == earlier.input.path && later.input.bytes != earlier.input.bytes &&
           toJson(sameText) == toJson(later);
}

} // namespace irscope

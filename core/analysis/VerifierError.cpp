#include "core/analysis/VerifierError.h"

#include "core/ir/Dialects.h"
#include "core/support/Text.h"

#include <set>

namespace irscope {
namespace {

using Words = std::set<std::string_view>;

/// The verifier numbers metadata its own way, and prints machine operands with more or fewer details.
Words wordsOf(std::string_view line, const Dialect& dialect) {
    const std::vector<Token> tokens = dialect.tokensOf(line);
    Words words;
    for (const Token& token : tokens)
        if (token.kind != TokenKind::Metadata && token.kind != TokenKind::Group &&
            token.kind != TokenKind::Punctuation)
            words.insert(token.in(line));
    return words;
}

/// For IR it is the last instruction under the first complaint.
std::string_view quoteIn(const std::vector<std::string_view>& complaint) {
    constexpr std::string_view kMachine = "- instruction: ";
    std::string_view quote;
    for (const std::string_view line : complaint) {
        if (line.starts_with(kMachine))
            return line.substr(std::max(line.find('\t') + 1, kMachine.size()));
        // A type may stand before it, on the same line.
        if (const std::size_t indent = line.find("  ");
            line.starts_with(' ') && indent != std::string_view::npos)
            quote = line.substr(indent);
        else if (!quote.empty())
            break;
    }
    return quote;
}

} // namespace

Result<std::optional<VerifierError>> verifierErrorAt(const Trace& trace, int step) {
    const Timeline& timeline = trace.timeline();
    std::optional<VerifierError> best;
    if (timeline.steps()[step].status != Status::InvalidIr)
        return best;
    const protocol::StepLog log = TRY(trace.log(step));
    const std::vector<std::string_view> complaint = splitLines(log.failure);

    double bestLikeness = 0.5;
    for (const int index : timeline.partsAt(step)) {
        const Part& part = timeline.parts()[index];
        const Change* version = timeline.versionAt(index, step);
        if (version != timeline.codeAt(part.name, step) || !timeline.concerns(step, part.name))
            continue;
        const Dialect& dialect = *part.dialect;
        const Words quoted = wordsOf(quoteIn(complaint), dialect);
        const std::string text = TRY(trace.text(*version));
        int number = 0;
        for (const std::string_view line : splitLines(text)) {
            const Words own = wordsOf(line, dialect);
            const auto shared =
                std::ranges::count_if(own, [&](std::string_view word) { return quoted.contains(word); });
            const double likeness = 2.0 * static_cast<double>(shared) /
                                    static_cast<double>(std::max<std::size_t>(own.size() + quoted.size(), 1));
            if (likeness > bestLikeness) {
                bestLikeness = likeness;
                best = VerifierError{.place = {.function = part.name, .line = number},
                                     .message = toQString(complaint.front())};
            }
            ++number;
        }
    }
    return best;
}

} // namespace irscope

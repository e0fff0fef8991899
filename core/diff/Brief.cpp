#include "core/diff/Brief.h"

#include "core/support/Text.h"

#include <algorithm>
#include <unordered_set>

namespace irscope {
namespace {

using Words = std::unordered_set<std::string_view>;

constexpr int kMinRepeats = 3;
constexpr std::string_view kEllipsis = "…";

bool isFastMathFlag(std::string_view word) {
    static const Words flags{"reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn", "nofpexcept"};
    return flags.contains(word);
}

bool isParameterAttribute(std::string_view word) {
    static const Words attributes{"noundef",   "nonnull",     "noalias",         "nocapture",
                                  "readonly",  "writeonly",   "readnone",        "nofree",
                                  "immarg",    "returned",    "writable",        "dead_on_unwind",
                                  "captures",  "range",       "dereferenceable", "dereferenceable_or_null",
                                  "nofpclass", "initializes", "dead_on_return"};
    return attributes.contains(word);
}

/// Finds the phrases of one line that may be hidden.
class PhraseFinder {
public:
    PhraseFinder(std::string_view line, Dialect dialect) : line_(line), tokens_(tokensOf(line, dialect)) {}

    Edits inIr() {
        const bool isInstruction = line_.starts_with(' ');
        if (!isInstruction && !line_.starts_with("define ") && !line_.starts_with("declare "))
            return {};
        for (at_ = 1; at_ < tokens_.size(); ++at_) {
            if (tokens_[at_].kind == TokenKind::Word && isParameterAttribute(word()))
                hide(word(1) == "(" ? lengthToClosingParenthesis() : 1);
            else if (!hideAlignmentOrAttachment())
                hideFlags();
        }
        return std::move(edits_);
    }

    Edits inMachineCode(auto repeats) {
        if (!line_.starts_with(' '))
            return {};
        const std::size_t assignment = line_.find(" = ");
        for (at_ = 0; at_ < tokens_.size(); ++at_) {
            const bool isUse = assignment == std::string_view::npos || tokens_[at_].begin > assignment;
            if (word() == "renamable")
                hideWithSpaceAfter();
            else if (word() == "implicit" || word() == "implicit-def")
                hideImplicitOperand(repeats);
            else if (word() == "debug-location" && kindAt(1) == TokenKind::Metadata)
                hide(2);
            else if (kindAt(0) == TokenKind::Comment && contains(line_, "debug-location !"))
                hide(1);
            else if (isUse && isRegisterClass())
                hide(2);
            else if (!hideAlignmentOrAttachment())
                hideFlags();
        }
        return std::move(edits_);
    }

private:
    std::string_view word(int offset = 0) const {
        return at_ + offset < tokens_.size() ? tokens_[at_ + offset].in(line_) : "";
    }

    TokenKind kindAt(int offset) const {
        return at_ + offset < tokens_.size() ? tokens_[at_ + offset].kind : TokenKind::Punctuation;
    }

    std::size_t lengthToClosingParenthesis() const {
        int length = 1;
        for (int depth = 0; length == 1 || (depth > 0 && !word(length).empty()); ++length)
            depth += word(length) == "(" ? 1 : word(length) == ")" ? -1 : 0;
        return length;
    }

    /// As in `%5:vgpr_32` and `%5.sub0:vreg_64`.
    bool isRegisterClass() const {
        return word() == ":" && kindAt(1) == TokenKind::Word && word(1) != "_" &&
               tokens_[at_].end() == tokens_[at_ + 1].begin &&
               (kindAt(-1) == TokenKind::Local ||
                (kindAt(-2) == TokenKind::Local && word(-1).starts_with('.')));
    }

    /// Takes along the comma or the space before the tokens. The first in a list takes the space after it.
    void hide(std::size_t count) {
        const std::size_t first = word(-1) == "," ? at_ - 1 : at_;
        add({.begin = first > 0 ? tokens_[first - 1].end() : tokens_[first].begin,
             .end = tokens_[at_ + count - 1].end()});
        at_ += count - 1;
    }

    void hideWithSpaceAfter() {
        if (!word(1).empty())
            add({.begin = tokens_[at_].begin, .end = tokens_[at_ + 1].begin});
    }

    void add(Span span, std::string_view text = {}) {
        if (!edits_.empty())
            span.begin = std::max(span.begin, edits_.back().span.end);
        edits_.push_back({.span = span, .text = std::string(text)});
    }

    bool hideAlignmentOrAttachment() {
        const auto isNode = [this](int offset) {
            return kindAt(offset) == TokenKind::Metadata && word(offset).find_first_of("0123456789") == 1;
        };
        const bool found = ((word() == "align" || word() == "basealign") && kindAt(1) == TokenKind::Number) ||
                           (kindAt(0) == TokenKind::Metadata && !isNode(0) && isNode(1));
        if (found)
            hide(2);
        return found;
    }

    void hideFlags() {
        int count = 0;
        while (isFastMathFlag(word(count)))
            ++count;
        if (count > 1) {
            add({.begin = tokens_[at_].begin, .end = tokens_[at_ + count - 1].end()}, kEllipsis);
            at_ += count - 1;
        } else if (word() == "nofpexcept") {
            hideWithSpaceAfter();
        }
    }

    void hideImplicitOperand(auto repeats) {
        int last = 1;
        while (kindAt(last) == TokenKind::Word)
            ++last;
        if (kindAt(last) == TokenKind::Register && word(last + 1) != "(" && repeats(word(last)))
            hide(last + 1);
    }

    std::string_view line_;
    std::vector<Token> tokens_;
    std::size_t at_ = 0;
    Edits edits_;
};

std::string_view textOf(const Edit& phrase, std::string_view line) {
    return line.substr(phrase.span.begin, phrase.span.end - phrase.span.begin);
}

bool touches(Span span, std::span<const Span> marks) {
    return std::ranges::any_of(marks, [span](Span mark) { return mark.overlaps(span); });
}

} // namespace

bool Brief::repeats(std::string_view operand) {
    if (!implicitOperands_) {
        implicitOperands_.emplace();
        for (const Excerpt::Line& line : diff_.sides[After].lines) {
            const std::string_view text = line.text;
            for (std::size_t at = text.find(" implicit"); at != std::string_view::npos;
                 at = text.find(" implicit", at + 1))
                if (const std::size_t name = text.find('$', at); name != std::string_view::npos)
                    ++(*implicitOperands_)[text.substr(name, text.find_first_of(" ,(", name) - name)];
        }
    }
    const auto found = implicitOperands_->find(operand);
    return found != implicitOperands_->end() && found->second >= kMinRepeats;
}

/// Those in which no word has changed.
Edits Brief::phrasesOf(int row, Side side) {
    const Dialect dialect = diff_.sides[side].dialect;
    if (dialect == Dialect::Plain)
        return {};
    PhraseFinder finder(diff_.textAt(row, side), dialect);
    Edits phrases = dialect == Dialect::Ir
                        ? finder.inIr()
                        : finder.inMachineCode([this](std::string_view operand) { return repeats(operand); });
    std::erase_if(phrases,
                  [&](const Edit& phrase) { return touches(phrase.span, diff_.rows[row].marks[side]); });
    return phrases;
}

Edits Brief::editsOf(int row, Side side) {
    const Diff::Row& own = diff_.rows[row];
    if (own.changed && !own.isMove() && !own.hasMarks())
        return {};
    const std::string_view line = diff_.textAt(row, side);
    Edits edits = phrasesOf(row, side);
    // Where the other line shows a phrase, as `nnan ninf nsz`, this one must show its `nnan ninf` too.
    if (const int partner = own.isMove() ? own.otherEnd : row;
        own.hasMarks() || diff_.rows[partner].hasMarks()) {
        const Side other = side == Before ? After : Before;
        std::unordered_multiset<std::string_view> hiddenThere;
        for (const Edit& phrase : phrasesOf(partner, other))
            hiddenThere.insert(textOf(phrase, diff_.textAt(partner, other)));
        std::erase_if(edits,
                      [&](const Edit& phrase) { return hiddenThere.extract(textOf(phrase, line)).empty(); });
    }
    if (!edits.empty() && std::ranges::all_of(edits, &std::string::empty, &Edit::text)) {
        const auto end = static_cast<std::uint32_t>(line.size());
        edits.push_back({.span = {.begin = end, .end = end}, .text = ' ' + std::string(kEllipsis)});
    }
    return edits;
}

Edits demanglingOf(std::string_view line, Dialect dialect, std::span<const Span> changedWords,
                   const ShortNames& names) {
    Edits edits;
    if (dialect == Dialect::Plain || !contains(line, "_Z"))
        return edits;
    const auto replace = [&](Span span, bool mayNeedQuotes) {
        const std::string_view symbol = line.substr(span.begin, span.end - span.begin);
        if (!symbol.starts_with("_Z") || touches(span, changedWords))
            return;
        const std::string name = names(toQString(symbol)).toStdString();
        const bool needsQuotes = mayNeedQuotes && name.find_first_of(" <(:{") != std::string::npos;
        if (name != symbol)
            edits.push_back({.span = span, .text = needsQuotes ? '"' + name + '"' : name});
    };
    // The first and last lines of machine code name their function, without an `@`.
    if (const std::size_t at = line.find("code for function _Z");
        line.starts_with('#') && at != std::string_view::npos) {
        const std::size_t begin = line.find("_Z", at);
        const std::size_t end = std::min(line.find(':', begin), line.size() - (line.ends_with('.') ? 1 : 0));
        replace({.begin = static_cast<std::uint32_t>(begin), .end = static_cast<std::uint32_t>(end)}, false);
    }
    for (const Token& token : tokensOf(line, dialect))
        if (token.kind == TokenKind::Global)
            replace({.begin = token.begin + 1, .end = token.end()}, true);
    return edits;
}

} // namespace irscope
